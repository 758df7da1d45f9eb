"""Scores articles against a query, and decides whether they fit it at all."""

from __future__ import annotations

import math
from bisect import bisect_left
from dataclasses import dataclass, field
from typing import NamedTuple

from knowledge.search.lookup import Candidate, Frequencies, Scope, candidates
from knowledge.search.query import Query
from knowledge.search.text.tokens import Kind
from knowledge.search.vector import FULL_WEIGHT, term_key

WORTH = {
    Kind.WORD: 1.0,
    Kind.IDENTIFIER: 1.2,
    Kind.WORD_PAIR: 0.8,
    Kind.CHARACTER: 0.35,
    Kind.CHARACTER_PAIR: 0.9,
    Kind.CONCEPT: 1.1,
}
OVERLAP = 0.35
LINE_BONUS = 0.5
ERROR_BONUS = 1.0
SHORTLIST = 25
COVERAGE = 0.35
MOST_ATOMS = 120


class Ranked(NamedTuple):
    pk: int
    score: float
    coverage: float
    quoted: float
    matched: dict[str, float]


class _Reading(NamedTuple):
    """One term that an atom is part of, and what the atom earns if an article has it at full weight."""

    term: str
    kind: Kind
    value: float


@dataclass(slots=True)
class _Atom:
    """A word or a Chinese character of the query.

    It earns what its best reading does, and only a little from the others. So an English note that a Chinese query
    reaches through the glossary alone can compete with articles that also match it character by character.
    """

    size: float
    readings: list[_Reading] = field(default_factory=list)
    importance: float = 0.0

    def score(self, weights: dict[str, float]) -> float:
        earned = [value * weights[term] for term, _kind, value in self.readings if term in weights]
        return max(earned) * (1 - OVERLAP) + sum(earned) * OVERLAP if earned else 0.0


def rank(query: Query, scope: Scope, besides: int | None = None) -> list[Ranked]:
    frequencies = Frequencies(query.terms, scope)
    atoms = _atoms(query, frequencies)
    values: dict[str, float] = {}
    for atom in atoms:
        for term, _kind, value in atom.readings:
            values[term] = values.get(term, 0.0) + value
    keys = {term: term_key(term) for term in values}
    scored = []
    for candidate in candidates(values, frequencies, scope):
        weights = {term: w / FULL_WEIGHT for term, key in keys.items() if (w := candidate.vector.weight(key))}
        if weights and candidate.pk != besides:
            scored.append((sum(atom.score(weights) for atom in atoms), candidate.pk, candidate, weights))
    scored.sort(key=lambda row: (-row[0], row[1]))
    ranked = [
        _judge(candidate, score, weights, atoms, values, query) for score, _, candidate, weights in scored[:SHORTLIST]
    ]
    ranked = [one for one in ranked if one.coverage >= COVERAGE * query.strictness]
    return sorted(ranked, key=lambda one: (-one.score, one.pk))


def _atoms(query: Query, frequencies: Frequencies) -> list[_Atom]:
    singles = {token.start: token for token in reversed(query.tokens) if token.kind.size}
    by_start = {start: _Atom(token.kind.size) for start, token in singles.items()}
    starts = sorted(by_start)
    seen: set[str] = set()
    for token, emphasis in sorted(query.tokens.items(), key=lambda item: (-item[1], item[0].start)):
        covered = [by_start[s] for s in starts[bisect_left(starts, token.start) : bisect_left(starts, token.end)]]
        if token.term in seen:
            continue
        seen.add(token.term)
        if not covered:  # A phrase made of stop words, such as `for_each`.
            covered = [by_start.setdefault(token.start, _Atom(1.0))]
        idf = frequencies.idf(token.term)
        size = sum(atom.size for atom in covered)
        for atom in covered:
            if frequencies[token.term]:
                value = emphasis * WORTH[token.kind] * idf * atom.size / math.sqrt(size)
                atom.readings.append(_Reading(token.term, token.kind, value))
            if token.kind.size:
                atom.importance = (
                    max(atom.importance, emphasis * atom.size * idf) if not atom.importance else atom.importance
                )
    atoms = sorted(by_start.values(), key=lambda atom: -max((r.value for r in atom.readings), default=1.0))
    return atoms[:MOST_ATOMS]


def _judge(
    candidate: Candidate,
    score: float,
    weights: dict[str, float],
    atoms: list[_Atom],
    values: dict[str, float],
    query: Query,
) -> Ranked:
    best = quoted = 0.0
    for kind, lines in (("errors", candidate.lines["errors"]), ("wordings", candidate.lines["wordings"])):
        for line in lines:
            terms = line.split("|")
            shared = [term for term in terms if term in weights]
            share = len(shared) / len(terms)
            worth = sum(values[term] for term in shared) * math.sqrt(share)
            if kind == "errors" and query.is_error:
                quoted = max(quoted, share)
                best = max(best, ERROR_BONUS * worth)
            else:
                best = max(best, LINE_BONUS * worth)
    total = sum(atom.importance for atom in atoms) or 1
    covered = sum(
        atom.importance
        * max(
            (
                (0.3 if kind is Kind.CHARACTER else 1) * min(1, 0.4 + 1.5 * weights[term])
                for term, kind, _ in atom.readings
                if term in weights
            ),
            default=0,
        )
        for atom in atoms
    )
    return Ranked(candidate.pk, score + best, covered / total, quoted, {term: values[term] for term in weights})
