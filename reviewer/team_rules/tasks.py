"""Where Celery meets `trials`. Only a worker imports this module."""

from __future__ import annotations

from typing import Any

from celery import shared_task

from reviewer.jobs.heartbeat import beaten
from reviewer.jobs.nudge import nudge
from reviewer.team_rules import trials

# A trial keeps its own time limit. These stop one that never gets to check it.
SOFT_LIMIT = trials.SECONDS_IN_WORKER + 2
HARD_LIMIT = trials.SECONDS_IN_WORKER + 10


def _nudge_again(**signal: Any) -> None:
    """The broker may have been down when the trial was started."""
    if trials.queued().exists():
        nudge(trials.TASK_NAME)


shared_task(trials.run_next, name=trials.TASK_NAME, soft_time_limit=SOFT_LIMIT, time_limit=HARD_LIMIT)
beaten.connect(_nudge_again)
