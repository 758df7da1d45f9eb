"""Writes answers so that the text in them stays text: no mention, no link and no formatting that we didn't mean."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from urllib.parse import quote

from chatops.answers import Paragraph, Span
from reviewer.reports.markdown import as_text, clipped

_FULL_WIDTH = str.maketrans("<>[]@*~\\", "＜＞［］＠＊～＼")
_LOOK_ALIKES = {":": "：", ".": "․", "&": "＆", "#": "＃"}
# A Terraform address has dots too, and must stay fit to copy. So only the dots of likely host names go.
_ACTIVE = re.compile(
    r":(?=//)|(?<=www)\.|\.(?=(?:com|net|org|edu|gov|info|biz|io|co|cn|ru|top|xyz|ly|cc|me)(?![a-z0-9_]))"
    r"|\.(?=[a-z]{2,24}/)|&(?=#?\w+;)|^#",
    re.IGNORECASE,
)


def defused(text: str) -> str:
    """For platforms whose escapes and code spans cannot be relied on: active characters give way to look-alikes."""
    return _ACTIVE.sub(lambda match: _LOOK_ALIKES[match[0]], bare(text).translate(_FULL_WIDTH))


def bare(text: str) -> str:
    """For where backticks would show as such."""
    return clipped(text).replace("`", "").strip()


def joined(paragraphs: Sequence[Paragraph], write_span: Callable[[Span], str], line_break: str) -> str:
    return "\n\n".join(line_break.join(" ".join(map(write_span, line)) for line in lines) for lines in paragraphs)


def markdown(paragraphs: Sequence[Paragraph], guard: Callable[[str], str] = as_text, line_break: str = "  \n") -> str:
    def write_span(span: Span) -> str:
        text = guard(span.text)
        if span.url:
            return f"[{text}]({quote(span.url, safe=':/?=&%#[]')})"
        return f"**{text}**" if span.bold else text

    return joined(paragraphs, write_span, line_break)


def defused_markdown(paragraphs: Sequence[Paragraph]) -> str:
    """For the dialects of Teams, DingTalk and WeCom, in which only an empty line is sure to break one."""
    return markdown(paragraphs, defused, "\n\n")
