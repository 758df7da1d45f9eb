"""Markdown as the plain text that is indexed and quoted in snippets."""

from __future__ import annotations

import re
from typing import NamedTuple

from knowledge.library.fences import block_tokens

_LINK = re.compile(r"!?\[([^\[\]]*)\]\([^()\s]*(?:\([^()\s]*\))?[^()]{0,200}\)")
_MARKUP = re.compile(r"`+|\*\*|<?https?://[!-;=?-~]+>?|\\(?=[^\w\s])")


class Passages(NamedTuple):
    prose: list[str]
    code: list[str]


def passages(markdown: str) -> Passages:
    """Paragraphs, list items and table rows. A heading leads into the passage after it."""
    found = Passages([], [])
    heading, in_heading = "", False
    for token in block_tokens(markdown):
        if token.type == "inline" and in_heading:
            heading += f"{_plain(token.content)} · "
        elif token.type == "inline":
            for text in filter(None, map(_plain, _rows(token.content))):
                found.prose.append(heading + text)
                heading = ""
        elif token.type in ("fence", "code_block") and token.content.strip():
            found.code.append(token.content)
        in_heading = token.type == "heading_open"
    return found._replace(prose=[*found.prose, heading.rstrip(" ·")]) if heading else found


def _rows(paragraph: str) -> list[str]:
    if not paragraph.startswith("|"):
        return [paragraph]
    return [re.sub(r"(?<!\\)\|", "·", row.strip("| ")) for row in paragraph.split("\n") if row.strip("|-: ")]


def _plain(text: str) -> str:
    return " ".join(_MARKUP.sub("", _LINK.sub(r"\1", text)).split())
