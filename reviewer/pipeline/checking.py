"""Running rules on one subject, and settling which of them reports each fault."""

from __future__ import annotations

import logging
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from reviewer.engine.cures import Cure, clash
from reviewer.engine.findings import Finding, Severity, Unchecked
from reviewer.engine.source import Span
from reviewer.engine.text import Text
from reviewer.pipeline.ignores import Ignores, IgnoreUse
from reviewer.pipeline.options import Clock, TimeLimitError
from reviewer.rules.rule import Fault, Rule

logger = logging.getLogger(__name__)

RULE_FAILED = Text(
    "rule {rule} failed here because of a defect in FirstApply ({error}); the other rules ran",
    "规则 {rule} 因 FirstApply 自身的缺陷在此处未能运行（{error}）；其他规则已照常运行",
)


class Found(NamedTuple):
    rule: str
    severity: Severity
    fault: Fault


@dataclass(slots=True)
class Outcome:
    findings: list[Finding] = field(default_factory=list)
    unchecked: list[Unchecked] = field(default_factory=list)
    ignored: list[Finding] = field(default_factory=list)
    used: set[IgnoreUse] = field(default_factory=set)
    """The ignore comments that silenced something."""
    size: int = 0
    """For a root: its declarations, with every copy of a module."""

    @property
    def everything(self) -> list[Finding]:
        return self.findings + self.ignored

    def add(self, found: Found, root: str, ignores: Ignores, calls: Iterable[Span] = ()) -> None:
        """`calls` are the module blocks that lead to the fault; a comment on one of them silences it too."""
        fault = found.fault
        related, links = tuple(dict.fromkeys(fault.related)), tuple(dict.fromkeys(fault.links))
        lines = [(fault.place.file, fault.place.line), *((call.file.path, call.line) for call in calls)]
        uses = {use for file, line in lines for use in ignores.covering(found.rule, file, line)}
        self.used |= uses
        finding = Finding(
            found.rule,
            found.severity,
            fault.place,
            related,
            root=root,
            cure=fault.cure,
            links=links,
            in_module=fault.in_module,
        )
        (self.ignored if uses else self.findings).append(finding)


def run_rules(rules: Iterable[Rule[Any]], subject: object, file: str, clock: Clock, outcome: Outcome) -> list[Found]:
    """A rule that breaks is listed as unchecked under `file`, and doesn't take the others with it."""
    found = []
    for rule in rules:
        try:
            for fault in rule.check(subject):
                found.append(Found(rule.id, fault.severity or rule.severity, fault))
                clock.check()
            clock.check()
        except (TimeLimitError, MemoryError):
            raise
        except Exception as error:
            logger.exception("Rule %s failed", rule.id)
            reason = RULE_FAILED.format(rule=rule.id, error=type(error).__name__)
            outcome.unchecked.append(Unchecked(file, None, reason))
    return found


def settle(found: list[Found]) -> list[Found]:
    """Drop the faults that another rule's fault explains. That one takes the higher severity."""
    by_key: dict[object, list[int]] = {}
    for position, one in enumerate(found):
        if one.fault.key is not None:
            by_key.setdefault(one.fault.key, []).append(position)
    dropped: set[int] = set()
    settled = []
    for one in found:
        losers = [i for key in one.fault.settles for i in by_key.get(key, ()) if found[i].rule != one.rule]
        dropped.update(losers)
        severity = max((one.severity, *(found[i].severity for i in losers)), key=lambda severity: severity.rank)
        notes = [found[i].fault for i in losers if found[i].severity is Severity.INFO]
        settled.append(Found(one.rule, severity, _also_curing(one.fault, notes)))
    return [one for position, one in enumerate(settled) if position not in dropped]


def _also_curing(fault: Fault, notes: list[Fault]) -> Fault:
    """A note that a fault explains would show as soon as that is cured, so its own cure goes with it."""
    for note in notes:
        cure, other = fault.cure, note.cure
        if cure and other and not other.risk and not clash(cure.edits, other.edits):
            fault = replace(fault, cure=Cure(cure.summary.then(other.summary), cure.edits + other.edits, cure.risk))
    return fault
