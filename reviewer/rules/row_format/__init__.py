"""What ordering, naming and ownership rows have in common: their files, their fields and their conditions."""
