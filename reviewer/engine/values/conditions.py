"""Conditions that we cannot decide but can compare, such as the switch in `count = var.create ? 1 : 0`."""

from __future__ import annotations

from typing import NamedTuple


class Term(NamedTuple):
    """`subject == equals`, or `!=` where `holds` is false; both are keys of values, `equals` of a constant.

    A term with `denies` says instead that those terms are not all true.
    """

    subject: int
    equals: int
    holds: bool
    denies: frozenset[Term] = frozenset()


Conditions = frozenset[Term]
"""Terms that are all true."""

ALWAYS: Conditions = frozenset()


def negate(conditions: Conditions) -> Conditions:
    if len(conditions) != 1:
        return frozenset({Term(0, 0, False, conditions)})
    (term,) = conditions
    return term.denies or frozenset({term._replace(holds=not term.holds)})


def exclusive(first: Conditions, second: Conditions) -> bool:
    """Whether the two can certainly not both be true."""
    if not first or not second:
        return False
    both = first | second
    return any(_refuted(term, both) for term in both)


def implies(given: Conditions, wanted: Conditions) -> bool:
    """Whether `wanted` is certainly true whenever `given` is."""
    return all(term in given or _follows(term, given) for term in wanted)


def together(first: Conditions, second: Conditions) -> bool:
    """Whether one of the two brings the other with it. Two unrelated switches may never be on at once."""
    return (implies(first, second) or implies(second, first)) and not exclusive(first, second)


def _refuted(term: Term, given: Conditions) -> bool:
    """Only looks one level into denials, which keeps the work linear in the number of terms."""
    if term.denies:
        return term.denies <= given
    return any(
        other.subject == term.subject
        and not other.denies
        and (other.holds != term.holds if other.equals == term.equals else other.holds and term.holds)
        for other in given
    )


def _follows(term: Term, given: Conditions) -> bool:
    if term.denies:
        return any(_refuted(denied, given) for denied in term.denies)
    return not term.holds and _refuted(term._replace(holds=True), given)
