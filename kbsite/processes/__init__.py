"""What `serve` and `worker` run."""
