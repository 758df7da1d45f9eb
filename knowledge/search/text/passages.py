"""Markdown as the plain text that is indexed and quoted in snippets."""

from __future__ import annotations

import re
from typing import NamedTuple

from knowledge.library.fences import block_tokens

_LINK = re.compile(r"!?\[([^\[\]]*)\]\([^()\s]*(?:\([^()\s]*\))?[^()]{0,200}\)")
_MARKUP = re.compile(r"`+|\*\*|<?https?://[!-;=?-~]+>?|\|? ?:?-{3,}:? ?\|?|\\(?=[^\w\s])")


class Passages(NamedTuple):
    prose: list[str]
    code: list[str]


def passages(markdown: str) -> Passages:
    found = Passages([], [])
    for token in block_tokens(markdown):
        if token.type == "inline":
            if text := " ".join(_MARKUP.sub("", _LINK.sub(r"\1", token.content)).split()):
                found.prose.append(text)
        elif token.type in ("fence", "code_block") and token.content.strip():
            found.code.append(token.content)
    return found
