"""Tells people what happened to their questions and answers: in the app, and by e-mail where SMTP is set."""

from __future__ import annotations

from collections.abc import Iterable

from django.conf import settings
from django.db import transaction

from accounts.models import User
from knowledge.models import Article, Notification, Status
from knowledge.tasks import email_notification


def notify(
    kind: str, article: Article, actor: User | None, *, anchor: str = "", also: Iterable[int | None] = ()
) -> None:
    """Reaches the asker, the owner, those whose questions were merged into this one, and `also`."""
    askers = article.duplicates.values_list("author", flat=True)
    send(kind, article, actor, [article.author_id, article.owner_id, *askers, *also], anchor)


def send(kind: str, article: Article, actor: User | None, user_ids: Iterable[int | None], anchor: str = "") -> None:
    if actor is None:
        return  # Imports and upgrades are nobody's news.
    is_open = article.status == Status.PUBLISHED or article.asked or kind == Notification.Kind.PUBLISHED
    for user in User.objects.filter(pk__in=filter(None, user_ids), is_active=True).exclude(pk=actor.pk):
        if is_open or user.is_editor or user.pk == article.author_id:
            notification = Notification.objects.create(
                user=user, actor=actor, kind=kind, article=article, anchor=anchor
            )
            if settings.EMAIL_ENABLED and user.email:
                _email_after_commit(notification.pk)


def _email_after_commit(notification_id: int) -> None:
    # robust: with the broker down the answer is still saved, and the notice still shows in the app.
    transaction.on_commit(lambda: email_notification.delay(notification_id), robust=True)
