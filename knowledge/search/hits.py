"""Ranked articles, as pages, the API and bots show them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from django.urls import reverse
from django.utils.safestring import SafeString

from knowledge.languages import content_language
from knowledge.models import Status
from knowledge.search.documents import Display
from knowledge.search.highlights import Highlighter
from knowledge.search.models import Entry, Shelf
from knowledge.search.ranking import Ranked
from knowledge.search.text.tokens import is_chinese

_STATUS = {Shelf.PUBLISHED: Status.PUBLISHED, Shelf.ARCHIVED: Status.ARCHIVED}


@dataclass(frozen=True, slots=True)
class Hit:
    slug: str
    title: str
    title_html: SafeString
    snippet: str
    snippet_html: SafeString
    language: str
    """Of the title."""
    tags: list[str]
    rules: list[str]
    status: str
    is_open_question: bool
    builtin: bool
    score: float

    @property
    def snippet_language(self) -> str:
        """A Chinese article may be quoted by one of its errors."""
        return self.language if is_chinese(self.snippet) else "en"

    @property
    def url(self) -> str:
        return reverse("knowledge:article", args=[self.slug])


def hits_for(ranked: Sequence[Ranked], language: str) -> dict[int, Hit]:
    """By the article's key, in the order given."""
    entries = Entry.objects.only("shelf", "display").in_bulk([one.pk for one in ranked])
    return {one.pk: _hit(entries[one.pk], one, content_language(language)) for one in ranked if one.pk in entries}


def _hit(entry: Entry, ranked: Ranked, language: str) -> Hit:
    display: Display = entry.display
    if language not in display["texts"]:
        language = next(iter(display["texts"]))
    text = display["texts"][language]
    highlighter = Highlighter(ranked.matched)
    snippet = highlighter.snippet(text["passages"])
    return Hit(
        slug=display["slug"],
        title=text["title"],
        title_html=highlighter.whole(text["title"]).html,
        snippet=snippet.text,
        snippet_html=snippet.html,
        language=language,
        tags=display["tags"],
        rules=display["rules"],
        status=_STATUS.get(Shelf(entry.shelf), Status.DRAFT).value,
        is_open_question=entry.shelf == Shelf.OPEN_QUESTIONS,
        builtin=display["builtin"],
        score=round(ranked.score, 3),
    )
