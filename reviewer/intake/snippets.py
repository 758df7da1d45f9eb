"""Finds the code in a paste.

Code is known by how it starts and runs to its closing bracket, with or without a Markdown fence, since fences are
often missing or mislabelled. Code that is broken must still be found, so that its error is reported.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from reviewer.engine.syntax.messages import CURLY_QUOTES, is_merge_marker

TOP_LEVEL_BLOCKS = (
    "resource|data|ephemeral|action|module|provider|variable|output|locals|terraform|moved|import|removed|check"
)


class Kind(Enum):
    BLOCK = auto()
    """A top-level Terraform block, or a line that belongs with one."""
    INNER_BLOCK = auto()
    """A block such as `backend {}` that has a meaning only inside another."""
    ARGUMENT = auto()
    JSON = auto()
    GO = auto()
    FILE_NAME = auto()
    """A heading, comment or fence that names the file of the code below it."""
    FENCE = auto()
    PROSE = auto()


class Snippet(NamedTuple):
    kind: Kind
    start: int
    end: int
    name: str = ""


_QUOTE = f"[\"'{CURLY_QUOTES}]"
_LABEL = rf"[^\S\n]*+{_QUOTE}[^\s{{]{{1,200}}"
_WORD = r"[^\S\n]++[\w-]++"
_BRACE = r"\s*+[{｛]"
_BLOCK = re.compile(
    rf"(?:{TOP_LEVEL_BLOCKS})(?:(?:{_LABEL}|{_WORD}){{0,3}}{_BRACE}|(?:{_LABEL}){{1,2}}[^\S\n]*+=?{_BRACE}"
    rf"|(?:{_LABEL}){{1,2}}(?<={_QUOTE})[^\S\n]*+$)",
    re.MULTILINE,
)
_LEAD_IN = re.compile(r'[^\n│|]{0,300}?[^\s\d][:：?？][ \t]*+(?=(?:resource|data|module) "[\w-]++"[ \w"-]*+\{)')
_INNER_BLOCK = re.compile(r'([A-Za-z_][\w-]*+)((?:[ \t]++"[^"\n]*+")*+)[ \t]*+\{')
_ARGUMENT = re.compile(r"([A-Za-z_][\w-]*+)(?:[ \t]++=[ \t]*+\S|=[ \t]*+[\"\[{])")
_JSON = re.compile(rf'\{{\s*+"(?:{TOP_LEVEL_BLOCKS}|//)"\s*+:\s*+[{{\["]')
_GO = re.compile(
    r"package \w++[ \t\r]*+(?://|$)|import (?:\(|(?:\w++ )?\")|func (?:\([^()\n]*+\) ?)?\w++[(\[]"
    r"|type \w++ (?:struct|interface) ?\{|(?:var|const|type) \([ \t\r]*+$|(?:var|const) \w++(?: [\w.*\[\]]++)? = ",
    re.MULTILINE,
)
_GO_STATEMENT = re.compile(
    r'"\w++":\s*+(?:&?schema\.\w++)?\{(?:\s*+(?:[A-Z]\w++:|//))|(?:\w++, )*+\w++ := |var \w++ [\w.*]++[ \t\r]*+$'
    r"|resp\.[A-Z][\w.]*+(?:\(| = )|d\.Set\w*+\(|if [^\n]{0,200}(?:err != nil|HasError\(\)) \{",
    re.MULTILINE,
)
_GO_CONTINUES = re.compile(
    r"[a-z_][\w.]*+(?:\(|(?:, \w++)*+ = )|return\b|(?:if|for|switch|defer) [^\n]*[{)][ \t\r]*+$", re.MULTILINE
)
_FENCE = re.compile(
    r"(?:```++|~~~++)(?:(?P<info>[^`\n{\"]*+(?:(?<==)\"[^\"\n]*+\")?[ \t\r]*+)$|(?:hcl|terraform|tf) )?", re.MULTILINE
)
_PATH = r"(?P<path>[\w.][\w./-]{0,200}\.(?:tf|tofu|tfvars))"
_FILE_HEADING = re.compile(rf"[#/*`=>\- \t]*+(?:[Ff]ile: *+)?{_PATH}[*`:：=<\- \t\r]*+$", re.MULTILINE)
_FILE_IN_FENCE = re.compile(rf"[=\":]{_PATH}(?![\w.])")
_COMMENT = re.compile(r"#[^\n]*+|//[^\n]*+|/\*(?s:.{0,20000}?)\*/")
_CLOSERS = re.compile(r"[}\])][}\]), \t\r]*+$", re.MULTILINE)
_WORDS_FOLLOW = re.compile(r"[ \t]*+(?=[^\W\d])")
_NEXT = re.compile(r"[^\s\ufeff]")

# Brackets, and whatever may hide one.
_STRING = r'"(?:[^"\\\n$]++|\\.|\$\{(?:[^{}"\n]++|"[^"\n]*+")*+\}|\$)*+"?'
_HCL_MARKS = re.compile(
    rf"[{{\[(｛}}\])｝\n]|{_STRING}|(?:#|//)[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)|<<-?(?P<marker>[\w-]++)\r?$|```", re.MULTILINE
)
_GO_MARKS = re.compile(
    r"""[{\[(}\])\n]|"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)'|```|`[^`]*+`?|//[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)"""
)
_LONE_WORD = re.compile(r"^[^\S\n]*+([\w-]++)[^\S\n]*+$", re.MULTILINE)
_CODE_LINE = re.compile(
    r"^[^\S\n]*+(?:[}\])｝]|[\w\"-]++[ \t]*+=|[^\n]*[{\[(,][ \t\r]*+$|[ \t]\S)[^\n]*+", re.MULTILINE
)


def find_snippets(text: str) -> Iterator[Snippet]:
    """In order. Only white space and comments lie between them."""
    position = 0
    last = Kind.FENCE  # What came before decides whether a doubtful line is broken code or more prose.
    while found := _NEXT.search(text, position):
        start = found.start()
        snippet = _snippet_at(text, start, last)
        if snippet is None:
            comment = _COMMENT.match(text, start)
            assert comment is not None
            position = comment.end()
            continue
        yield snippet
        position = snippet.end
        if snippet.kind not in (Kind.ARGUMENT, Kind.FILE_NAME):
            last = snippet.kind


def _snippet_at(text: str, start: int, last: Kind) -> Snippet | None:
    """None for a comment."""
    if heading := _FILE_HEADING.match(text, start):
        return Snippet(Kind.FILE_NAME, start, heading.end(), heading["path"])
    if fence := _FENCE.match(text, start):
        named = _FILE_IN_FENCE.search(fence["info"] or "")
        return Snippet(Kind.FENCE, start, fence.end(), named["path"] if named else "")
    if _COMMENT.match(text, start):
        return None
    if block := _BLOCK.match(text, start):
        return Snippet(Kind.BLOCK, start, _end_of_code(text, start, block.end(), _HCL_MARKS))
    if (
        _GO.match(text, start)
        or _GO_STATEMENT.match(text, start)
        or (last is Kind.GO and _GO_CONTINUES.match(text, start))
    ):
        return Snippet(Kind.GO, start, _end_of_code(text, start, start, _GO_MARKS))
    if _JSON.match(text, start):
        return Snippet(Kind.JSON, start, _end_of_code(text, start, start, _HCL_MARKS))
    if (inner := _INNER_BLOCK.match(text, start)) and (
        inner[2] or last is not Kind.PROSE or _starts_paragraph(text, start)
    ):
        return Snippet(Kind.INNER_BLOCK, start, _end_of_code(text, start, start, _HCL_MARKS), inner[1])
    if argument := _ARGUMENT.match(text, start):
        return Snippet(Kind.ARGUMENT, start, _end_of_code(text, start, start, _HCL_MARKS), argument[1])
    if lead_in := _LEAD_IN.match(text, start):
        return Snippet(Kind.PROSE, start, lead_in.end())
    end = _line_end(text, start)
    conflict = is_merge_marker(text, start) and text[start] != "="
    stray = conflict or (last is Kind.BLOCK and _CLOSERS.match(text, start))
    return Snippet(Kind.BLOCK if stray else Kind.PROSE, start, end)


def _starts_paragraph(text: str, start: int) -> bool:
    return re.search(r"(?:\n\s*\n|[:：]\s*\n)[ \t]{0,4}\Z", text[max(0, start - 40) : start]) is not None


def _line_end(text: str, position: int) -> int:
    end = text.find("\n", position)
    return len(text) if end < 0 else end


def _end_of_code(text: str, start: int, header_end: int, marks: re.Pattern[str]) -> int:
    """The end of the first line on which every bracket is closed, or the closing brace if prose follows it."""
    depth, position = 0, start
    while mark := marks.search(text, position):
        position, found = mark.end(), mark[0]
        if found == "```":
            return mark.start() if depth <= 0 else _end_of_unclosed(text, start, mark.start())
        if found == "\n":
            if depth <= 0 and position > header_end:
                return mark.start()
        elif found in "{[(｛":
            depth += 1
        elif found in "}])｝":
            depth -= 1
            words = _WORDS_FOLLOW.match(text, position) if depth == 0 and header_end > start else None
            if words and not _BLOCK.match(text, words.end()):
                return position
        elif mark.lastgroup == "marker":
            ends = (line.end() for line in _LONE_WORD.finditer(text, position) if line[1] == mark["marker"])
            position = next(ends, len(text))
    return len(text) if depth <= 0 else _end_of_unclosed(text, start, len(text))


def _end_of_unclosed(text: str, start: int, limit: int) -> int:
    """Code with a bracket missing ends with the last line that looks like code."""
    ends = (line.end() for line in _CODE_LINE.finditer(text, start, limit))
    return max(ends, default=min(_line_end(text, start), limit))
