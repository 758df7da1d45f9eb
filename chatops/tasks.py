"""Where Celery meets `chatops.delivery`. Only a worker imports this module."""

from __future__ import annotations

from typing import Any

from celery import shared_task, signals

from chatops import delivery
from reviewer.jobs import heartbeat, nudge


def _after_task(sender: Any, **signal: Any) -> None:
    if sender.name == nudge.TASK_NAME:
        delivery.nudge_if_due()


def _sweep(**signal: Any) -> None:
    delivery.nudge_if_due()
    delivery.forget_old()


# The limit ends before the lease does, so no answer is being sent twice at once.
shared_task(delivery.deliver_next, name=delivery.TASK_NAME, time_limit=delivery.LEASE.total_seconds() - 5)
signals.task_postrun.connect(_after_task)
heartbeat.beaten.connect(_sweep)
