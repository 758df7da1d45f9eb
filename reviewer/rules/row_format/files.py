"""Built-in row files, skimmed: to parse them all would take longer than most reviews."""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

# A key's value runs until the next line that begins with something other than a space or a closing bracket.
_KEY = re.compile(r"^(\w+) = (.*(?:\n[ \]].*)*)", re.MULTILINE)
_TYPE = re.compile(r'"(?:data\.)?([a-z0-9]+_[\w*]+)')


class RowText(NamedTuple):
    text: str
    """One row, with its header."""
    keys: dict[str, str]
    """The TOML text of each value. Of a key that its sub-tables repeat, the row's own."""

    def rule(self, default: str) -> str:
        return self.keys.get("rule", default).strip('"')

    def types(self, key: str) -> frozenset[str]:
        """The resource and data source types that a key lists, and any other text there that looks like one."""
        return frozenset(_TYPE.findall(self.keys.get(key, "")))


def skimmed(rows: Path, provider: str, table: str) -> list[RowText]:
    """The `[[table]]` rows in a provider's folder. None where there is no such folder."""
    header = f"[[{table}]]"
    files = sorted((rows / provider).glob("*.toml")) if provider.isalnum() else ()
    texts = (text for file in files for text in file.read_text(encoding="utf-8").split(header)[1:])
    return [RowText(header + text, dict(reversed(_KEY.findall(text)))) for text in texts]
