"""The record of who changed articles, rules, members and tokens."""

from __future__ import annotations

from accounts.models import Action, AuditEntry, User

__all__ = ["Action", "record"]


def record(actor: User | None, action: Action, subject: str, detail: str = "", url: str = "") -> None:
    """Call it in the transaction that makes the change. `actor` is None for the command line and the server itself."""
    AuditEntry.objects.create(
        actor=actor.username if actor else "", action=action, subject=subject[:300], detail=detail[:300], url=url[:500]
    )
