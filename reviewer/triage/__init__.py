"""What members do with a finished review: fix its findings, trace a log to them, compare and mark them."""
