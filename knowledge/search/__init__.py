"""Search. `find` is the way in; `logs` and `text` need no Django."""
