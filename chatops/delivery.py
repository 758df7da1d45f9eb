"""Delivers the answers that are owed.

As with reviews, the row is the truth and the Celery message only a nudge: workers' heartbeats nudge again for whatever
is due, so an answer outlives a lost message and a killed worker.
"""

from __future__ import annotations

import logging
from datetime import timedelta

from django.db.models import F, Q, QuerySet
from django.db.models.functions import Now

from chatops import asking, outbound, platforms
from chatops.models import Exchange
from kbsite.language import parse_language
from reviewer.jobs.nudge import nudge
from reviewer.models import Status

logger = logging.getLogger(__name__)

TASK_NAME = "chatops.deliver_next"
PAUSES = (2, 10, 30, 120, 600)
"""Seconds before each further attempt. They all fall within the 30 minutes for which a reply URL lasts."""
LEASE = timedelta(seconds=6 * outbound.TIMEOUT_SECONDS)
PATIENCE = timedelta(minutes=10)
"""A review that takes longer is answered with its link alone."""
MEMORY = timedelta(hours=25)
"""Longer than any platform retries, and than any signature stays valid."""


def due() -> QuerySet[Exchange]:
    ready = Q(review=None) | Q(review__status__in=(Status.DONE, Status.FAILED)) | Q(received_at__lt=Now() - PATIENCE)
    return Exchange.objects.filter(ready, due_at__lte=Now()).order_by("due_at")


def nudge_if_due() -> None:
    if due().exists():
        nudge(TASK_NAME)


def forget_old() -> None:
    old = Exchange.objects.filter(received_at__lt=Now() - MEMORY)
    if old.exists():
        old.delete()


def deliver_next() -> None:
    exchange = due().first()
    if exchange is None:
        return
    unclaimed = Exchange.objects.filter(pk=exchange.pk, attempts=exchange.attempts, due_at__lte=Now())
    claimed = unclaimed.update(attempts=F("attempts") + 1, due_at=Now() + LEASE)
    nudge_if_due()  # Another process can take the next one while this one waits for the platform.
    if not claimed:
        return
    row = Exchange.objects.filter(pk=exchange.pk)
    try:
        _deliver(exchange)
    except outbound.DeliveryError as error:
        if not error.permanent and exchange.attempts < len(PAUSES):
            pause = max(PAUSES[exchange.attempts], min(error.retry_after, PAUSES[-1]))
            logger.warning("The answer to %s will be tried again in %d s: %s", exchange, pause, error)
            row.update(due_at=Now() + timedelta(seconds=pause))
            return
        logger.error("The answer to %s was not delivered: %s", exchange, error)
    row.update(due_at=None, target={}, reply={}, review=None)


def _deliver(exchange: Exchange) -> None:
    platform = platforms.all_platforms().get(exchange.platform)
    if platform is None or not platform.is_set_up:
        raise outbound.DeliveryError("this worker lacks the platform's settings")
    if exchange.attempts > len(PAUSES):
        raise outbound.DeliveryError("the last attempt crashed", permanent=True)
    if exchange.review:
        answer = asking.answer_from_review(exchange.review, parse_language(exchange.language) or "en")
        platform.deliver(exchange.target, platform.compose(answer))
    elif exchange.reply:  # With neither, the review was deleted meanwhile.
        platform.deliver(exchange.target, exchange.reply)
