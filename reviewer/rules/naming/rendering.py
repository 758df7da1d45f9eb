"""Values as plain strings that can be searched, with a token in the place of each part that isn't known."""

from __future__ import annotations

import posixpath

from reviewer.engine.values.model import Invalid, Unresolved, Value
from reviewer.engine.values.strings import pieces


def token(part: Value) -> str:
    """Equal for equal symbols. Private-use characters keep it apart from real text and from separators."""
    return f"\ue000{abs(part.key)}\ue001"


def rendered(value: Value) -> str:
    """Empty for what cannot be a name: null, a collection, or an expression that fails."""
    parts = pieces(value)
    if any(part.text is None and not _is_symbolic(part) for part in parts):
        return ""
    return "".join(token(part) if part.text is None else part.text for part in parts)


def comparable(text: str, type_name: str) -> str:
    """The text in the form in which the type's API compares names."""
    if type_name.startswith("azurerm_"):
        return text.lower()
    return posixpath.normpath(text) if text and is_file(type_name) else text


def is_file(type_name: str) -> bool:
    """The type's objects are files on the machine that runs Terraform, and their names are paths."""
    return type_name.startswith(("local_", "archive_"))


def _is_symbolic(part: Value) -> bool:
    return isinstance(part.data, Unresolved) and not isinstance(part.data, Invalid)
