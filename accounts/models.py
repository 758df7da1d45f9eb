from __future__ import annotations

import hashlib
import secrets
from datetime import datetime, timedelta
from typing import Any, ClassVar

from django.contrib.auth import models as auth
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Role(models.TextChoices):
    """Each role may do all that the ones before it may."""

    READER = "reader", _("Reader")
    EDITOR = "editor", _("Editor")
    ADMIN = "admin", _("Admin")


class Scope(models.TextChoices):
    """How much of its owner's role a token may use. Each scope includes the ones before it."""

    READ = "read", _("Read and search")
    REVIEW = "review", _("Read, search and submit reviews")
    WRITE = "write", _("Everything that its owner may do")


class UserManager(auth.UserManager["User"]):
    def create_superuser(
        self, username: str, email: str | None = None, password: str | None = None, **extra_fields: Any
    ) -> User:
        return super().create_superuser(username, email, password, **{"role": Role.ADMIN, **extra_fields})


class User(auth.AbstractUser):
    """A member of the team. The role alone decides what they may do; Django's permissions are not used."""

    role = models.CharField(_("role"), max_length=10, choices=Role, default=Role.READER)

    objects: ClassVar[UserManager] = UserManager()

    def has_role(self, role: Role) -> bool:
        return Role.values.index(self.role) >= Role.values.index(role)

    @property
    def is_editor(self) -> bool:
        return self.has_role(Role.EDITOR)

    @property
    def is_admin(self) -> bool:
        return self.has_role(Role.ADMIN)

    @property
    def display_name(self) -> str:
        return self.get_full_name() or self.username


def digest(secret: str) -> str:
    """Secrets that we generate are long and random, so a fast hash is enough."""
    return hashlib.sha256(secret.encode()).hexdigest()


class Token(models.Model):
    """An API token. The secret is shown once, and only its digest is kept."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(_("name"), max_length=100, blank=True)
    digest = models.CharField(max_length=64, unique=True)
    prefix = models.CharField(max_length=12, help_text="The start of the secret, by which people recognise it.")
    scope = models.CharField(_("scope"), max_length=10, choices=Scope, default=Scope.WRITE)
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField(null=True, blank=True)
    last_used_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"{self.prefix}…"

    @classmethod
    def issue(
        cls, user: User, name: str = "", scope: str = Scope.WRITE, expires_at: datetime | None = None
    ) -> tuple[Token, str]:
        """The new token and its secret."""
        secret = f"fa_{secrets.token_hex(24)}"
        token = cls.objects.create(
            user=user, name=name, digest=digest(secret), prefix=secret[:9], scope=scope, expires_at=expires_at
        )
        return token, secret

    @property
    def expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()

    def allows(self, scope: Scope) -> bool:
        return Scope.values.index(self.scope) >= Scope.values.index(scope)

    def note_use(self) -> None:
        """Exact to the minute, so that a busy token doesn't turn every read into a write."""
        now = timezone.now()
        if self.last_used_at is None or now - self.last_used_at > timedelta(minutes=1):
            Token.objects.filter(pk=self.pk).update(last_used_at=now)
