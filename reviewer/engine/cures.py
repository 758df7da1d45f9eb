"""Mechanical changes to source text that cure a finding."""

from __future__ import annotations

from dataclasses import dataclass

from reviewer.engine.text import Text


@dataclass(frozen=True, slots=True)
class Edit:
    """Replaces a range of characters in a file. Line ends in `text` are `\\n`, whatever the file has."""

    file: str
    start: int
    end: int
    text: str


@dataclass(frozen=True, slots=True)
class Cure:
    """A rule's proposal. It is offered as a patch only after the changed files have been reviewed again."""

    summary: Text
    edits: tuple[Edit, ...]
    risk: Text | None = None
    """Why it could replace or change a live resource. None where it cannot."""
