"""An article in a few sentences."""

from __future__ import annotations

import re
from itertools import pairwise

from knowledge.library.fences import block_tokens
from knowledge.models import Article
from knowledge.search.hits import Hit
from knowledge.search.text.passages import passages
from reviewer.secrets import mask

LONGEST_PART = 320

_FIX_HEADING = re.compile(r"\W*(?:(?:The |How to )?fix(?:es)?|Solutions?|Resolution|解决(?:办法|方法|方案)?)\W*", re.I)
# Of several numbered ways, the first is given. Where it is all code, the second's heading runs on from it.
_NUMBERING = re.compile(r"(?<= · )1\. | · 2\. .*")
_WHOLE_SENTENCES = re.compile(r".{60,}(?:[.?!](?= )|[。？！])")


def gist(hit: Hit) -> list[str]:
    """How its answer begins, and how the fix does if it has a section for that."""
    article = Article.objects.filter(slug=hit.slug).select_related("accepted").first()
    answer = article.answer_text(hit.language) if article else ""
    prose = passages(answer).prose
    if not prose:
        return [mask(hit.snippet)] if hit.snippet else []
    # A heading with only code under it gives a passage that is the heading alone.
    fix = [passage for passage in passages(_fix_section(answer)).prose[:1] if " · " in passage]
    parts = fix if fix and prose[0].endswith(fix[0]) else [prose[0], *fix]
    return [_shortened(mask(_NUMBERING.sub("", part))) for part in parts]


def _fix_section(answer: str) -> str:
    """It ends at the next heading of its rank, which may well be about what doesn't work."""
    headings = [
        (opening.map[0], opening.tag, title.content)
        for opening, title in pairwise(block_tokens(answer))
        if opening.type == "heading_open" and opening.map
    ]
    for start, rank, title in headings:
        if _FIX_HEADING.fullmatch(title):
            end = next((line for line, other, _ in headings if line > start and other <= rank), None)
            return "\n".join(answer.split("\n")[start:end])
    return ""


def _shortened(passage: str) -> str:
    """Whole sentences where it can. One that leads into a list or code is no use without them."""
    if len(passage) <= LONGEST_PART and not passage.endswith((":", "：")):
        return passage
    sentences = _WHOLE_SENTENCES.match(passage[:LONGEST_PART])
    return sentences[0] if sentences else f"{passage[:LONGEST_PART].rstrip(':：')}…"
