"""For whoever runs the server: its state, its metrics and its backups."""
