"""The backup file: a zip of `manifest.json` and one `tables/NAME.jsonl` a table, with a JSON array for each row.

Every later release must open every earlier format. A change of schema needs no new format, since the manifest names
the migrations that its tables follow. Raise FORMAT only when the layout or the encoding of values changes.
"""

from __future__ import annotations

import base64
import json
from collections.abc import Sequence
from datetime import date, time, timedelta
from decimal import Decimal
from typing import TypedDict
from uuid import UUID

from django.utils.duration import duration_iso_string

FORMAT = 1
MANIFEST = "manifest.json"


class BackupError(Exception):
    """The message names the cause, for an operator."""


class Table(TypedDict):
    columns: list[str]
    rows: int


class Manifest(TypedDict):
    format: int
    release: str
    created_at: str
    migrations: list[tuple[str, str]]
    tables: dict[str, Table]


def member_name(table: str) -> str:
    return f"tables/{table}.jsonl"


def encode_row(values: Sequence[object]) -> bytes:
    """A field's `to_python` reads each value back."""
    return f"{_ENCODER.encode(values)}\n".encode()


def _as_text(value: object) -> str:
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()
    if isinstance(value, date | time):
        return value.isoformat()  # Django's own encoder would drop the microseconds.
    if isinstance(value, timedelta):
        return duration_iso_string(value)
    if isinstance(value, UUID | Decimal):
        return str(value)
    raise TypeError(f"A backup cannot hold a {type(value).__name__}.")


_ENCODER = json.JSONEncoder(default=_as_text, separators=(",", ":"))
