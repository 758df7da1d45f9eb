"""Reviews of Terraform code. `engine`, `rules`, `intake`, `reports` and `cli` work without Django."""
