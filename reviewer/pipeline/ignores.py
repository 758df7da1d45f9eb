"""Comments of the form `# firstapply:ignore RULE[,RULE] reason`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from reviewer.engine.findings import Place
from reviewer.engine.source import SourceFile, Span
from reviewer.engine.syntax.tree import Block, Document

MARKER = "firstapply:ignore"
_DIRECTIVE = re.compile(rf"{MARKER}[ \t]+([\w-]+(?:[ \t]*,[ \t]*[\w-]+)*)")
_GO_COMMENT = re.compile(r"//.*")
_GO_DECLARATION = re.compile(r"^(?:func|var|type)\b.*[{(][ \t\r]*$(?s:.*?)^[})]", re.MULTILINE)


class Ignore(NamedTuple):
    rules: frozenset[str]
    lines: range


class Ignores:
    def __init__(self, documents: Iterable[Document], go_files: Iterable[SourceFile]) -> None:
        self._by_file = {
            document.file.path: list(_ignores(document.file, document.comments, _all_blocks(document.blocks)))
            for document in documents
            if MARKER in document.file.text
        }
        for file in go_files:
            if MARKER in file.text:
                found = _ignores(file, _matches(_GO_COMMENT, file), _matches(_GO_DECLARATION, file))
                self._by_file[file.path] = list(found)

    def cover(self, rule: str, place: Place) -> bool:
        return any(rule in ignore.rules and place.line in ignore.lines for ignore in self._by_file.get(place.file, ()))


def _matches(pattern: re.Pattern[str], file: SourceFile) -> list[Span]:
    return [Span(file, *match.span()) for match in pattern.finditer(file.text)]


def _all_blocks(blocks: list[Block]) -> Iterator[Span]:
    for block in blocks:
        yield block
        yield from block.attributes.values()
        yield from _all_blocks(block.blocks)


def _ignores(file: SourceFile, comments: list[Span], blocks: Iterable[Span]) -> Iterator[Ignore]:
    """A comment covers its own line or, standing alone, the next line of code; and all of what begins there."""

    def line_of(offset: int) -> int:
        return file.position(offset)[0]

    last_lines: dict[int, int] = {}
    for block in blocks:
        last_lines.setdefault(line_of(block.start), line_of(block.end - 1))
    alone = {
        line
        for comment in comments
        if not file.text[file.line_starts[line_of(comment.start) - 1] : comment.start].strip()
        for line in range(line_of(comment.start), line_of(comment.end - 1) + 1)
    }
    for comment in comments:
        if directive := _DIRECTIVE.search(comment.source):
            line = line_of(comment.start)
            while line in alone:
                line += 1
            rules = frozenset(rule.strip() for rule in directive[1].split(","))
            yield Ignore(rules, range(line, last_lines.get(line, line) + 1))
