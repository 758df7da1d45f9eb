from __future__ import annotations

from django.db import models
from django.db.models.functions import Now

from reviewer.models import Review


class Exchange(models.Model):
    """A message that was taken, so that it is answered once, and the answer that is still owed. It holds no text."""

    key = models.CharField(max_length=64, unique=True, help_text="A digest of the platform, the id and the text.")
    proof = models.CharField(max_length=64, unique=True, help_text="A digest of a single-use signature; else the key.")
    platform = models.CharField(max_length=30)
    received_at = models.DateTimeField(db_default=Now(), db_index=True)

    due_at = models.DateTimeField(null=True, blank=True, db_index=True, help_text="Null once nothing is owed.")
    attempts = models.PositiveSmallIntegerField(default=0)
    target = models.JSONField(default=dict)
    language = models.CharField(max_length=2)
    reply = models.JSONField(default=dict, help_text="Ready to send; empty if the answer comes from the review.")
    review = models.ForeignKey(Review, models.SET_NULL, null=True, blank=True, related_name="+")

    def __str__(self) -> str:
        return f"{self.platform} message {self.pk}"
