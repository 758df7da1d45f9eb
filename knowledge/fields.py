"""The fields that people write, with their limits, cleaned in one place for pages, the API and imports."""

from __future__ import annotations

import datetime
import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any, TypedDict

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.models import User
from knowledge.history.state import State, Value
from knowledge.languages import Language
from knowledge.models import Status

MAX_TITLE = 300
MAX_BODY = 100_000
MAX_COMMENT = 2_000
MAX_SOURCE = 2_000
MAX_ITEMS = 100
MAX_ITEM_LENGTH = {"tags": 50, "rules": 100, "errors": 2_000, "symptoms": 500, "also_asked": 500}

LABELS = {
    "title": gettext_lazy("Title"),
    "question": gettext_lazy("Question"),
    "answer": gettext_lazy("Answer"),
    "symptoms": gettext_lazy("Symptoms"),
    "also_asked": gettext_lazy("Also asked as"),
    "tags": gettext_lazy("Tags"),
    "rules": gettext_lazy("Rules"),
    "errors": gettext_lazy("Error messages"),
    "source": gettext_lazy("Credit"),
    "status": gettext_lazy("Status"),
    "owner": gettext_lazy("Owner"),
    "verified_on": gettext_lazy("Last verified"),
    "accepted": gettext_lazy("Accepted answer"),
    "merged_into": gettext_lazy("Merged into"),
}

_NOT_TEXT = re.compile("[\0\ud800-\udfff]")


class Fields(TypedDict, total=False):
    title: str
    question: str
    answer: str
    symptoms: Iterable[str]
    also_asked: Iterable[str]
    tags: Iterable[str]
    rules: Iterable[str]
    errors: Iterable[str]
    source: str
    answer_source: str
    status: str
    owner: User | None
    verified_on: datetime.date | None


def clean_fields(fields: Mapping[str, Any]) -> State:
    cleaned: State = {}
    problems = {}
    for name, value in fields.items():
        try:
            cleaned[name] = _clean(name, value)
        except ValidationError as error:
            problems[name] = error
    if problems:
        raise ValidationError(problems)
    return cleaned


def clean_language(language: str) -> str:
    if language not in Language.values:
        raise ValidationError({"language": _("The language must be en or zh.")})
    return language


def clean_text(text: str, limit: int = MAX_BODY) -> str:
    """Keeps the first line's indentation, which Markdown gives a meaning."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").rstrip().lstrip("\n")
    if len(text) > limit:
        message = _("This has %(length)d characters; the limit is %(limit)d.")
        raise ValidationError(message % {"length": len(text), "limit": limit})
    if _NOT_TEXT.search(text):
        raise ValidationError(_("This holds a null character or a broken Unicode character."))
    return text


def clean_line(text: str, limit: int) -> str:
    return clean_text(re.sub(r"\s+", " ", text.strip(), flags=re.ASCII), limit)


def tag_name(text: str) -> str:
    return re.sub(r"[\s,、]+", "-", unicodedata.normalize("NFKC", text).lower().strip())


def _clean(name: str, value: Any) -> Value:
    match name:
        case "title":
            if title := clean_line(value, MAX_TITLE):
                return title
            raise ValidationError(_("An article needs a title."))
        case "question" | "answer":
            return clean_text(value)
        case "source" | "answer_source":
            return clean_text(value, MAX_SOURCE)
        case "status":
            if value in Status.values:
                return str(value)
            raise ValidationError(_("The status must be draft, published or archived."))
        case "owner":
            return value.get_username() if value else ""
        case "verified_on":
            return value.isoformat()[:10] if value else ""
    return _clean_list(name, value)


def _clean_list(name: str, values: Iterable[str]) -> list[str]:
    lines = (clean_line(tag_name(value) if name == "tags" else value, MAX_ITEM_LENGTH[name]) for value in values)
    items = list(dict.fromkeys(filter(None, lines)))
    if len(items) > MAX_ITEMS:
        raise ValidationError(_("At most %(limit)d entries are allowed.") % {"limit": MAX_ITEMS})
    return sorted(items) if name == "tags" else items
