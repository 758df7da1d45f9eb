from __future__ import annotations

import logging
import time

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.csrf import csrf_exempt

from chatops import platforms, receiving
from chatops.platform import Message, NotAuthenticError

logger = logging.getLogger(__name__)

LARGEST_BODY = 2**20
"""Bytes. No platform lets a person send a message that comes near it."""


@csrf_exempt
@login_not_required
def receive(request: HttpRequest, name: str) -> HttpResponse:
    arrived = time.monotonic()
    platform = platforms.configured(name)
    if platform is None:
        return _refusal(404, "No such chat platform is set up.")
    if request.method != "POST":
        return _refusal(405, "Only POST is allowed.", Allow="POST")
    body = request.read(LARGEST_BODY + 1)
    if len(body) > LARGEST_BODY:
        return _refusal(413, "A chat request may be at most 1 MB.")
    try:
        received = platform.receive(request.headers, body)
        reply = receiving.respond(platform, received, arrived) if isinstance(received, Message) else received
    except NotAuthenticError as error:
        logger.warning("A request to the %s route was refused: %s", name, error)
        return _refusal(403, "The request's signature or token is missing, wrong or stale.")
    return (
        JsonResponse(reply, json_dumps_params={"ensure_ascii": False})
        if reply
        else HttpResponse(content_type="text/plain")
    )


def _refusal(status: int, detail: str, **headers: str) -> HttpResponse:
    return JsonResponse({"detail": detail}, status=status, headers=headers)
