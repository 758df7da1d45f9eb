"""Three-way merges of text, line by line, and of lists, item by item."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from knowledge.history.matching import LineMatcher


class Overlap(NamedTuple):
    """One passage that both sides changed, each in its own way."""

    ours: str
    theirs: str


class Merged(NamedTuple):
    value: str | list[str]
    """Holds both sides' changes, and ours wherever they overlap."""
    overlaps: list[Overlap]


@dataclass(frozen=True, slots=True)
class _Edit:
    """Replaces the lines `start:end` of the base."""

    start: int
    end: int
    lines: list[str]
    ours: bool


def merge(base: str | list[str], ours: str | list[str], theirs: str | list[str]) -> Merged:
    if (ours or "") in (base or "", theirs or ""):
        return Merged(theirs, [])
    if (theirs or "") == (base or ""):
        return Merged(ours, [])
    if isinstance(base, str) and isinstance(ours, str) and isinstance(theirs, str):
        return _merge_text(base, ours, theirs)
    kept = [item for item in ours if item in theirs or item not in base]
    return Merged(kept + [item for item in theirs if item not in base and item not in kept], [])


def _merge_text(base: str, ours: str, theirs: str) -> Merged:
    lines = base.split("\n")
    edits = _edits(lines, ours, ours=True) + _edits(lines, theirs, ours=False)
    result: list[str] = []
    overlaps = []
    position = 0
    for group in _groups(sorted(edits, key=lambda edit: (edit.start, edit.end))):
        start, end = group[0].start, max(edit.end for edit in group)
        our_edits, their_edits = [e for e in group if e.ours], [e for e in group if not e.ours]
        our_lines, their_lines = _apply(lines, start, end, our_edits), _apply(lines, start, end, their_edits)
        if our_edits and their_edits and our_lines != their_lines:
            overlaps.append(Overlap("\n".join(our_lines), "\n".join(their_lines)))
        result += lines[position:start] + (our_lines if our_edits else their_lines)
        position = end
    return Merged("\n".join(result + lines[position:]), overlaps)


def _edits(base: list[str], text: str, *, ours: bool) -> list[_Edit]:
    lines = text.split("\n")
    opcodes = LineMatcher(base, lines).get_opcodes()
    return [_Edit(i1, i2, lines[j1:j2], ours) for tag, i1, i2, j1, j2 in opcodes if tag != "equal"]


def _groups(edits: list[_Edit]) -> list[list[_Edit]]:
    """Edits that share a line belong together. So does an insertion with an edit that it touches: which of the two
    comes first, or whether both add the same thing, is for a person to say."""
    groups: list[list[_Edit]] = []
    end = -1
    for edit in edits:
        touches = edit.start == end and any(e.start == e.end == end for e in (edit, groups[-1][-1]))
        if edit.start < end or touches:
            groups[-1].append(edit)
        else:
            groups.append([edit])
        end = max(end, edit.end)
    return groups


def _apply(base: list[str], start: int, end: int, edits: list[_Edit]) -> list[str]:
    result: list[str] = []
    for edit in edits:
        result += base[start : edit.start] + edit.lines
        start = edit.end
    return result + base[start:end]
