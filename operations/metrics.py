"""`/metrics`, for Prometheus. All are gauges over the whole installation: reviews get deleted, so counts can fall."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from django.conf import settings
from django.db import Error
from django.db.models import Count
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.crypto import constant_time_compare
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector
from rest_framework.exceptions import APIException
from rest_framework.request import Request

from accounts.authentication import BearerAuthentication
from kbsite.middleware import Handler
from kbsite.version import VERSION
from knowledge.models import Article, Status
from operations.state import current_state


class Gauges(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        state = current_state()
        articles = dict(Article.objects.order_by().values_list("status").annotate(Count("status")))
        yield _labelled("build_info", "The release that answered.", "version", {VERSION: 1})
        yield _labelled("reviews", "Stored reviews.", "status", state.reviews)
        yield _labelled(
            "recent_reviews", "Reviews that ended in the last 5 minutes.", "status", state.recently_finished
        )
        yield _labelled(
            "recent_turnaround_seconds",
            "From submission to the end, for those reviews.",
            "percentile",
            {str(percent): state.turnaround(percent / 100) for percent in (50, 95, 100)},
        )
        yield GaugeMetricFamily(
            "firstapply_longest_wait_seconds", "Age of the oldest queued review.", state.longest_wait
        )
        yield GaugeMetricFamily("firstapply_workers", "Workers with a recent heartbeat.", state.workers)
        yield GaugeMetricFamily("firstapply_worker_processes", "Reviews that they can run at once.", state.processes)
        yield _labelled("articles", "Articles.", "status", dict.fromkeys(Status.values, 0) | articles)


def _labelled(name: str, meaning: str, label: str, values: Mapping[str, float]) -> GaugeMetricFamily:
    gauge = GaugeMetricFamily(f"firstapply_{name}", meaning, labels=[label])
    for key, value in values.items():
        gauge.add_metric([key], value)
    return gauge


def answer_scrapes(get_response: Handler) -> Handler:
    """A middleware, not a view: Prometheus scrapes by IP address, which the host check would refuse."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path.rstrip("/") != "/metrics":
            return get_response(request)
        try:
            if not _may_scrape(request):
                detail = "Send FIRSTAPPLY_METRICS_TOKEN, or an admin's API token, as a Bearer token."
                return JsonResponse({"detail": detail}, status=401, headers={"WWW-Authenticate": "Bearer"})
            return HttpResponse(generate_latest(Gauges()), CONTENT_TYPE_PLAIN_0_0_4)
        except Error:
            return JsonResponse({"detail": "The database is out of reach or not migrated."}, status=503)

    return middleware


def _may_scrape(request: HttpRequest) -> bool:
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    if settings.METRICS_TOKEN and scheme.lower() == "bearer" and constant_time_compare(secret, settings.METRICS_TOKEN):
        return True
    try:
        found = BearerAuthentication().authenticate(Request(request))
    except APIException:
        return False
    return found is not None and found[0].is_admin
