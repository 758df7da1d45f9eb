"""Deletes reviews that are older than FIRSTAPPLY_RETENTION_DAYS."""

from __future__ import annotations

from datetime import timedelta

from django.conf import settings
from django.db.models.functions import Now

from reviewer.models import Review

BATCH = 20
"""It runs in a worker's heartbeat, which must not be held up."""


def delete_expired() -> None:
    if settings.RETENTION_DAYS is None:
        return
    expired = Review.objects.filter(created_at__lt=Now() - timedelta(days=settings.RETENTION_DAYS))
    if batch := list(expired.values_list("pk", flat=True)[:BATCH]):
        Review.objects.filter(pk__in=batch).brief().delete()
