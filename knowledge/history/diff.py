"""What changed between two states, ready to show: by field, by line, and within a line by word."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher

from django.utils.translation import gettext as _

from knowledge.fields import LABELS
from knowledge.history.matching import LineMatcher
from knowledge.history.state import Value, changed_keys
from knowledge.languages import Language
from knowledge.models import Status

CONTEXT_LINES = 2
MAX_WORDS_COMPARED = 1_500
_WORD = re.compile(r"\w+|.", re.ASCII)


@dataclass(frozen=True, slots=True)
class Line:
    kind: str
    """`same`, `removed`, `added`, or `gap` for lines left out."""
    parts: list[tuple[str, bool]]
    """Its text in pieces, each with whether it is what changed."""


@dataclass(frozen=True, slots=True)
class FieldDiff:
    key: str
    label: str
    lines: list[Line]


def diff_states(
    before: Mapping[str, Value], after: Mapping[str, Value], keys: Iterable[str] | None = None
) -> list[FieldDiff]:
    keys = sorted(changed_keys(before, after) if keys is None else keys, key=_reading_order)
    return [FieldDiff(key, _label(key), diff_lines(_lines(before, key), _lines(after, key))) for key in keys]


def diff_lines(old: list[str], new: list[str]) -> list[Line]:
    lines: list[Line] = []
    for group in LineMatcher(old, new).get_grouped_opcodes(CONTEXT_LINES):
        if lines:
            lines.append(Line("gap", []))
        for tag, i1, i2, j1, j2 in group:
            if tag == "equal":
                lines += [Line("same", [(text, False)]) for text in old[i1:i2]]
                continue
            removed, added = [[(text, False)] for text in old[i1:i2]], [[(text, False)] for text in new[j1:j2]]
            for index, pair in enumerate(zip(old[i1:i2], new[j1:j2], strict=False)):
                removed[index], added[index] = _mark_words(*pair)
            lines += [Line("removed", parts) for parts in removed] + [Line("added", parts) for parts in added]
    return lines


def _mark_words(old: str, new: str) -> tuple[list[tuple[str, bool]], list[tuple[str, bool]]]:
    a, b = _WORD.findall(old), _WORD.findall(new)
    matcher = SequenceMatcher(None, a, b)
    if len(a) + len(b) > MAX_WORDS_COMPARED or matcher.ratio() < 0.5:
        return [(old, False)], [(new, False)]
    opcodes = matcher.get_opcodes()
    return (
        [("".join(a[i1:i2]), tag != "equal") for tag, i1, i2, _j1, _j2 in opcodes if i2 > i1],
        [("".join(b[j1:j2]), tag != "equal") for tag, _i1, _i2, j1, j2 in opcodes if j2 > j1],
    )


def _lines(state: Mapping[str, Value], key: str) -> list[str]:
    value = state.get(key) or []
    if isinstance(value, list):
        return value
    if key == "status":
        return [str(Status(value).label)]
    return [_answer_label(value)] if key == "accepted" else value.split("\n")


def _label(key: str) -> str:
    match key.split("."):
        case ["answer", answer_id, "source"]:
            return f"{_answer_label(answer_id)} · {LABELS['source']}"
        case ["answer", answer_id, language]:
            return f"{_answer_label(answer_id)} · {Language(language).label}"
        case [language, field]:
            return f"{LABELS[field]} · {Language(language).label}"
    return str(LABELS[key])


def _answer_label(answer_id: str) -> str:
    return _("Answer #%(id)s") % {"id": answer_id}


def _reading_order(key: str) -> tuple[int, str]:
    parts = key.split(".")
    return list(LABELS).index("answer" if parts[0] == "answer" else parts[-1]), key
