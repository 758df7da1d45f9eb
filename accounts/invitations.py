from __future__ import annotations

import secrets
from datetime import timedelta

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from accounts import audit, members
from accounts.models import Action, Invitation, User, digest
from kbsite.links import absolute_url

VALID_FOR = timedelta(days=7)


@transaction.atomic
def invite(email: str, role: str, *, actor: User) -> str:
    """The link, of which only a digest is kept. It replaces an earlier one for the same address."""
    key = secrets.token_urlsafe(32)
    Invitation.objects.filter(expires_at__lte=timezone.now()).delete()
    Invitation.objects.filter(email__iexact=email).exclude(email="").delete()
    invitation = Invitation.objects.create(
        email=email, role=role, digest=digest(key), invited_by=actor, expires_at=timezone.now() + VALID_FOR
    )
    audit.record(actor, Action.INVITED, str(invitation), role)
    return absolute_url(reverse("accounts:join", args=[key]))


@transaction.atomic
def withdraw(invitation: Invitation, *, actor: User) -> None:
    audit.record(actor, Action.UNINVITED, str(invitation))
    invitation.delete()


def find(key: str) -> Invitation | None:
    return Invitation.objects.open().filter(digest=digest(key)).first()


@transaction.atomic
def accept(invitation: Invitation, user: User) -> User | None:
    """Saves the new member. None if someone else has just used the invitation."""
    if not Invitation.objects.filter(pk=invitation.pk).delete()[0]:
        return None
    user.role, user.email = invitation.role, invitation.email or user.email
    return members.add(user, actor=invitation.invited_by)
