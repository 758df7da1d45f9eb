"""Source text to an analysed configuration. Pure Python: no Django, no network, runs nothing."""
