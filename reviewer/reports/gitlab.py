"""GitLab's Code Quality report."""

from __future__ import annotations

from collections import Counter

from reviewer.reports import json_report
from reviewer.reports.context import Context, ReportData

_SEVERITIES = {"error": "critical", "warning": "minor", "info": "info"}


def render(data: ReportData, context: Context) -> str:
    seen: Counter[str] = Counter()
    issues = []
    for finding in data["findings"]:
        # GitLab shows only one of the issues that share a fingerprint.
        fingerprint = finding["fingerprint"]
        seen[fingerprint] += 1
        url = finding["article"] and finding["article"]["url"]
        issues.append(
            {
                "description": f"{finding['message']} {url}" if url else finding["message"],
                "check_name": finding["rule"],
                "fingerprint": fingerprint if seen[fingerprint] == 1 else f"{fingerprint}-{seen[fingerprint]}",
                "severity": _SEVERITIES[finding["severity"]],
                "location": {"path": finding["file"], "lines": {"begin": finding["line"], "end": finding["end_line"]}},
            }
        )
    return json_report.render(issues, context)
