"""A review's page: its progress, and then its findings."""

from __future__ import annotations

from collections import Counter
from typing import Any
from uuid import UUID

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.access import member
from kbsite.language import page_language
from reviewer import services, storage
from reviewer.engine.findings import Severity
from reviewer.models import Review, Status
from reviewer.pages import sheets
from reviewer.reports import FORMATS

FINDINGS_PER_PAGE = 50
LISTED = 500
"""The most files, and the most unchecked places, that the page lists."""


@require_safe
@never_cache
def detail(request: HttpRequest, id: UUID) -> HttpResponse:
    review = get_object_or_404(Review.objects.visible_to(member(request)).select_related("owner"), pk=id)
    if review.status != Status.DONE:
        context = {"review": review, "lacks_worker": services.lacks_worker(review)}
        return render(request, "reviewer/progress.html", context)
    return render(request, "reviewer/result.html", _result(review, request.GET))


def _result(review: Review, query: QueryDict) -> dict[str, Any]:
    report = storage.load_report(review)
    paths = sorted(review.files.values_list("path", flat=True))
    path, rule, severity = query.get("file"), query.get("rule"), query.get("severity")
    if path is not None and path not in paths:
        raise Http404

    # Notes stay folded away until they are asked for, by severity or by rule.
    notes = [finding for finding in report.findings if finding.severity is Severity.INFO]
    chosen = [
        finding
        for finding in report.findings
        if (finding.rule == rule if rule else severity or finding.severity is not Severity.INFO)
        and (not severity or finding.severity == severity)
    ]
    filtered = bool(rule or severity)
    page = Paginator(chosen, FINDINGS_PER_PAGE).get_page(query.get("page"))
    if path is None and len(paths) == 1 and not chosen and not filtered:
        path = paths[0]
    if path is None:
        shown = sheets.excerpts(review, list(page), [] if filtered else notes)
    else:
        line = query.get("line", "")
        shown = sheets.whole_file(review, path, int(line[:9]) if line.isdecimal() else 1, report.findings)

    return {
        "review": review,
        "sheets": shown,
        "page": page if path is None else None,
        "file": query.get("file"),
        "rule": rule,
        "severity": severity,
        "filtered": filtered,
        "rules": Counter(finding.rule for finding in report.findings).most_common(),
        "paths": paths[:LISTED],
        "unlisted_paths": len(paths[LISTED:]),
        "unchecked": [(item, item.file in paths) for item in report.unchecked[:LISTED]],
        "unchecked_count": len(report.unchecked),
        "unlisted_unchecked": len(report.unchecked[LISTED:]),
        "nearest": services.nearest_articles(review, report, page_language()),
        "formats": FORMATS,
    }
