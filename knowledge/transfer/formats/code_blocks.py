"""Recognises code in plain text that has no fences."""

from __future__ import annotations

import re
from typing import NamedTuple

from knowledge.search.text.tokens import is_chinese


class CodeBlock(NamedTuple):
    language: str
    end: int
    """The line after its last."""


_COMMANDS = (
    "terraform|tofu|terragrunt|kubectl|helm|aws|az|gcloud|gsutil|docker|git|go|curl|wget|ssh|make|pip|brew|apt|apt-get"
    "|yum|cd|rm|mkdir|chmod|cat|echo|export|source|systemctl"
)
_FIRST_LINES = {
    "text": [r"[╷│╵]", r"(?:Error|Warning|panic): \S", r"Plan: \d|Terraform will perform", r'\s*[-+~/]+ resource "'],
    "go": [
        r"func [\w(].*[{(}]\s*$",
        r'package \w+\s*$|import [("]|type \w+ (?:struct|interface|func)|(?:var|const) (?:\(|\w+.*=)',
        r"\s*[\w, ]+ := |\s*if .*err != nil",
        r'\s*"\w+": +&?\w+\.\w+\{',
        r"\s*(?:resp|req|d)\.[A-Z][\w.]*\(.*[(),]\s*$",
    ],
    "hcl": [r'\s*[a-z_][\w-]*(?: +"[^"]*")* *\{(?:\s*$|\s*(?:#|//)|.*\}\s*$)', r"\s*[a-z_][\w-]* += +\S"],
    "json": [r"[{\[]\s*$", r'\{\s*".*":'],
    "yaml": [r"#cloud-config|## template:", r"(?:apiVersion|kind): \S+\s*$"],
    "shell": [r"#!/|\$ \S", rf"(?:sudo )?(?:{_COMMANDS}) \S", r"[A-Z][A-Z_]+=\S"],
}
_OPENING = {language: re.compile("|".join(patterns), re.ASCII) for language, patterns in _FIRST_LINES.items()}
_YAML_KEY = re.compile(r"(?:- )?[a-z_][\w./-]*:(?: |$)", re.ASCII)
_COMMENT = re.compile(r"\s*(?:#|//)")
_STRING_OR_COMMENT = re.compile(r""""(?:[^"\\]|\\.)*"|'[^']*'|`[^`]*`|(?:^|\s)(?:#|//).*|/\*.*?\*/""")
_HEREDOC = re.compile(r"""<<-?\s*['"]?([A-Za-z_]\w*)['"]?\s*$""")
_SMALL_WORDS = frozenset(
    {"the", "is", "are", "was", "will", "then", "and", "but", "that", "it", "you", "fails", "when"}
)
_STRUCTURE = re.compile(r"[•●▪·] ?|.*\S #\s*$")


def block_at(lines: list[str], start: int) -> CodeBlock | None:
    """The block of code that begins on this line, with the comments that lead into it."""
    first = start
    while not (language := _language(lines, first)) and _COMMENT.match(lines[first]) and first - start < 50:
        first += 1
        if first == len(lines):
            return None
    if not language and lines[start].startswith(("    ", "\t")) and _follows_gap(lines, start):
        language, first = "text", start
    return CodeBlock(language, _end(lines, first, language)) if language else None


def _follows_gap(lines: list[str], at: int) -> bool:
    return (at == 0 or not lines[at - 1].strip()) and not _is_prose(lines[at].strip())


def _language(lines: list[str], at: int) -> str:
    line = lines[at][:500]
    language = next((name for name, opening in _OPENING.items() if opening.match(line)), "")
    if not language and _YAML_KEY.match(line) and at + 1 < len(lines):
        opens_block = line.rstrip().endswith(":") and lines[at + 1].startswith((" ", "- "))
        language = "yaml" if opens_block or _YAML_KEY.match(lines[at + 1].lstrip()) else ""
    return "" if language != "text" and _is_prose(line.strip()) else language


def _is_prose(line: str) -> bool:
    """Chinese, or an English sentence, outside strings and comments."""
    if _STRUCTURE.match(line):
        return True
    bare = _STRING_OR_COMMENT.sub(" ", line[:2000]).strip()
    if is_chinese(bare) and not (_YAML_KEY.match(bare) or bare.startswith("echo ")):
        return True
    words = bare.split()
    if re.search(r"[{}|\\]| :?= | --?[a-z]", bare) and not bare.endswith((".", "?")):
        return False
    is_sentence = len(words) > 1 and bare[0].isupper() and bare.endswith((".", ":", "?", "!"))
    return is_sentence or (len(words) > 3 and len(_SMALL_WORDS.intersection(words)) > (not bare.endswith((".", ":"))))


def _end(lines: list[str], start: int, language: str) -> int:
    end, depth, is_script = start, 0, lines[start].startswith("#!")
    while True:
        line = lines[end]
        if language in ("hcl", "go", "json"):
            bare = _STRING_OR_COMMENT.sub("", line[:2000])
            depth += sum(map(bare.count, "{[(")) - sum(map(bare.count, "}])"))
        end = _past_literal(lines, end, language) + 1
        following = next((at for at in range(end, len(lines)) if lines[at].strip()), None)
        if following is None or not _continues(
            lines, following, language, is_script or depth > 0, adjacent=following == end
        ):
            return end
        end = following


def _past_literal(lines: list[str], at: int, language: str) -> int:
    """The last line of the heredoc, raw string or block comment that this line opens: anything may stand in those."""
    line = lines[at]
    if heredoc := _HEREDOC.search(line):
        closing = rf"\s*{heredoc[1]}\s*$"
    elif language == "go" and line.count("`") % 2:
        closing = ".*`"
    elif line.lstrip().startswith("/*") and "*/" not in line:
        closing = r".*\*/"
    else:
        return at
    return next((end for end in range(at + 1, min(len(lines), at + 500)) if re.match(closing, lines[end])), at)


def _continues(lines: list[str], at: int, language: str, inside: bool, *, adjacent: bool) -> bool:
    line = lines[at]
    if line.startswith((" ", "\t", "}", "]", ")")):
        return inside or adjacent or not _is_prose(line.strip())
    if language == "text":
        return _language(lines, at) == "text" or (adjacent and not is_chinese(line) and not _STRUCTURE.match(line))
    if _is_prose(line):
        return False
    if inside or (adjacent and (language in ("yaml", "shell") or _COMMENT.match(line))):
        return True
    while _COMMENT.match(lines[at]) and not _language(lines, at) and at + 1 < len(lines):
        at += 1
    return _language(lines, at) == language or (
        language == "yaml" and bool(re.match("---$", line) or _YAML_KEY.match(line))
    )
