"""Whether two blocks exist at once."""

from __future__ import annotations

from functools import lru_cache

from reviewer.engine.modules.names import Kind, unwrap
from reviewer.engine.syntax.tree import Literal
from reviewer.engine.values.conditions import Conditions, exclusive, negate, together
from reviewer.engine.values.logic import when_true
from reviewer.engine.values.reading import Reading


def coexist(reading: Reading, first: Conditions, second: Conditions) -> bool:
    """One brings the other with it, or the same change to the root's defaults turns on both."""
    if together(first, second):
        return True
    if reading.use_defaults or first.isdisjoint(second) or exclusive(first, second):
        return False
    return first ^ second <= _by_default(reading)


@lru_cache(1)
def _by_default(reading: Reading) -> Conditions:
    """What is true while the boolean variables of the root are left alone."""
    top = reading.graph.modules[0]
    frame = reading.frames(top)[0]
    terms: Conditions = frozenset()
    for node in top.nodes.values():
        default = node.block.attributes.get("default") if node.kind is Kind.VARIABLE else None
        written = default and unwrap(default.value)
        if isinstance(written, Literal) and isinstance(written.value, bool):
            on = when_true(frame.value(node))
            terms |= on if written.value else negate(on)
    return terms
