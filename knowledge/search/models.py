"""The index, which can always be rebuilt from the articles, and the searches that found nothing."""

from __future__ import annotations

from django.db import models


class Shelf(models.IntegerChoices):
    """Each shelf has its own postings, counts and vocabulary, so drafts cannot show even in a spelling correction."""

    PUBLISHED = 0
    OPEN_QUESTIONS = 1
    DRAFTS = 2
    ARCHIVED = 3


class IndexState(models.Model):
    """One row. Every writer locks it first, so that counts stay exact and writers cannot deadlock."""

    version = models.CharField(max_length=64)

    def __str__(self) -> str:
        return self.version


class Entry(models.Model):
    """An article, in all its languages, as search sees it."""

    article = models.OneToOneField("knowledge.Article", models.CASCADE, primary_key=True, related_name="+")
    shelf = models.SmallIntegerField(choices=Shelf)
    vector = models.BinaryField(help_text="The weight of every term: see Vector.")
    lines = models.JSONField(help_text="The terms of each title, error, symptom and also-asked line.")
    words = models.TextField(help_text="Its share of the vocabulary.")
    display = models.JSONField(help_text="Titles, passages for snippets, tags and rules.")

    def __str__(self) -> str:
        return f"entry {self.pk}"


class Posting(models.Model):
    """Keyed so that the articles in which a term weighs most are read first, from the key alone."""

    pk = models.CompositePrimaryKey("term", "weight", "entry")
    term = models.BigIntegerField()
    weight = models.SmallIntegerField()
    entry = models.BigIntegerField()

    def __str__(self) -> str:
        return f"{self.term} in {self.entry}"


class Term(models.Model):
    term = models.BigIntegerField(primary_key=True)
    articles = models.IntegerField()

    def __str__(self) -> str:
        return str(self.term)


class Word(models.Model):
    """An English word as written, for completing and correcting queries."""

    pk = models.CompositePrimaryKey("shelf", "text")
    shelf = models.SmallIntegerField(choices=Shelf)
    text = models.CharField(max_length=30)
    articles = models.IntegerField()

    def __str__(self) -> str:
        return self.text


class Miss(models.Model):
    """A search that found nothing. Who searched is not kept."""

    digest = models.CharField(max_length=64, unique=True)
    query = models.CharField(max_length=300)
    times = models.PositiveIntegerField(default=1)
    last_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.query
