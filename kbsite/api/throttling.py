from __future__ import annotations

import logging
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import OperationalError
from django.utils.translation import gettext as _
from rest_framework.exceptions import Throttled
from rest_framework.throttling import BaseThrottle

from kbsite.environment import Rate
from kbsite.models import Allowance

if TYPE_CHECKING:  # DRF imports this module while it defines APIView.
    from rest_framework.request import Request
    from rest_framework.views import APIView

logger = logging.getLogger(__name__)


class OverRateLimit(Throttled):
    def __init__(self, rate: Rate, seconds: int) -> None:
        message = _("The rate limit of %(limit)s (FIRSTAPPLY_RATE_LIMIT) is used up. Try again in %(seconds)d s.")
        super().__init__(detail=message % {"limit": rate.written, "seconds": seconds})
        self.wait = seconds  # Becomes Retry-After.


class TokenThrottle(BaseThrottle):
    """Each token has its own allowance, and a member's browser sessions share one."""

    def allow_request(self, request: Request, view: APIView) -> bool:
        if settings.RATE_LIMIT is None:
            return True
        caller = f"token {request.auth.pk}" if request.auth else f"member {request.user.pk}"
        try:
            seconds = Allowance.spend(caller, settings.RATE_LIMIT)
        except OperationalError as error:  # With a full disk, reading still works.
            logger.warning("A request was not counted against the rate limit: %s", error)
            return True
        if seconds:
            raise OverRateLimit(settings.RATE_LIMIT, seconds)
        return True
