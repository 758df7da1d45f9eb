"""Every API error is JSON with a `detail` that names the cause."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers, status
from rest_framework.exceptions import NotAuthenticated, ValidationError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from kbsite.error_pages import exceeded_limit


class ErrorSerializer(serializers.Serializer[Any]):
    detail = serializers.CharField()

    def get_fields(self) -> dict[str, serializers.Field[Any, Any, Any, Any]]:
        # Declared here because a class attribute would hide Serializer.errors.
        errors = serializers.DictField(required=False, help_text="The same complaints, by field.")
        return {**super().get_fields(), "errors": errors}


def handle_exception(exception: Exception, context: dict[str, Any]) -> Response | None:
    if limit := exceeded_limit(exception):
        return Response({"detail": limit}, status.HTTP_413_REQUEST_ENTITY_TOO_LARGE)
    response = exception_handler(exception, context)
    if response is not None and isinstance(exception, NotAuthenticated):
        hint = _("Send an API token in the header “Authorization: Bearer TOKEN”.")
        response.data = {"detail": f"{exception.detail} {hint}"}
    if response is not None and isinstance(exception, ValidationError):
        response.data = {"detail": " ".join(_complaints(exception.detail))}
        if isinstance(exception.detail, dict):
            response.data["errors"] = exception.detail
    return response


def _complaints(detail: object, field: str = "") -> Iterator[str]:
    """Flattens nested errors to sentences such as `files.0.path: This field is required.`"""
    if isinstance(detail, dict):
        for name, inner in detail.items():
            unnamed = name in ("non_field_errors", "detail")
            yield from _complaints(inner, field if unnamed else f"{field}.{name}".lstrip("."))
    elif isinstance(detail, list):
        for index, inner in enumerate(detail):
            yield from _complaints({index: inner} if isinstance(inner, dict) else inner, field)
    else:
        yield f"{field}: {detail}" if field else str(detail)
