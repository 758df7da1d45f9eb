"""Finds the title, the question and the answer in a note that does not mark them."""

from __future__ import annotations

import re
from typing import NamedTuple

from knowledge.library.fences import block_tokens

_QUESTION = re.compile(
    r"(?:the )?(?:question|problem|issue|q)(?: description| statement)?|(?:问题|問題)(?:描述|说明|說明)?|提问|提問"
)
_SETTING = re.compile(
    r"background|context|scenario|symptoms?|(?:the )?errors?(?: messages?)?|what happened"
    r"|(?:场景|場景|问题|問題)?背景|场景|場景|(?:问题|問題|故障)?(?:现象|現象)|症状|症狀|(?:报错|错误|錯誤)(?:信息|訊息)?"
)
_ANSWER = re.compile(r"(?:accepted |the )?answer|a|回答|答案|解答")
_REMEDY = re.compile(
    r"(?:the )?(?:fix|solution|resolution|workaround|(?:root )?cause|steps)"
    r"|(?:解决|解決|处理|處理|修复|修復)(?:办法|辦法|方法|方案|步骤|步驟)?|(?:根本|问题|問題)?原因(?:分析)?|步骤|步驟"
)
_OPENER = re.compile(r"introduction|overview|summary|description|usage|requirements|概述|简介|簡介|介绍|介紹|前言")
_NUMBER = re.compile(r"^(?:\d{1,2}[.、)]|[一二三四五六七八九十]、) *")
_DECORATION = re.compile(r"\[?!\[.*\)|<.*>")
"""Badges, logos and comments."""
_MARKUP = re.compile(r"`|\*\*|\[?!\[.*\)|\[([^\[\]]*)\]\([^()]*\)|\{#[\w-]+\}")


class _Heading(NamedTuple):
    text: str
    level: int
    start: int
    end: int

    def names(self, pattern: re.Pattern[str]) -> bool:
        return pattern.fullmatch(_label(self.text)) is not None


def is_section_name(text: str) -> bool:
    """Such as `Problem:` or `二、解决方法`."""
    return any(pattern.fullmatch(_label(text)) for pattern in (_QUESTION, _SETTING, _ANSWER, _REMEDY))


def take_title(markdown: str, known: str = "") -> tuple[str, str]:
    """The heading that opens the text, if it is the title, and the rest."""
    lines = markdown.split("\n")
    first = next(iter(_headings(markdown)), None)
    if first is None:
        return known, markdown
    above = [line for line in lines[: first.start] if line.strip()]
    is_section = is_section_name(first.text) or (first.level > 1 and first.names(_OPENER))
    is_title = first.text == known if known else not is_section
    if is_title and all(_DECORATION.fullmatch(line.strip()) for line in above):
        return _MARKUP.sub(r"\1", first.text).strip(), "\n".join([*above, *lines[first.end :]])
    return known, markdown


def split(markdown: str, *, opens_with_question: bool) -> tuple[str, str]:
    """The question and the answer. `opens_with_question` is what to assume of text before the first heading."""
    lines, headings = markdown.split("\n"), _headings(markdown)
    answer = next((heading for heading in headings if heading.names(_ANSWER)), None)
    asking: list[_Heading] = []
    for heading in headings:
        is_part = bool(asking) and heading.level > asking[0].level
        if heading is answer or not (answer or is_part or heading.names(_QUESTION) or heading.names(_SETTING)):
            break
        asking.append(heading)
    cut = headings[len(asking)].start if len(asking) < len(headings) else len(lines)
    opening = "\n".join(lines[:cut]).strip()
    if not (asking or answer or (headings and (opens_with_question or opening.endswith(("?", "？"))))):
        first, _gap, rest = markdown.strip("\n").partition("\n\n")
        is_question = first.rstrip().endswith(("?", "？")) and not first.startswith(("#", "```", "~~~"))
        return (first, rest) if is_question else ("", markdown.strip("\n"))
    if asking and asking[0].names(_QUESTION):
        lines[asking[0].start : asking[0].end] = [""] * (asking[0].end - asking[0].start)
    return "\n".join(lines[:cut]).strip("\n"), "\n".join(lines[answer.end if answer else cut :]).strip("\n")


def _label(heading: str) -> str:
    return _NUMBER.sub("", heading.lower().rstrip(":："))


def _headings(markdown: str) -> list[_Heading]:
    tokens = block_tokens(markdown)
    return [
        _Heading(tokens[at + 1].content.strip(), int(token.tag[1]), *token.map)
        for at, token in enumerate(tokens)
        if token.type == "heading_open" and token.level == 0 and token.map
    ]
