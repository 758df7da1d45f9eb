"""The text arguments of each type in a `terraform providers schema -json` dump, and the words in their names."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

Arguments = dict[str, bool]
"""Dotted paths, each with whether it is required."""

MAX_DEPTH = 6
# Words that say how an object is spelled, not which object it is.
SPELLINGS = frozenset({"name", "id", "arn", "identifier", "link", "self", "url", "uri", "email", "resource", "ref"})


def text_arguments(schemas: dict[str, Any]) -> dict[str, Arguments]:
    return {type_name: dict(_walk(schema["block"], ())) for type_name, schema in schemas.items()}


def words(name: str) -> list[str]:
    """`backend_policies` gives backend and policy."""
    return [_singular(word) for word in name.split("_")]


def subject(argument: str) -> list[str]:
    """The words that say what an argument refers to: `role_arn` and `role.name` both give role."""
    for name in reversed(argument.split(".")[-2:]):
        found = words(name)
        while found and found[-1] in SPELLINGS:
            found.pop()
        if found:
            return found
    return []


def _singular(word: str) -> str:
    if word.endswith("ies"):
        return word[:-3] + "y"
    if word.endswith("sses"):
        return word[:-2]
    return word if word.endswith(("ss", "us", "alias")) else word.removesuffix("s")


def _walk(block: dict[str, Any], above: tuple[str, ...]) -> Iterator[tuple[str, bool]]:
    if len(above) == MAX_DEPTH:
        return
    for name, attribute in block.get("attributes", {}).items():
        settable = attribute.get("required") or attribute.get("optional")
        if settable and attribute.get("type") in ("string", ["list", "string"], ["set", "string"]):
            yield ".".join((*above, name)), bool(attribute.get("required"))
    for name, nested in block.get("block_types", {}).items():
        if name != "timeouts":
            yield from _walk(nested["block"], (*above, name))
