"""Reads what a platform sends without trusting its shape."""

from __future__ import annotations

import json
from typing import Any
from urllib.parse import parse_qsl

from reviewer.storage import UNSTORABLE


class Payload:
    """Decoded JSON or a form. What is absent or of the wrong type reads as empty."""

    def __init__(self, value: Any = None) -> None:
        self._value = value

    @classmethod
    def from_json(cls, written: bytes | str) -> Payload:
        try:
            return cls(json.loads(written))
        except (ValueError, RecursionError):
            return cls()

    @classmethod
    def from_form(cls, body: bytes) -> Payload:
        return cls(dict(parse_qsl(body.decode(errors="replace"))))

    def __getitem__(self, name: str) -> Payload:
        return Payload(self._value.get(name) if isinstance(self._value, dict) else None)

    def __bool__(self) -> bool:
        return bool(self._value)

    @property
    def text(self) -> str:
        return UNSTORABLE.sub("\ufffd", self._value) if isinstance(self._value, str) else ""

    @property
    def number(self) -> int | None:
        return self._value if isinstance(self._value, int) else None

    @property
    def elements(self) -> list[Payload]:
        return [Payload(value) for value in self._value] if isinstance(self._value, list) else []
