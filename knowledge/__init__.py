"""The knowledge base. Importing this package must not import Django: the command line reads `knowledge.library`."""
