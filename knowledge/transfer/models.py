from __future__ import annotations

from django.conf import settings
from django.db import models


class ImportedFile(models.Model):
    """Which file became which article, and what it said then: the base for merging a later import."""

    article = models.ForeignKey("knowledge.Article", models.CASCADE, related_name="+")
    language = models.CharField(max_length=2)
    path = models.TextField()
    title = models.CharField(max_length=300)
    values = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["article", "language"], name="one_file_per_language")]

    def __str__(self) -> str:
        return self.path


class PendingImport(models.Model):
    """Uploaded files, kept between the preview and the import. In the database, which all web servers share."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    files = models.JSONField()
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"import {self.pk}"
