"""The one-time link that makes the first admin."""

from __future__ import annotations

from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from accounts.models import Role, User
from kbsite.links import absolute_url


def _key() -> str | None:
    """None once an admin can sign in. An admin made by `firstapply token` has no password, and doesn't count."""
    admins = User.objects.filter(role=Role.ADMIN, is_active=True)
    if any(admin.has_usable_password() or admin.last_login for admin in admins):
        return None
    # Using the link signs someone in, which changes the key: the old link stays dead even if that admin is demoted.
    signed_in = User.objects.filter(last_login__isnull=False).count()
    return salted_hmac("first-admin", str(signed_in), algorithm="sha256").hexdigest()[:32]


def link() -> str | None:
    key = _key()
    return key and absolute_url(reverse("accounts:first_admin", args=[key]))


def accepts(key: str) -> bool:
    expected = _key()
    return expected is not None and constant_time_compare(key, expected)
