"""Plain text as Markdown: `heading #` sections, `•` bullets, and code with no fences."""

from __future__ import annotations

import re

from knowledge.library.fences import fenced
from knowledge.transfer.formats.code_blocks import block_at
from knowledge.transfer.formats.sections import is_section_name

HEADING = re.compile(r"(\S.{0,200}?)\s+#\s*$")
_BULLET = re.compile(r"(\s*)(?:[•●▪◦·]\s*|[-*]\s+)(\S.*)")
_NUMBERED = re.compile(r"(\s*)(\d{1,3})(?:[.)]\s+|、\s*)(\S.*)")
_OPTION = re.compile(
    r"(?:(?:方案|方法|步骤)\s*[\d一二三四五六七八九十]+|(?:Option|Method|Step|Fix) \d+)\s*[:：].{1,60}(?<![。.:：；])"
)
_EXAMPLE = re.compile(r".*(?:[:：]|示例|[Ee]xample)")
_MEANINGFUL = re.compile(
    r"`[^`]+`|https?://[!-~]+|([\\*]|(?<![^\W_])_|_(?![^\W_])|~(?=~)|&(?=#?\w+;)|^[#>]|^[-=+](?=[-= ]|$))"
)


def to_markdown(text: str) -> str:
    # Text copied from a web page has no-break spaces. Code is recognised without them, and kept with them.
    written, lines = text.split("\n"), text.replace("\xa0", " ").split("\n")
    blocks: list[str] = []
    at = 0
    in_subsections = False
    while at < len(lines):
        line, previous = lines[at], blocks[-1] if blocks else ""
        joins = at > 0 and bool(lines[at - 1].strip()) and not previous.startswith(("#", "```"))
        if not line.strip():
            pass
        elif (heading := HEADING.match(line)) and not line.startswith("#"):
            # All headings look alike. One straight under another is its part, and so are the numbers that follow.
            numbered = bool(_NUMBERED.match(heading[1]))
            is_part = previous.startswith("## ") or (numbered and in_subsections)
            if _EXAMPLE.fullmatch(heading[1]) and blocks:
                is_part = True
            else:
                in_subsections = is_part and numbered
            blocks.append(f"{'###' if is_part else '##'} {escape(heading[1].rstrip(':：'))}")
        elif _names_section(lines, at):
            blocks.append(f"## {escape(line.strip().rstrip(':：'))}")
            at += _is_underlined(lines, at)
        elif code := block_at(lines, at):
            blocks.append(fenced("\n".join(written[at : code.end]), code.language))
            at = code.end - 1
        elif item := _list_item(line):
            blocks.append(f"{blocks.pop()}\n{item}" if joins else item.lstrip())
        elif not joins and _OPTION.fullmatch(line.strip()) and not "".join(lines[at + 1 : at + 2]).strip():
            blocks.append(f"### {escape(line.strip())}")
        elif joins and not previous.endswith(tuple("。！？：；")):
            blocks[-1] += f"\n{escape(line.strip())}"
        else:
            blocks.append(escape(line.strip()))
        at += 1
    return "\n\n".join(blocks)


def escape(text: str) -> str:
    """Keeps `web[*].id` from turning into emphasis. Addresses and `code` in backticks are left as they are."""
    return _MEANINGFUL.sub(lambda found: f"\\{found[1]}" if found[1] else found[0], text)


def _names_section(lines: list[str], at: int) -> bool:
    """A line after a gap that is underlined, or is only a name such as `Problem:`. In lower case that is YAML."""
    line = lines[at].rstrip()
    if (at and lines[at - 1].strip()) or line[0].isspace() or not 1 < len(line) <= 80:
        return False
    return _is_underlined(lines, at) or (not line[0].islower() and is_section_name(line))


def _is_underlined(lines: list[str], at: int) -> bool:
    return at + 1 < len(lines) and re.fullmatch(r"(?:={3,}|-{3,}) *", lines[at + 1]) is not None


def _list_item(line: str) -> str:
    if bullet := _BULLET.match(line):
        return f"{bullet[1]}- {escape(bullet[2].rstrip())}"
    if numbered := _NUMBERED.match(line):
        return f"{numbered[1]}{numbered[2]}. {escape(numbered[3].rstrip())}"
    return ""
