"""Rules that editors write in the browser and attach to articles. `reviewer.rules.team` reads and runs them."""
