"""`/healthz`: 200 once the server can take reviews, which needs only the database."""

from __future__ import annotations

from django.db import Error
from django.http import HttpRequest, HttpResponse, JsonResponse

from kbsite.middleware import Handler
from reviewer.models import Worker


def answer_probes(get_response: Handler) -> Handler:
    """A middleware, not a view: load balancers probe by IP address, which the host check would refuse."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path.rstrip("/") != "/healthz":
            return get_response(request)
        try:
            return JsonResponse({"status": "ok", "workers": Worker.objects.alive().count()})
        except Error:
            detail = "The database is out of reach or not migrated."
            return JsonResponse({"status": "unavailable", "detail": detail}, status=503)

    return middleware
