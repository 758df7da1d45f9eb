from __future__ import annotations

from collections import Counter

from django.conf import settings
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.access import role_required
from accounts.models import Role
from kbsite.version import VERSION
from operations.state import current_state
from reviewer.models import Review, Status, Worker

MOST_LISTED = 25


@require_safe
@role_required(Role.ADMIN)
def status(request: HttpRequest) -> HttpResponse:
    state = current_state()
    reviews = Review.objects.brief().select_related("owner")
    busy = Counter(Review.objects.filter(status=Status.RUNNING).values_list("worker", flat=True))
    alive = set(Worker.objects.alive().values_list("name", flat=True))
    workers = sorted(Worker.objects.all(), key=lambda worker: (worker.name not in alive, worker.name))
    unfinished = reviews.filter(status__in=[Status.QUEUED, Status.RUNNING]).order_by("-status", "created_at")
    context = {
        "state": state,
        "median": state.turnaround(0.5),
        "workers": [(worker, worker.name in alive, busy[worker.name]) for worker in workers],
        "unfinished": unfinished[:MOST_LISTED],
        "unfinished_count": state.reviews[Status.QUEUED] + state.reviews[Status.RUNNING],
        "failed": reviews.filter(status=Status.FAILED)[:MOST_LISTED],
        "version": VERSION,
        "database": connection.display_name,
        "has_redis": bool(settings.REDIS_URL),
    }
    return render(request, "operations/status.html", context)
