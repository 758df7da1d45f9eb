"""An article in a few sentences."""

from __future__ import annotations

import re

from knowledge.models import Article
from knowledge.search.hits import Hit
from knowledge.search.text.passages import passages
from reviewer.secrets import mask

LONGEST_PART = 320

_FIX = re.compile(r"(?:Fix|Solution|解决办法|解决方法|解决方案) · ")
_WHOLE_SENTENCES = re.compile(r".{60,}(?:[.?!](?= )|[。？！])")


def gist(hit: Hit) -> list[str]:
    """How its answer begins, and how the fix does if it has a section for that."""
    article = Article.objects.filter(slug=hit.slug).select_related("accepted").first()
    prose = passages(article.answer_text(hit.language)).prose if article else []
    if not prose:
        return [mask(hit.snippet)] if hit.snippet else []
    fix = next((passage for passage in prose[1:] if _FIX.match(passage)), None)
    return [_shortened(mask(passage)) for passage in (prose[0], fix) if passage]


def _shortened(passage: str) -> str:
    if len(passage) <= LONGEST_PART:
        return passage
    sentences = _WHOLE_SENTENCES.match(passage[:LONGEST_PART])
    return sentences[0] if sentences else f"{passage[:LONGEST_PART]}…"
