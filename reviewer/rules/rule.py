"""What a rule is, and what it gives back."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from reviewer.engine.cures import Cure
from reviewer.engine.findings import Place, Severity
from reviewer.engine.links import Link
from reviewer.engine.text import Text

Subject = TypeVar("Subject")


@dataclass(frozen=True, slots=True)
class Fault:
    """One thing that a check found. The pipeline settles overlaps and turns it into a finding."""

    place: Place
    related: Sequence[Place] = ()
    severity: Severity | None = None
    """Where it differs from the rule's own."""
    key: Hashable = None
    """Names the underlying fault, so that a more specific rule can take it over."""
    settles: frozenset[Hashable] = frozenset()
    """The keys of other rules' faults that this one explains. They are dropped, and the higher severity stays."""
    cure: Cure | None = None
    links: Sequence[Link] = ()
    """The edges of its picture; `reviewer.rules.faults.pictures` builds them."""
    in_module: bool = False
    """It lies wholly in called modules, so it is kept apart from a fault that a root causes at the same place."""


@dataclass(frozen=True, slots=True)
class Rule(Generic[Subject]):
    """A module `<family>/<rule_id>.py` offers one of these as `RULE`.

    The subject is a Terraform root, or for the `go_provider` family a Go package.
    """

    id: str
    """Also the slug of the rule's article."""
    severity: Severity
    summary: Text
    check: Callable[[Subject], Iterable[Fault]]
    article: str = ""
    """For a team's rule: the URL of its article."""
