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
from accounts.models import User
from kbsite.language import page_language
from reviewer import results, services, storage
from reviewer.engine.findings import Report, Severity
from reviewer.models import MarkKind, Review, Status
from reviewer.pages import sheets
from reviewer.pages.filters import Filters
from reviewer.reports import FORMATS
from reviewer.triage import comparing, logs, marks
from reviewer.triage.standing import Standing, standing_of

FINDINGS_PER_PAGE = 50
FEW = 5
"""With up to this many findings, their diffs are unfolded."""
EARLIER_LISTED = 12
LISTED = 500
"""The most files, and the most unchecked places, that the page lists."""


@require_safe
@never_cache
def detail(request: HttpRequest, id: UUID) -> HttpResponse:
    review = get_object_or_404(Review.objects.visible_to(member(request)).select_related("owner", "project"), pk=id)
    if review.status != Status.DONE:
        context = {"review": review, "lacks_worker": services.lacks_worker(review)}
        return render(request, "reviewer/progress.html", context)
    user, report = member(request), storage.load_report(review)
    try:
        against = UUID(request.GET["against"]) if request.GET.get("against") else None
        standing = standing_of(review, report.findings, user, against)
    except (ValueError, Review.DoesNotExist):
        raise Http404 from None
    marks.discount([review], user)
    context = _result(review, report, standing, request.GET) | _triage(review, report, standing, user)
    return render(request, "reviewer/result.html", context)


def _triage(review: Review, report: Report, standing: Standing, user: User) -> dict[str, Any]:
    cures = [f.cure for f in report.findings if f.cure and f.fingerprint not in standing.marked]
    return {
        "standing": standing,
        "comparison": standing.comparison,
        "earlier": comparing.earlier_reviews(review, user).brief()[:EARLIER_LISTED],
        "marked_count": sum(finding.fingerprint in standing.marked for finding in report.findings),
        "fixes": dict(Counter("pending" if not cure.diff else "unsafe" if cure.risk else "safe" for cure in cures)),
        "log": logs.traced_log(review, report.findings, page_language()),
        "owns": review.owner_id == user.pk,
        "manages": review.owner_id == user.pk or user.is_admin,
        "may_mark": marks.may_mark(review, user),
        "mark_kinds": MarkKind.choices,
        "longest_reason": marks.LONGEST_REASON,
    }


def _result(review: Review, report: Report, standing: Standing, query: QueryDict) -> dict[str, Any]:
    paths = sorted(review.files.values_list("path", flat=True))
    path = query.get("file")
    if path is not None and path not in paths:
        raise Http404

    filters = Filters(query, report.findings, standing)
    chosen, filtered = filters.shown, filters.active
    notes = [f for f in report.findings if f.severity is Severity.INFO and f.fingerprint not in standing.marked]
    page = Paginator(chosen, FINDINGS_PER_PAGE).get_page(query.get("page"))
    tops = {path.partition("/")[0] if "/" in path else "" for path in paths}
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
        "filters": filters,
        "query": query.urlencode(),
        "finding_count": len(report.findings),
        "fixes_open": len(chosen) <= FEW or "fix" in filters.chosen,
        "top_folder": tops.pop() if len(tops) == 1 else "",
        "filtered": filtered,
        "paths": paths[:LISTED],
        "unlisted_paths": len(paths[LISTED:]),
        "unchecked": [(item, item.file in paths) for item in report.unchecked[:LISTED]],
        "unchecked_count": len(report.unchecked),
        "unlisted_unchecked": len(report.unchecked[LISTED:]),
        "nearest": results.nearest_articles(review, report, page_language()),
        "formats": FORMATS,
    }
