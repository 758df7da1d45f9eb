from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext as _

from knowledge.models.articles import Answer, Article


class Comment(models.Model):
    """A short remark under an answer, or under the question where `answer` is null."""

    article = models.ForeignKey(Article, models.CASCADE, related_name="comments")
    answer = models.ForeignKey(Answer, models.CASCADE, null=True, related_name="comments")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    body = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"comment {self.pk}"

    def get_absolute_url(self) -> str:
        return f"{self.article.get_absolute_url()}#comment-{self.pk}"


class Vote(models.Model):
    """A member's "this helped"."""

    answer = models.ForeignKey(Answer, models.CASCADE, related_name="votes")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["answer", "user"], name="one_vote_per_member")]

    def __str__(self) -> str:
        return f"vote {self.pk}"


class Notification(models.Model):
    class Kind(models.TextChoices):
        ANSWERED = "answered"
        COMMENTED = "commented"
        ACCEPTED = "accepted"
        PUBLISHED = "published"
        MERGED = "merged"

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="notifications")
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind)
    article = models.ForeignKey(Article, models.CASCADE, related_name="+")
    anchor = models.CharField(max_length=40, blank=True)
    unread = models.BooleanField(default=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]
        indexes = [models.Index(fields=["user", "unread"])]

    def __str__(self) -> str:
        return f"notification {self.pk}"

    def get_absolute_url(self) -> str:
        return self.article.get_absolute_url() + (f"#{self.anchor}" if self.anchor else "")

    def sentence(self, language: str) -> str:
        sentences: dict[str, str] = {
            self.Kind.ANSWERED: _("%(name)s answered “%(title)s”"),
            self.Kind.COMMENTED: _("%(name)s commented on “%(title)s”"),
            self.Kind.ACCEPTED: _("%(name)s accepted an answer to “%(title)s”"),
            self.Kind.PUBLISHED: _("%(name)s published “%(title)s”"),
            self.Kind.MERGED: _("%(name)s merged your question into “%(title)s”"),
        }
        name = self.actor.display_name if self.actor else _("Someone")
        return sentences[self.kind] % {"name": name, "title": self.article.text(language).title}
