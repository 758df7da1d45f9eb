"""The review of a whole upload."""

from __future__ import annotations

import gc
import hashlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from reviewer.engine.findings import Finding, Place, Report, Unchecked
from reviewer.engine.graph.expansion import Expander
from reviewer.engine.modules.project import Project, load_project
from reviewer.engine.source import SourceFile
from reviewer.engine.text import Text
from reviewer.engine.upload import Upload
from reviewer.pipeline.catalogue import SYNTAX_ERROR
from reviewer.pipeline.checking import Outcome, as_finding, run_rules, settle
from reviewer.pipeline.ignores import Ignores
from reviewer.pipeline.options import Clock, Options
from reviewer.pipeline.parallel import map_forked
from reviewer.pipeline.roots import review_root
from reviewer.rules import GO_FAMILY, family_rules, terraform_rules

_ROOTS_WORTH_A_FORK = 8
_REPEATED = Text(
    "{name} is declared more than once, which Terraform refuses; only the first was reviewed",
    "{name} 被重复声明，Terraform 不允许这样做；只审查了第一处",
)


_BROKEN_NEIGHBOUR = Text(
    "this file was needed for context and could not be read.", "审查需要参考此文件，但无法读取它。"
)


def review(upload: Upload, options: Options | None = None) -> Report:
    options = options or Options()
    clock = Clock(options.time_limit)
    with _rare_garbage_collection():
        project = load_project(upload, clock.check)
        go_files = [file for file in upload.files.values() if file.path.endswith(".go")]
        ignores = Ignores(project.documents.values(), go_files)
        expander, roots = Expander(project), project.roots()
        terraform_rules()  # Imported once, not in each process.
        processes = options.processes if len(roots) >= _ROOTS_WORTH_A_FORK else 1
        outcomes = map_forked(lambda root: review_root(root, expander, ignores, clock), roots, processes)
    outcomes.append(Outcome(_syntax_errors([*upload.unreadable, *project.syntax_errors]), _repeats(project)))
    if go_files:
        outcomes.append(_review_go(go_files, ignores, clock))

    findings = [f for outcome in outcomes for f in outcome.findings if _is_asked_for(f, upload)]
    notes = dict.fromkeys([*upload.unchecked, *(note for outcome in outcomes for note in outcome.unchecked)])
    unchecked = sorted((n for n in notes if n.file not in upload.context_only), key=lambda n: (n.file, n.line or 0))
    broken = (place for place in (*upload.unreadable, *project.syntax_errors) if place.file in upload.context_only)
    unchecked += [Unchecked(place.file, place.line, _BROKEN_NEIGHBOUR.then(place.message)) for place in broken]
    files = len((upload.files.keys() | {place.file for place in upload.unreadable}) - upload.context_only)
    return Report(files, _fingerprinted(_once_each(findings), upload), unchecked)


def _is_asked_for(finding: Finding, upload: Upload) -> bool:
    """Any part in a loop will do, since a loop has no one place."""
    places = (finding.place, *finding.related) if finding.rule.endswith("-cycle") else (finding.place,)
    return any(place.file not in upload.context_only for place in places)


@contextmanager
def _rare_garbage_collection() -> Iterator[None]:
    """A review makes millions of objects that stay alive, and the collector would walk them again and again."""
    thresholds = gc.get_threshold()
    gc.set_threshold(200_000, 4, 20)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


def _syntax_errors(places: list[Place]) -> list[Finding]:
    return [Finding(SYNTAX_ERROR.id, SYNTAX_ERROR.severity, place) for place in places]


def _repeats(project: Project) -> list[Unchecked]:
    return [
        Unchecked(span.file.path, span.file.position(span.start)[0], _REPEATED.format(name=name))
        for folder in project.folders.values()
        for name, span in folder.repeats
    ]


def _review_go(files: list[SourceFile], ignores: Ignores, clock: Clock) -> Outcome:
    from reviewer.engine.go import load_packages  # Slow to import, and seldom needed.

    packages, errors = load_packages(files)
    outcome = Outcome(_syntax_errors(errors))
    for package in packages:
        found = settle(run_rules(family_rules(GO_FAMILY), package, files[0].path, clock, outcome))
        outcome.findings += [as_finding(one, "") for one in found if not ignores.cover(one.rule, one.fault.place)]
        outcome.unchecked += package.unchecked
    return outcome


def _once_each(findings: list[Finding]) -> list[Finding]:
    """A place is reported once for a rule, however many instances, calls and roots show the fault."""
    worst: dict[tuple[str, int, int, str], Finding] = {}
    for finding in findings:
        key = (finding.place.file, finding.place.line, finding.place.column, finding.rule)
        if key not in worst or finding.severity.rank > worst[key].severity.rank:
            worst[key] = finding
    return [worst[key] for key in sorted(worst)]


def _fingerprinted(findings: list[Finding], upload: Upload) -> list[Finding]:
    """From the rule, the file, the block and the marked text; equal ones are numbered in order."""
    seen: Counter[str] = Counter()
    result = []
    for finding in findings:
        place, marked = finding.place, ""
        if file := upload.files.get(place.file):
            end = place.end_column - 1 if place.end_line == place.line else None
            marked = "".join(file.line(place.line)[place.column - 1 : end].split())
        # Which call showed the fault first is no part of it.
        words = place.address.split(".")
        while len(words) > 2 and words[0] == "module":
            del words[:2]
        identity = "\0".join((finding.rule, place.file, ".".join(words), marked))
        seen[identity] += 1
        digest = hashlib.sha256(f"{identity}\0{seen[identity]}".encode(errors="replace")).hexdigest()
        result.append(replace(finding, fingerprint=digest[:32]))
    return result
