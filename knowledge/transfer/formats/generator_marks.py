"""Drops what terraform-docs and site generators put in Markdown for themselves, which would show here as text."""

from __future__ import annotations

import re

from knowledge.library.fences import block_tokens

_MARK_LINE = re.compile(
    r"""<!--\ ?(?:[\w:/-]+|[A-Z_][A-Z_\ -]+[A-Z])\ ?-->  # BEGIN_TF_DOCS, but not a remark
    |\([\w:./-]+\)=                                      # MyST's labels
    |\[\[?_?TOC_?\]\]?
    |import\ [\w{},\ ]+\ from\ ['"]\S+['"];?             # MDX
    """,
    re.VERBOSE,
)
_CODE_OR_ANCHOR = re.compile(r"""(`[^`]*`)|<a (?:name|id)="[^"]*"></a> ?""")


def without_marks(markdown: str) -> str:
    code = {
        number
        for token in block_tokens(markdown)
        if token.type in ("fence", "code_block") and token.map
        for number in range(*token.map)
    }
    return "\n".join(
        line if number in code else _CODE_OR_ANCHOR.sub(r"\1", line)
        for number, line in enumerate(markdown.split("\n"))
        if number in code or not _MARK_LINE.fullmatch(line.strip())
    )
