from __future__ import annotations

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from accounts import audit
from accounts.models import Action, Token, User


@transaction.atomic
def issue(user: User, name: str, scope: str, days: int | None, *, actor: User | None) -> str:
    """The new token's secret."""
    token, secret = Token.issue(user, name, scope, timezone.now() + timedelta(days=days) if days else None)
    _record(actor, Action.TOKEN_CREATED, token)
    return secret


@transaction.atomic
def revoke(token: Token, *, actor: User) -> None:
    _record(actor, Action.TOKEN_REVOKED, token)
    token.delete()


def _record(actor: User | None, action: Action, token: Token) -> None:
    audit.record(actor, action, f"{token} {token.name}".strip(), f"{token.user.username}, {token.scope}")
