"""The same slip in block after block is one habit, and one finding."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from reviewer.engine.cures import Cure
from reviewer.engine.text import Text
from reviewer.rules.faults import cures
from reviewer.rules.rule import Fault

MAX_SEPARATE = 5

_ONE_MORE = Text("One more place has the same fault.", "另有 1 处存在同样的问题。")
_MORE_PLACES = Text("{count} more places have the same fault.", "另有 {count} 处存在同样的问题。")
_ALSO = Text("the same fault", "同样的问题")
_ALL = Text("Make the same change in each of these places.", "在每一处都做同样的修改。")


def as_habit(faults: Iterable[Fault]) -> list[Fault]:
    """A few faults as they are; more as the first, with the others as related places."""
    found = list(faults)
    # A module that is called several times shows one place several times.
    by_place = {(fault.place.file, fault.place.line, fault.place.column): fault for fault in reversed(found)}
    if len(by_place) <= MAX_SEPARATE:
        return found
    found = [by_place[place] for place in sorted(by_place)]
    return [as_one(found, cures.joined(_ALL, (fault.cure for fault in found)))]


def as_one(faults: Sequence[Fault], cure: Cure | None, notes: Sequence[Text] = ()) -> Fault:
    """The first of several faults, standing for all. `notes` are the words for the places of the others."""
    first, *others = faults
    count = _MORE_PLACES.format(count=len(others)) if len(others) > 1 else _ONE_MORE
    noted = zip(others, notes or [_ALSO] * len(others), strict=True)
    return replace(
        first,
        place=replace(first.place, message=first.place.message.then(count)),
        related=[*first.related, *(replace(other.place, message=note) for other, note in noted)],
        settles=first.settles.union(*(other.settles for other in others)),
        cure=cure,
    )
