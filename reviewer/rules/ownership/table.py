"""The built-in rows. A review parses only those whose owner and rival are both among the types of its root."""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from reviewer.engine.root import Root
from reviewer.engine.schema import provider_of
from reviewer.rules.ownership.loading import load_rows
from reviewer.rules.ownership.model import GENERAL_RULE, Row

ROWS = Path(__file__).parent / "rows"

_HEADER = "[[ownership]]"
# A key's value runs until the next line that begins with a letter.
_KEY = re.compile(r"^(rule|owner|rival) = (.*(?:\n[ \]].*)*)", re.MULTILINE)


class _Unparsed(NamedTuple):
    text: str
    owners: frozenset[str]
    rivals: frozenset[str]


def rows_for(root: Root, rule: str) -> list[Row]:
    types = set(root.types())
    return [
        _parsed(row.text)
        for provider in sorted({provider_of(name) for name in types} & _providers())
        for row in _skimmed(provider).get(rule, ())
        if not row.owners.isdisjoint(types) and not (row.rivals and row.rivals.isdisjoint(types))
    ]


@cache
def _providers() -> frozenset[str]:
    return frozenset(folder.name for folder in ROWS.iterdir())


@cache
def _skimmed(provider: str) -> dict[str, list[_Unparsed]]:
    """A provider's rows by rule."""
    found: dict[str, list[_Unparsed]] = {}
    types = re.compile(rf'"({provider}_\w+)')
    texts = (file.read_text(encoding="utf-8") for file in sorted((ROWS / provider).glob("*.toml")))
    for text in (row for whole in texts for row in whole.split(_HEADER)[1:]):
        keys = dict(_KEY.findall(text))
        owners, rivals = (frozenset(types.findall(keys.get(key, ""))) for key in ("owner", "rival"))
        found.setdefault(keys.get("rule", GENERAL_RULE).strip('"'), []).append(_Unparsed(text, owners, rivals))
    return found


@cache
def _parsed(text: str) -> Row:
    (row,) = load_rows(_HEADER + text, "a built-in ownership row")
    return row
