"""The built-in rows. A review parses only those that could apply to the types in its root."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache

from reviewer.engine.modules.names import Kind
from reviewer.engine.root import Root
from reviewer.rules.ordering.loading import ROWS, load_rows
from reviewer.rules.ordering.model import Row

_HEADER = "[[ordering]]"
_FIRST_RESOURCE = re.compile(r'^resource = ("[^"]*"|\[[^\]]*\])', re.MULTILINE)
_TYPE = re.compile(r'"(?:data\.)?([\w*]+)')
# A row lives in the folder of the provider whose resources wait.
_FOLDERS = {"helm": "kubernetes", "kubectl": "kubernetes"} | dict.fromkeys(
    ("postgresql", "mysql", "opensearch"), "databases"
)


def rows_for(root: Root, rule: str) -> list[Row]:
    """The rows of a rule that name one of the root's types as the resource that waits."""
    types = [*root.types(), *root.types(Kind.DATA)]
    return [row for row in dict.fromkeys(row for name in types for row in _rows_of(name)) if row.rule == rule]


def all_rows() -> list[Row]:
    files = sorted(ROWS.glob("*/*.toml"))
    return [row for file in files for row in load_rows(file.read_text(encoding="utf-8"), file.name)]


@cache
def _rows_of(type_name: str) -> tuple[Row, ...]:
    provider = type_name.partition("_")[0]
    index = _index(_FOLDERS.get(provider, provider)) if provider.isalnum() else {}
    rows = map(_parsed, [*index.get(type_name, ()), *index.get("*", ())])
    return tuple(row for row in rows if any(side.covers(type_name) for side in row.consumers))


@cache
def _index(folder: str) -> dict[str, list[str]]:
    """The text of each row under the types that it lists; under `*` where one has a wildcard."""
    index: dict[str, list[str]] = {}
    for file in sorted((ROWS / folder).glob("*.toml")):
        for text in file.read_text(encoding="utf-8").split(_HEADER)[1:]:
            for name in _listed_types(text):
                index.setdefault(name, []).append(text)
    return index


def _listed_types(text: str) -> Iterable[str]:
    listed = _FIRST_RESOURCE.search(text)
    return {"*" if "*" in name else name for name in _TYPE.findall(listed[1] if listed else "")}


@cache
def _parsed(text: str) -> Row:
    return load_rows(_HEADER + text, "a built-in row")[0]
