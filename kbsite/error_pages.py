"""Errors raised outside any API view: a page for a browser, and JSON with a `detail` under /api/."""

from __future__ import annotations

import logging
import sys

from django.conf import settings
from django.core.exceptions import DisallowedHost, RequestDataTooBig, TooManyFilesSent
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from kbsite.disk import is_disk_full

logger = logging.getLogger(__name__)


def is_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")


def error_response(request: HttpRequest, status: int, detail: str) -> HttpResponse:
    if is_api(request):
        return JsonResponse({"detail": detail}, status=status)
    return render(request, "error.html", {"status": status, "detail": detail}, status=status)


def exceeded_limit(exception: Exception) -> str | None:
    """Names the limit, if Django refused a request for its size."""
    if isinstance(exception, RequestDataTooBig):
        megabytes = settings.DATA_UPLOAD_MAX_MEMORY_SIZE / 2**20
        return _("The request is over the limit of %(limit)s MB (FIRSTAPPLY_MAX_REQUEST_MB).") % {
            "limit": f"{megabytes:g}"
        }
    if isinstance(exception, TooManyFilesSent):
        count = settings.DATA_UPLOAD_MAX_NUMBER_FILES
        return _("The request is over the limit of %(limit)d files (FIRSTAPPLY_MAX_ARCHIVE_ENTRIES).") % {
            "limit": count
        }
    return None


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if limit := exceeded_limit(exception):
        return error_response(request, 413, limit)
    if isinstance(exception, DisallowedHost):
        logger.warning(
            "Refused the host name %.200r, which is not that of FIRSTAPPLY_URL.", request.headers.get("Host")
        )
        detail = _("This server doesn't answer to that host name. Set FIRSTAPPLY_URL to the address that people use.")
        return error_response(request, 400, detail)
    return error_response(request, 400, _("The request could not be read."))


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_response(request, 403, str(exception) or _("Your role doesn't allow this."))


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return error_response(request, 403, _("The form has expired. Go back, reload the page and try again."))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_response(request, 404, _("There is nothing at this address, or it is private to someone else."))


def server_error(request: HttpRequest) -> HttpResponse:
    status, detail = 500, _("The server could not answer. Its log has the details.")
    if is_disk_full(error := sys.exception()):
        status, detail = 503, _("The server's disk is full.")
    elif isinstance(error, OperationalError | InterfaceError):
        status, detail = 503, _("The database is out of reach, busy or not migrated.")
    if is_api(request):
        return error_response(request, status, detail)
    # Rendered without the request, whose user comes from a database that may be the cause.
    return render(None, "error.html", {"status": status, "detail": detail}, status=status)
