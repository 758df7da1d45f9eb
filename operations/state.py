"""The state of the queue and the workers. It is read from the database, so every web machine gives the same answer."""

from __future__ import annotations

import math
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Count, Sum
from django.db.models.functions import Now

from reviewer.models import Review, Status, Worker

RECENT = timedelta(minutes=5)
MOST_TIMED = 10_000


@dataclass(frozen=True)
class State:
    reviews: dict[str, int]
    """How many are stored, by status."""
    recently_finished: dict[str, int]
    longest_wait: float
    """Seconds since the oldest queued review was submitted."""
    turnarounds: list[float]
    """Seconds from submission to the end, for the recently finished, in ascending order."""
    workers: int
    processes: int

    def turnaround(self, quantile: float) -> float:
        return self.turnarounds[math.ceil(quantile * len(self.turnarounds)) - 1] if self.turnarounds else math.nan


def current_state() -> State:
    reviews = Review.objects.order_by()
    # Only the time of submission is indexed, so it narrows the search first.
    recent = reviews.filter(
        status__in=[Status.DONE, Status.FAILED],
        created_at__gt=Now() - timedelta(days=1),
        finished_at__gt=Now() - RECENT,
    )
    times = recent.order_by("-finished_at").values_list("created_at", "finished_at")[:MOST_TIMED]
    oldest = reviews.filter(status=Status.QUEUED).order_by("created_at").values_list("created_at", Now()).first()
    workers = Worker.objects.alive().aggregate(count=Count("pk"), processes=Sum("concurrency", default=0))
    return State(
        reviews=dict.fromkeys(Status.values, 0) | dict(reviews.values_list("status").annotate(Count("status"))),
        recently_finished={"done": 0, "failed": 0} | dict(recent.values_list("status").annotate(Count("status"))),
        longest_wait=(oldest[1] - oldest[0]).total_seconds() if oldest else 0,
        turnarounds=sorted((end - start).total_seconds() for start, end in times if end),
        workers=workers["count"],
        processes=workers["processes"],
    )
