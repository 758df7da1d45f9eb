"""Members, their roles and their API tokens."""
