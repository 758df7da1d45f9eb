"""Orders articles for a query, and drops those that do not fit it."""

from __future__ import annotations

import math
from dataclasses import dataclass

from knowledge.search.atoms import Atoms
from knowledge.search.listed_errors import NEAR_ERROR, NO_FIT, QUOTED, ErrorFit, ListedErrors
from knowledge.search.lookup import Candidate, Frequencies, Scope, candidates
from knowledge.search.query import Query
from knowledge.search.text.glossary import glossary
from knowledge.search.text.tokens import SIZES, Kind
from knowledge.search.vector import FULL_WEIGHT, term_key

SHORTLIST = 25
WORDING_BONUS = 0.5
"""For sharing words with one line (the title, a symptom) and not just with the article as a whole."""
LITERAL_BONUS = 1.4
"""A factor, for having every word of the query."""
ERROR_BONUS = 2.5
"""For listing the pasted error, as a multiple of the best score."""
TAIL = 0.3
"""Hits that score less than this share of the best one are noise."""

# An article fits if it covers most of the query,
GOOD_COVERAGE = 0.75
GOOD_COVERAGE_IN_TRADE = 0.6
# or some of it in so many rare words (score times coverage) that chance is unlikely,
LEAST_COVERAGE = 0.3
TELLING = 1.0
TELLING_IN_TRADE = 0.45
# or if the query quotes an error that it lists.


@dataclass(slots=True)
class Ranked:
    pk: int
    score: float
    matched: dict[str, float]
    """The query's terms that it has, and what each is worth."""
    coverage: float
    literal: bool
    """It has every word of the query, if only in passing."""
    error: ErrorFit = NO_FIT


def rank(query: Query, scope: Scope, besides: int | None = None) -> list[Ranked]:
    frequencies = Frequencies(query.terms, scope)
    atoms = Atoms(query, frequencies)
    literal_terms = {token.term for token in query.tokens if SIZES[token.kind] or token.kind is Kind.CHARACTER_PAIR}
    keys = {term: term_key(term) for term in atoms.values}
    scored: list[tuple[float, Candidate, dict[str, float], bool]] = []
    for candidate in candidates(atoms.values, frequencies, scope):
        weights = {term: w / FULL_WEIGHT for term, key in keys.items() if (w := candidate.vector.weight(key))}
        if weights and candidate.pk != besides:
            literal = bool(literal_terms) and literal_terms <= weights.keys()
            scored.append((atoms.score(weights) * (LITERAL_BONUS if literal else 1), candidate, weights, literal))
    scored.sort(key=lambda row: (-row[0], row[1].pk))
    ranked: list[tuple[Ranked, Candidate]] = []
    # An error's article may score low at first: `Cycle` is one word among many addresses.
    for score, candidate, weights, literal in scored[: None if query.is_error else SHORTLIST]:
        matched = {term: atoms.values[term] for term in weights}
        score += WORDING_BONUS * max((_shared_worth(line, matched) for line in candidate.lines["wordings"]), default=0)
        ranked.append((Ranked(candidate.pk, score, matched, atoms.coverage(weights), literal), candidate))
    _weigh_listed_errors(ranked, query, scope)
    return _fitting(sorted((one for one, _ in ranked), key=lambda one: (-one.score, one.pk)), query)


def _shared_worth(line: str, matched: dict[str, float]) -> float:
    terms = line.split("|")
    shared = [matched[term] for term in terms if term in matched]
    return sum(shared) * math.sqrt(len(shared) / len(terms))


def _weigh_listed_errors(ranked: list[tuple[Ranked, Candidate]], query: Query, scope: Scope) -> None:
    listed = ListedErrors(query, [candidate for _one, candidate in ranked], scope)
    for one, candidate in ranked:
        one.error = listed.match(candidate, one.coverage)
    if strongest := max((one.error.evidence for one, _ in ranked), default=0):
        trust = max(one.error.quoted for one, _ in ranked) ** 2
        unit = ERROR_BONUS * trust * max(one.score for one, _ in ranked) / strongest
        for one, _ in ranked:
            one.score += unit * one.error.evidence


def _fitting(ranked: list[Ranked], query: Query) -> list[Ranked]:
    in_trade = any(
        token.term in glossary().trade or (token.kind is Kind.IDENTIFIER and token.term in one.matched)
        for one in ranked[:1]
        for token in query.tokens
    )

    def fits(one: Ranked, strictness: float) -> bool:
        if one.error.explains or one.error.quoted >= QUOTED:
            return True
        if query.exception and query.exception not in one.matched:
            return in_trade and one.coverage >= GOOD_COVERAGE_IN_TRADE * strictness
        if one.literal:
            return True
        if one.error.other_subject:
            return False
        if query.is_error:
            needed = NEAR_ERROR if in_trade else GOOD_COVERAGE
            return max(one.error.quoted, one.coverage) >= needed * strictness
        telling, good = (TELLING_IN_TRADE, GOOD_COVERAGE_IN_TRADE) if in_trade else (TELLING, GOOD_COVERAGE)
        is_telling = one.score * one.coverage >= telling * strictness
        return one.coverage >= (LEAST_COVERAGE if is_telling else good) * strictness

    if not any(fits(one, query.strictness) for one in ranked[:5] if one.score >= ranked[0].score / 2):
        return [one for one in ranked if one.literal and fits(one, query.strictness)]
    # Once the query is known to be on a topic that the articles cover, its runners-up need less.
    fitting = [one for one in ranked if fits(one, query.strictness * 0.6)]
    return [one for one in fitting if one.literal or one.score >= TAIL * query.strictness * fitting[0].score]
