"""The JSON report: the public form of a review, and the source of every other format."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Callable
from functools import cache

from reviewer.engine.cures import Cure
from reviewer.engine.findings import Finding, Place, Report, Severity
from reviewer.reports.context import Context, ReportData
from reviewer.reports.graph import graph_data


def report_data(report: Report, language: str, article_for: Callable[[str], ReportData | None]) -> ReportData:
    """`article_for` gives a rule's `{"slug", "title", "url"}`, and is asked once for each rule."""
    article_for = cache(article_for)
    counts = Counter(finding.severity for finding in report.findings)
    findings = sorted(report.findings, key=lambda f: (f.place.file, f.place.line, f.place.column, f.rule))
    return {
        "status": "done",
        "summary": {"files": report.files, **{severity.value: counts[severity] for severity in Severity}},
        "findings": [_finding(finding, language, article_for(finding.rule)) for finding in findings],
        "unchecked": [
            {"file": item.file, "line": item.line, "reason": item.reason.get(language)} for item in report.unchecked
        ],
    }


def render(data: object, context: Context) -> str:
    return json.dumps(data, ensure_ascii=False, indent=2) + "\n"


def _finding(finding: Finding, language: str, article: ReportData | None) -> ReportData:
    return {
        "rule": finding.rule,
        "severity": finding.severity.value,
        **place_data(finding.place, language),
        "related": [place_data(place, language) for place in finding.related],
        "graph": graph_data(finding.links),
        "article": article,
        "fix": _fix(finding.cure, language) if finding.cure and finding.cure.diff else None,
        "fix_pending": bool(finding.cure and not finding.cure.diff),
        "fingerprint": finding.fingerprint,
        "roots": sorted(root or "." for root in finding.roots),
    }


def _fix(cure: Cure, language: str) -> ReportData:
    risk = cure.risk.get(language) if cure.risk else None
    return {"summary": cure.summary.get(language), "safe": risk is None, "risk": risk, "diff": cure.diff}


def place_data(place: Place, language: str) -> ReportData:
    return {
        "message": place.message.get(language),
        "file": place.file,
        "line": place.line,
        "column": place.column,
        "end_line": place.end_line,
        "end_column": place.end_column,
        "address": place.address,
    }
