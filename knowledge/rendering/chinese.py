"""What CommonMark gets wrong in text that has no spaces."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from linkify_it import LinkifyIt
from markdown_it.renderer import RendererHTML
from markdown_it.rules_inline import StateInline, emphasis
from markdown_it.token import Token

from knowledge.rendering import budget

MAX_ADDRESS = 4_000
_CJK = re.compile(r"[\u2e80-\u9fff\uff00-\uffef]")


class LinkFinder(LinkifyIt):  # type: ignore[misc]
    """Chinese puts no space after an address, so an address ends at the first CJK character."""

    def test(self, text: str) -> Any:
        budget.check()
        return super().test(_CJK.sub(" ", text))

    def match(self, text: str) -> Any:
        return super().match(_CJK.sub(" ", text))

    def match_at_start(self, text: str) -> Any:
        return super().match_at_start(_CJK.split(text[:MAX_ADDRESS], maxsplit=1)[0])


def emphasis_rule(state: StateInline, silent: bool) -> bool:
    """CommonMark wants a space after `**注意：**`, and Chinese has none. Beside a CJK character it is not needed."""
    start, count = state.pos, len(state.delimiters)
    if not emphasis.tokenize(state, silent):
        return False
    before, after = state.src[start - 1 : start] or " ", state.src[state.pos : state.pos + 1] or " "
    if state.src[start] == "*" and _CJK.search(before + after):
        for delimiter in state.delimiters[count:]:
            delimiter.open, delimiter.close = not after.isspace(), not before.isspace()
    return True


def softbreak(renderer: RendererHTML, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    around = tokens[index - 1].content[-1:] + "".join(token.content[:1] for token in tokens[index + 1 : index + 2])
    return "" if len(_CJK.findall(around)) == 2 else "\n"
