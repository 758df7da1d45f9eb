"""Reads the index. The work that a query causes is bounded, however many articles there are."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from django.db import connection

from knowledge.search.documents import EVERY_ARTICLE, Lines
from knowledge.search.models import Entry, Posting, Shelf, Term
from knowledge.search.vector import FULL_WEIGHT, Vector, term_key

POSTINGS_READ = 12_000
TERMS_READ = 40
CANDIDATES = 60


@dataclass(frozen=True, slots=True)
class Scope:
    """Which articles a search may return."""

    shelves: tuple[Shelf, ...] = (Shelf.PUBLISHED,)
    facets: tuple[str, ...] = ()
    """Terms, such as a tag's, that an article must have."""


@dataclass(frozen=True, slots=True)
class Candidate:
    pk: int
    vector: Vector
    lines: Lines


class Frequencies:
    """In how many of the scope's shelves' articles each of some terms stands."""

    def __init__(self, terms: Iterable[str], scope: Scope) -> None:
        wanted = {*terms, *scope.facets, EVERY_ARTICLE}
        keys = [term_key(term) + shelf for term in wanted for shelf in scope.shelves]
        self.by_key = dict(Term.objects.filter(term__in=keys).values_list("term", "articles"))
        self._counts = {t: sum(self.by_key.get(term_key(t) + shelf, 0) for shelf in scope.shelves) for t in wanted}
        # Among a handful of articles every word is common, which says nothing about the word.
        self._total = max(self._counts[EVERY_ARTICLE], 20)

    def __getitem__(self, term: str) -> int:
        return self._counts[term]

    def idf(self, term: str) -> float:
        """From 1 for a term that one article has, or none, down to nearly 0 for one that all have."""
        return self._rarity(max(self[term], 1)) / self._rarity(1)

    def _rarity(self, count: int) -> float:
        return math.log(1 + (self._total - count + 0.5) / (count + 0.5))


def candidates(values: Mapping[str, float], frequencies: Frequencies, scope: Scope) -> list[Candidate]:
    """The articles most worth scoring in full, given what each term is worth."""
    rows = Entry.objects.filter(pk__in=_leaders(values, frequencies, scope)).values_list("pk", "vector", "lines")
    found = [Candidate(pk, Vector(vector), lines) for pk, vector, lines in rows]
    return [one for one in found if all(one.vector.weight(term_key(facet)) for facet in scope.facets)]


def _leaders(values: Mapping[str, float], frequencies: Frequencies, scope: Scope) -> list[int]:
    if narrow := [facet for facet in scope.facets if frequencies[facet] <= CANDIDATES]:
        members = Posting.objects.filter(term__in=[term_key(narrow[0]) + shelf for shelf in scope.shelves])
        return list(members.values_list("entry", flat=True))
    best = sorted((term for term in values if frequencies[term]), key=lambda term: (-values[term], term))[:TERMS_READ]
    lists = sorted(
        (count, term, shelf)
        for term in best
        for shelf in scope.shelves
        if (count := frequencies.by_key.get(term_key(term) + shelf))
    )
    selects: list[str] = []
    budget = POSTINGS_READ
    for position, (count, term, shelf) in enumerate(lists):
        # A rare term is read whole. The common ones share what is left, each giving its heaviest postings.
        limit = min(count, budget // (len(lists) - position))
        budget -= limit
        selects.append(_heaviest(term, shelf, round(values[term] * 1000), limit, scope.facets))
    if not selects:
        return []
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT entry FROM ({' UNION ALL '.join(selects)}) postings "
            f"GROUP BY entry ORDER BY SUM(score) DESC, entry DESC LIMIT {CANDIDATES}"
        )
        return [pk for (pk,) in cursor.fetchall()]


def _heaviest(term: str, shelf: Shelf, value: int, limit: int, facets: Sequence[str]) -> str:
    """Only integers are written into the statement."""
    table = Posting._meta.db_table
    having = "".join(
        f" AND EXISTS (SELECT 1 FROM {table} f WHERE f.term = {term_key(facet) + shelf:d} "
        f"AND f.weight = {FULL_WEIGHT} AND f.entry = p.entry)"
        for facet in facets
    )
    return (
        f"SELECT * FROM (SELECT entry, CAST(weight AS INTEGER) * {value:d} AS score FROM {table} p "
        f"WHERE term = {term_key(term) + shelf:d}{having} ORDER BY weight DESC, entry DESC LIMIT {limit:d}) heaviest"
    )
