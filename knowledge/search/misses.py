"""Searches that found nothing, which tell editors what to write next."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Callable

from django.db.models import F
from django.utils import timezone

from knowledge.search.find import Results
from knowledge.search.logs import clean_log, split_log
from knowledge.search.models import Miss
from knowledge.search.text.folding import fold

KEPT = 1_000
LONGEST_QUOTE = 10_000

maskers: list[Callable[[str], str]] = []
"""Each turns the secrets that it knows into asterisks. `reviewer` adds its own when it starts."""

_SECRET = re.compile(
    r"""(?i:(?:password|passwd|secret|token|key)"?\ ?[=:]\ ?|bearer\ )\S+|(?<=://)[^\s/@]+(?=@)
    |(?<![A-Za-z0-9_+/=-])(?![a-z0-9]{1,15}(?:_[a-z0-9]{1,15})+(?![A-Za-z0-9_+/=-]))  # aws_s3_bucket_policy is none
     (?=[A-Za-z_+/=-]*\d)[A-Za-z0-9_+/=-]{20,}
    |\*{4,}""",
    re.VERBOSE,
)


def headline(query: str) -> str:
    """The line that says what a search was about. A paste may hold secrets, so the rest is not kept."""
    query = _masked(query)
    if errors := split_log(query):
        line = next((error for error in errors if error.severity == "error"), errors[0]).text.partition("\n")[0]
    else:
        line = clean_log(query[:2000]).strip().partition("\n")[0]
    printable = "".join(character for character in " ".join(line[:2000].split()) if character.isprintable())
    return _SECRET.sub("…", printable)[:300]


def quotable(error: str) -> str:
    """An error as a question to the team may quote it."""
    return _SECRET.sub("…", _masked(error[:LONGEST_QUOTE]))


def record(query: str) -> None:
    if not (text := headline(query)):
        return
    digest, now = hashlib.sha256(fold(text).casefold().encode()).hexdigest(), timezone.now()
    miss, is_new = Miss.objects.get_or_create(digest=digest, defaults={"query": text, "last_at": now})
    if is_new:
        Miss.objects.filter(pk__in=list(Miss.objects.order_by("-last_at").values_list("pk", flat=True)[KEPT:])).delete()
    else:
        Miss.objects.filter(pk=miss.pk).update(times=F("times") + 1, last_at=now)


def record_unanswered(query: str, results: Results) -> None:
    """Each error of a log that has no article, or else the query if it found nothing."""
    for match in results.errors:
        if match.hit is None:
            record(match.error.text)
    if not results.hits and not results.errors:
        record(query)


def _masked(text: str) -> str:
    for mask in maskers:
        text = mask(text)
    return text
