"""Review a folder of public checkouts, and see what a change does to their findings.

    python -m benchmarks.corpus review FOLDER_OF_CHECKOUTS RUN [NAME ...]
    python -m benchmarks.corpus rates RUN
    python -m benchmarks.corpus diff RUN_BEFORE RUN_AFTER
    python -m benchmarks.corpus sample RUN [--size 100] [--seed 1]

A run is a folder with one JSON report for each checkout. Reviewing some checkouts again replaces only theirs.
"""

from __future__ import annotations

import argparse
import json
import os
import random
import subprocess
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.commands import REVIEW

SEVERITIES = ("error", "warning", "info")
Run = dict[str, dict[str, Any]]
"""Reports by the name of the checkout. Each also has `lines`."""


class Finding(NamedTuple):
    checkout: str
    file: str
    line: int
    rule: str
    severity: str
    fingerprint: str
    message: str

    def __str__(self) -> str:
        return f"{self.checkout}/{self.file}:{self.line}: {self.severity} {self.rule}: {self.message}"


def lines_in(checkout: Path) -> int:
    files = (path for path in checkout.rglob("*.tf") if path.is_file() and ".terraform" not in path.parts)
    return sum(path.read_bytes().count(b"\n") for path in files)


def review(checkouts: Path, run: Path, names: list[str]) -> None:
    run.mkdir(parents=True, exist_ok=True)
    variables = {"FIRSTAPPLY_MAX_SECONDS": "900", **os.environ}
    for checkout in [checkouts / name for name in names] or sorted(filter(Path.is_dir, checkouts.iterdir())):
        if not checkout.is_dir():
            raise SystemExit(f"{checkout} is not a folder")
        command = (*REVIEW, "--fail-on", "never")
        done = subprocess.run(command, cwd=checkout, env=variables, capture_output=True, encoding="utf-8", check=False)
        if done.returncode:
            raise SystemExit(f"{checkout} could not be reviewed: {done.stderr.strip()}")
        report = {**json.loads(done.stdout), "lines": lines_in(checkout)}
        (run / f"{checkout.name}.json").write_text(json.dumps(report), encoding="utf-8")
        print(checkout.name, report["summary"], flush=True)


def load(run: Path) -> Run:
    reports = {path.stem: json.loads(path.read_text(encoding="utf-8")) for path in sorted(run.glob("*.json"))}
    if not reports:
        raise SystemExit(f"{run} holds no reports")
    return reports


def findings_in(run: Run) -> Iterator[Finding]:
    for name, report in run.items():
        for found in report["findings"]:
            yield Finding(name, *(found[field] for field in Finding._fields[1:]))


def rates(run: Run) -> Iterator[str]:
    """A Markdown table, then every rule that broke."""
    yield "| Checkout | Lines | Errors | Warnings | Info | Warnings per 10,000 lines |"
    yield "|---|---|---|---|---|---|"
    for label, part in [*((name, {name: report}) for name, report in run.items()), ("All", run)]:
        lines = sum(report["lines"] for report in part.values())
        counts = Counter(finding.severity for finding in findings_in(part))
        cells = " | ".join(str(counts[severity]) for severity in SEVERITIES)
        yield f"| {label} | {lines:,} | {cells} | {10_000 * counts['warning'] / max(lines, 1):.1f} |"
    for name, report in run.items():
        broken = (note for note in report["unchecked"] if "defect" in note["reason"])
        yield from (f"{name}/{note['file']}: {note['reason']}" for note in broken)


def differences(before: Run, after: Run) -> Iterator[str]:
    """For the checkouts in both runs. A finding whose severity changes is removed and added."""
    shared = sorted(before.keys() & after.keys())
    old, new = (
        {(f.checkout, f.fingerprint, f.severity): f for f in findings_in({name: run[name] for name in shared})}
        for run in (before, after)
    )
    removed, added = (sorted(one[key] for key in one.keys() - other.keys()) for one, other in ((old, new), (new, old)))
    yield from (f"- {finding}" for finding in removed)
    yield from (f"+ {finding}" for finding in added)
    yield f"{len(removed)} removed and {len(added)} added, in {len(shared)} checkouts"


def sample(run: Run, size: int, seed: int) -> list[Finding]:
    """Of the errors and warnings."""
    serious = sorted(finding for finding in findings_in(run) if finding.severity != "info")
    return sorted(random.Random(seed).sample(serious, min(size, len(serious))))


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    reviewing, rating, comparing, sampling = map(commands.add_parser, ("review", "rates", "diff", "sample"))
    reviewing.add_argument("checkouts", type=Path)
    comparing.add_argument("before", type=Path)
    for command in (reviewing, rating, comparing, sampling):
        command.add_argument("run", type=Path)
    reviewing.add_argument("names", nargs="*")
    sampling.add_argument("--size", type=int, default=100)
    sampling.add_argument("--seed", type=int, default=1)
    args = parser.parse_args(argv)
    if args.command == "review":
        review(args.checkouts, args.run, args.names)
    elif args.command == "rates":
        print(*rates(load(args.run)), sep="\n")
    elif args.command == "diff":
        print(*differences(load(args.before), load(args.run)), sep="\n")
    else:
        print(*sample(load(args.run), args.size, args.seed), sep="\n")


if __name__ == "__main__":
    main()
