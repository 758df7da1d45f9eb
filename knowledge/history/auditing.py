"""A revision's entry in the audit log, whose detail is stored like `r3 status → published`."""

from __future__ import annotations

import re
from collections.abc import Iterable

from django.utils.translation import gettext as _

from accounts import audit
from knowledge.models import Action, Revision, Status

DETAIL = re.compile(r"r(?P<number>\d+) (?P<action>\S+)(?: → (?P<status>\S+))?")


def record(revision: Revision, changed: Iterable[str]) -> None:
    """What an upgrade does to the built-in articles is nobody's doing, and would bury the rest."""
    if revision.author is None and revision.action in (Action.CREATED, Action.UPGRADED):
        return
    action = audit.Action.ARTICLE_CREATED if revision.number == 1 else audit.Action.ARTICLE_CHANGED
    status = f" → {revision.state['status']}" if "status" in changed else ""
    detail = f"r{revision.number} {revision.action}{status}"
    audit.record(revision.author, action, revision.article.slug, detail, revision.get_absolute_url())


def in_words(detail: str) -> str:
    if not (codes := DETAIL.fullmatch(detail)):
        return detail
    revision = _("Revision %(number)s") % {"number": codes["number"]}
    status = f" → {audit.label(Status, codes['status'])}" if codes["status"] else ""
    return f"{revision} · {audit.label(Action, codes['action'])}{status}"


WORDINGS = {audit.Action.ARTICLE_CREATED.value: in_words, audit.Action.ARTICLE_CHANGED.value: in_words}
