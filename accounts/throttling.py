"""Limits on guessing passwords and on asking for e-mails. They are counted in the database, across machines."""

from __future__ import annotations

import math

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db.models import F
from django.db.models.functions import Now
from django.http import HttpRequest
from django.utils.translation import ngettext

from accounts.models import digest
from kbsite.environment import Rate
from kbsite.models import Allowance

BY_NAME = Rate(10, 300, "10 in 5 minutes")
BY_ADDRESS = Rate(100, 300, "100 in 5 minutes")


class Attempt:
    """It is counted before the password is checked, so guesses made at once cannot pass the limit."""

    def __init__(self, purpose: str, request: HttpRequest, name: str) -> None:
        self._name = f"attempt:{digest(f'{purpose} name {name.casefold()}')}"
        self._address = f"attempt:{digest(f'{purpose} address {_client_address(request)}')}"
        Allowance.objects.filter(caller__startswith="attempt:", renews_at__lt=Now()).delete()
        self.wait = Allowance.spend(self._address, BY_ADDRESS) or Allowance.spend(self._name, BY_NAME)

    def check(self) -> None:
        if minutes := math.ceil(self.wait / 60):
            message = ngettext(
                "Too many attempts. Try again in %(n)d minute.",
                "Too many attempts. Try again in %(n)d minutes.",
                minutes,
            )
            raise ValidationError(message % {"n": minutes}, code="throttled")

    def succeeded(self) -> None:
        Allowance.objects.filter(caller=self._name).delete()
        Allowance.objects.filter(caller=self._address, used__gt=0).update(used=F("used") - 1)


def _client_address(request: HttpRequest) -> str:
    """Behind a TLS proxy, the last entry of X-Forwarded-For is the proxy's word. Earlier ones are the client's."""
    forwarded = request.headers.get("X-Forwarded-For", "") if settings.SECURE_PROXY_SSL_HEADER else ""
    return forwarded.rpartition(",")[2].strip() or str(request.META.get("REMOTE_ADDR"))
