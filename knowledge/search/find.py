"""The ways to look for articles. Without a `viewer`, only published ones are seen."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from itertools import zip_longest

from accounts.models import User
from knowledge.models import Article, Status, Translation
from knowledge.search import query as queries
from knowledge.search.documents import TEAM_ARTICLE, rule_term, tag_term
from knowledge.search.hits import Hit, hits_for
from knowledge.search.logs import LogError, clean_log, split_log
from knowledge.search.lookup import Frequencies, Scope
from knowledge.search.models import Shelf
from knowledge.search.query import Query
from knowledge.search.ranking import Ranked, rank
from knowledge.search.text.tokens import Kind, Token, is_chinese

LONGEST_QUERY = 2_000_000
MOST_ERRORS = 20
"""Different errors looked up from one log."""

_CODE = re.compile(
    r'^[ \t]*(?:(?:resource|data|module|provider|variable|output) +"|(?:locals|terraform) *\{|func )', re.M
)
_SHELVES: dict[str, tuple[Shelf, ...]] = {
    Status.PUBLISHED: (Shelf.PUBLISHED,),
    Status.DRAFT: (Shelf.OPEN_QUESTIONS, Shelf.DRAFTS),
    Status.ARCHIVED: (Shelf.ARCHIVED,),
    "": (Shelf.PUBLISHED, Shelf.OPEN_QUESTIONS, Shelf.DRAFTS),
}


@dataclass(frozen=True, slots=True)
class ErrorMatch:
    error: LogError
    hit: Hit | None


@dataclass(frozen=True, slots=True)
class Results:
    hits: list[Hit] = field(default_factory=list)
    """Best first, one for each article. For a log, the best for each error comes before any runner-up."""
    errors: list[ErrorMatch] = field(default_factory=list)
    """If the query was a log: its errors, then those of its warnings that have an article."""
    errors_left_out: int = 0
    corrected: str | None = None
    """The query as it was understood, if it had typos."""


def search(
    query: str,
    *,
    language: str | None = None,
    tag: str | None = None,
    viewer: User | None = None,
    status: str = "",
    team_only: bool = False,
    typing: bool = False,
    limit: int = 10,
) -> Results:
    """Takes a question, an error, a whole log or code.

    `language` is the one to show articles in, by default the query's. With `typing`, the last word may be unfinished.
    """
    query = query[-LONGEST_QUERY:]
    language = language or _language_of(query)
    facets = ([tag_term(tag)] if tag else []) + ([TEAM_ARTICLE] if team_only else [])
    scope = Scope(_shelves(viewer, status), tuple(facets))
    errors = split_log(query)
    if errors and not (typing and "\n" not in query and len(query) < 60):
        return _search_log(errors, scope, language, limit)
    text = clean_log(query[: queries.LONGEST_PART * 4]) + " " * query.endswith(" ")
    parsed = queries.for_code(text) if _CODE.search(text) else queries.for_question(text, scope, typing=typing)
    hits = _hits(rank(parsed, scope)[:limit], language)
    return Results(hits, corrected=parsed.corrected if hits else None)


def nearest_to_configuration(text: str, *, language: str | None = None, limit: int = 3) -> list[Hit]:
    """For a paste with no finding: HCL, Go or YAML, with or without prose around it."""
    return _hits(rank(queries.for_code(text), Scope())[:limit], language or _language_of(text))


def similar_questions(
    title: str,
    body: str = "",
    *,
    language: str | None = None,
    viewer: User | None = None,
    exclude: str | None = None,
    limit: int = 5,
) -> list[Hit]:
    """`exclude` is a slug."""
    scope = Scope(_shelves(viewer))
    query = queries.for_question(title, scope).add(clean_log(body[:1500]), 0.3)
    query.strictness = queries.LENIENT
    return _hits(rank(query, scope, besides=_key_of(exclude))[:limit], language or _language_of(title))


def team_articles_for_rule(rule_id: str, *, language: str | None = None, limit: int = 3) -> list[Hit]:
    """Those that name the rule, then those that read like its built-in article."""
    scope = Scope(facets=(TEAM_ARTICLE,))
    if not Frequencies((), scope)[TEAM_ARTICLE]:
        return []
    own = _key_of(rule_id)
    titles = Translation.objects.filter(article=own).order_by("language").values_list("title", flat=True)
    naming = Query({Token(rule_term(rule_id), Kind.WORD, 0, 1): 1.0}, strictness=0)
    named = rank(naming, scope, besides=own)
    alike = [one for title in titles for one in rank(Query().add(title), scope, besides=own)]
    return _hits(_once_each([*named, *sorted(alike, key=lambda one: -one.score)])[:limit], language or "en")


def _search_log(errors: list[LogError], scope: Scope, language: str, limit: int) -> Results:
    # One fault is often printed for every instance of a resource.
    distinct: dict[frozenset[str], tuple[LogError, Query]] = {}
    for error in sorted(errors, key=lambda error: error.severity != "error")[: MOST_ERRORS * 10]:
        query = queries.for_error(error)
        distinct.setdefault(frozenset(term for term in query.terms if not re.search(r"\b\d", term)), (error, query))
    rankings = [(error, rank(query, scope)) for error, query in list(distinct.values())[:MOST_ERRORS]]
    explained = {error: ranking[0] for error, ranking in rankings if ranking and ranking[0].error.explains}
    # A warning is common and harmless, so only an article that explains it is worth showing.
    worth_showing = [ranking for error, ranking in rankings if error.severity == "error"]
    by_place = [one for place in zip_longest(*worth_showing) for one in place if one]
    # With nothing marked, an article is quoted by its opening, and does not just repeat the error.
    best = _once_each([replace(one, matched={}) for one in explained.values()])
    hits = hits_for(_once_each([*best, *by_place])[: max(limit, len(best))], language)
    matches = [
        ErrorMatch(error, hits.get(explained[error].pk) if error in explained else None)
        for error, _ranking in rankings
        if error in explained or error.severity == "error"
    ]
    return Results(list(hits.values()), matches, errors_left_out=len(distinct) - len(rankings))


def _shelves(viewer: User | None, status: str = "") -> tuple[Shelf, ...]:
    if viewer and viewer.is_editor:
        return _SHELVES[status]
    allowed = (Shelf.PUBLISHED, Shelf.OPEN_QUESTIONS) if viewer else (Shelf.PUBLISHED,)
    return tuple(shelf for shelf in _SHELVES[status] if shelf in allowed)


def _key_of(slug: str | None) -> int | None:
    return Article.objects.filter(slug=slug).values_list("pk", flat=True).first() if slug else None


def _once_each(ranked: list[Ranked]) -> list[Ranked]:
    first: dict[int, Ranked] = {}
    for one in ranked:
        first.setdefault(one.pk, one)
    return list(first.values())


def _hits(ranked: list[Ranked], language: str) -> list[Hit]:
    return list(hits_for(ranked, language).values())


def _language_of(text: str) -> str:
    return "zh" if is_chinese(text[:5000]) else "en"
