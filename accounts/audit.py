"""The record of who changed articles, rules, members and tokens."""

from __future__ import annotations

from collections.abc import Callable

from django.db.models import TextChoices

from accounts.models import Action, AuditEntry, Role, Scope, User

__all__ = ["WORDINGS", "Action", "detail_in_words", "label", "record"]


def record(actor: User | None, action: Action, subject: str, detail: str = "", url: str = "") -> None:
    """Call it in the transaction that makes the change. `actor` is None for the command line and the server itself."""
    AuditEntry.objects.create(
        actor=actor.username if actor else "", action=action, subject=subject[:300], detail=detail[:300], url=url[:500]
    )


def detail_in_words(entry: AuditEntry) -> str:
    """A detail is stored as codes, so that each admin can read it in their own language."""
    wording = WORDINGS.get(entry.action)
    return wording(entry.detail) if wording else entry.detail


def label(choices: type[TextChoices], code: str) -> str:
    """An entry may outlive its code, which then stands for itself."""
    return str(dict(choices.choices).get(code, code))


def _roles(detail: str) -> str:
    return " → ".join(label(Role, role) for role in detail.split(" → "))


def _owner_and_scope(detail: str) -> str:
    owner, _, scope = detail.rpartition(", ")
    return f"{owner} · {label(Scope, scope)}" if owner else detail


WORDINGS: dict[str, Callable[[str], str]] = {
    Action.INVITED: _roles,
    Action.JOINED: _roles,
    Action.ROLE_CHANGED: _roles,
    Action.TOKEN_CREATED: _owner_and_scope,
    Action.TOKEN_REVOKED: _owner_and_scope,
}
"""By action. Other apps add theirs when they are ready."""
