"""Articles in and out: files -> `formats` -> notes -> `importing`, and back through `exporting`."""
