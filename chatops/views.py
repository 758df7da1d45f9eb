from __future__ import annotations

import logging
import time

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.csrf import csrf_exempt

from chatops import platforms, receiving
from chatops.platform import Message, NotAuthenticError, Request

logger = logging.getLogger(__name__)

LARGEST_BODY = 2**20
"""Bytes. No platform lets a person send a message that comes near it."""


@csrf_exempt
@login_not_required
def receive(request: HttpRequest, name: str) -> HttpResponse:
    arrived = time.monotonic()
    platform = platforms.all_platforms().get(name)
    if platform is None:
        return _refusal(404, f"The chat platforms are {', '.join(platforms.all_platforms())}.")
    if not platform.is_set_up:
        return _refusal(404, f"This route needs {' and '.join(map(platform.variable, platform.required))}.")
    if request.method not in platform.methods:
        return _refusal(405, f"Use {' or '.join(platform.methods)}.", Allow=", ".join(platform.methods))
    body = request.read(LARGEST_BODY + 1)
    if len(body) > LARGEST_BODY:
        return _refusal(413, "A chat request may be at most 1 MB.")
    query = {field: request.GET.get(field, "") for field in request.GET}
    try:
        received = platform.receive(Request(request.headers, body, query))
        reply = receiving.respond(platform, received, arrived) if isinstance(received, Message) else received
    except NotAuthenticError as error:
        logger.warning("A request to the %s route was refused: %s", name, error)
        return _refusal(403, "The request's signature or token is missing, wrong or stale.")
    if reply and isinstance(reply, dict):
        return JsonResponse(reply, json_dumps_params={"ensure_ascii": False})
    return HttpResponse(reply or "", content_type="text/plain")


def _refusal(status: int, detail: str, **headers: str) -> HttpResponse:
    return JsonResponse({"detail": detail}, status=status, headers=headers)
