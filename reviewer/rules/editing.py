"""Edits to a block's text that keep its comments and layout. JSON files get none."""

from __future__ import annotations

from reviewer.engine.cures import Edit
from reviewer.engine.source import Span
from reviewer.engine.syntax.tree import Attribute, Block, TupleExpr


def replacing(span: Span, text: str) -> Edit:
    return Edit(span.file.path, span.start, span.end, text)


def inserting(span: Span, offset: int, text: str) -> Edit:
    return Edit(span.file.path, offset, offset, text)


def removing(span: Span) -> Edit:
    """Removes the lines too, where they hold nothing else."""
    text = span.file.text
    start, end = _line_start(span, span.start), text.find("\n", span.end) + 1
    if end and not text[start : span.start].strip() and not text[span.end : end].strip():
        return Edit(span.file.path, start, end, "")
    return replacing(span, "")


def setting(block: Block, name: str, value: str) -> list[Edit]:
    """Sets an argument, in place if it is there, or else under the last one."""
    if attribute := block.attributes.get(name):
        return [replacing(attribute.value, value)]
    own = [a for a in block.attributes.values() if a.file is block.file and a.name != "depends_on"]
    last = max(own, key=lambda attribute: attribute.start, default=None)
    end = block.file.text.find("\n", last.end, block.end) if last else -1
    if last is None or end < 0 or "/*" in block.file.text[last.end : end]:
        return appending(block, [f"{name} = {value}"])
    width = last.source.index("=") - 1 if "\n" not in last.source else 0
    return [inserting(block, end + 1, f"{_indent(last)}{name.ljust(width)} = {value}\n")]


def appending(block: Block, lines: list[str]) -> list[Edit]:
    """Adds a paragraph at the end of a block. Two spaces in `lines` stand for one level of indentation."""
    text, brace = block.file.text, block.end - 1
    outer = _indent(block)
    parts = [part for part in (*block.attributes.values(), *block.blocks) if part.file is block.file]
    one_line = "\n" not in block.source
    inner = _indent(parts[0]) if parts and not one_line else f"{outer}  "
    level = inner.removeprefix(outer) or "  "
    added = "".join(f"{inner}{level * (line.startswith('  '))}{line.lstrip()}\n" for line in lines)
    if one_line:
        opening = text.index("{", block.header_end) + 1
        held = text[opening:brace].strip()
        kept = f"{inner}{held}\n\n" if held else ""
        return [Edit(block.file.path, opening, brace, f"\n{kept}{added}{outer}")]
    start = _line_start(block, brace)
    gap = "\n" if parts and text[_line_start(block, start - 1) : start].strip() else ""
    return [inserting(block, start, gap + added)]


def extending(attribute: Attribute, items: list[str]) -> list[Edit]:
    """Adds to a list that is written out; gives no edit for any other value."""
    value = attribute.value
    if not isinstance(value, TupleExpr):
        return []
    if not value.items:
        return [inserting(value, value.start + 1, ", ".join(items))]
    text, last = value.file.text, value.items[-1]
    closing_line = _line_start(value, value.end - 1)
    if closing_line <= last.end or text[closing_line : value.end - 1].strip():
        return [inserting(value, last.end, "".join(f", {item}" for item in items))]
    lines = inserting(value, closing_line, "".join(f"{_indent(last)}{item},\n" for item in items))
    has_comma = text[last.end : value.end].lstrip().startswith(",")
    return [lines] if has_comma else [inserting(value, last.end, ","), lines]


def _line_start(span: Span, offset: int) -> int:
    return span.file.text.rfind("\n", 0, offset) + 1


def _indent(span: Span) -> str:
    line = span.file.text[_line_start(span, span.start) : span.start]
    return line[: len(line) - len(line.lstrip())]
