"""The same slip in block after block is one habit, and one finding."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from reviewer.engine.text import Text
from reviewer.rules import cures
from reviewer.rules.rule import Fault

MAX_SEPARATE = 5

MORE_PLACES = Text("{count} more places have the same fault.", "另有 {count} 处存在同样的问题。")
_ALSO = Text("the same fault", "同样的问题")
_ALL = Text("Make the same change in each of these places.", "在每一处都做同样的修改。")


def as_habit(faults: Iterable[Fault]) -> list[Fault]:
    """A few faults as they are; more as the first, with the others as related places."""
    found = list(faults)
    if len(found) <= MAX_SEPARATE:
        return found
    first, *others = sorted(found, key=lambda fault: (fault.place.file, fault.place.line))
    each = [fault.cure for fault in found if fault.cure]
    edits, risk = [edit for cure in each for edit in cure.edits], next((cure.risk for cure in each if cure.risk), None)
    return [
        replace(
            first,
            place=replace(first.place, message=first.place.message.then(MORE_PLACES.format(count=len(others)))),
            related=[*first.related, *(replace(other.place, message=_ALSO) for other in others)],
            cure=cures.cure(_ALL, dict.fromkeys(edits), risk) if len(each) == len(found) else None,
        )
    ]
