"""Generates the naming rows from the providers' examples and schemas. Run it as `python -m scripts.naming_rows`."""
