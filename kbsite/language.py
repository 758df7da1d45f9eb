"""The product's two languages, and which one a request wants."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from django.utils import translation

if TYPE_CHECKING:  # The settings import this module.
    from django.http import HttpRequest

Language = Literal["en", "zh"]

DJANGO_CODES: dict[Language, str] = {"en": "en", "zh": "zh-hans"}


def parse_language(code: str) -> Language | None:
    """`zh`, `zh-CN` and `zh_Hans` are all Chinese. None for a language that the product doesn't speak."""
    primary = code.lower().replace("_", "-").partition("-")[0]
    return next((language for language in DJANGO_CODES if language == primary), None)


def page_language() -> Language:
    """The language of the interface."""
    return parse_language(translation.get_language() or "") or "en"


def requested_language(request: HttpRequest) -> Language:
    """The language of the content: `?lang=`, or else that of the interface."""
    return parse_language(request.GET.get("lang", "")) or page_language()
