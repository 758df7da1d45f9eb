"""Runs one review inside a worker's pool process."""

from __future__ import annotations

import logging
import resource
import sys
from pathlib import Path

from celery.exceptions import SoftTimeLimitExceeded
from django.conf import settings

from reviewer import limits, patches, pipeline, storage
from reviewer.engine.findings import Report
from reviewer.engine.text import Text
from reviewer.intake import Bundle, bundle_paste
from reviewer.jobs import protocol
from reviewer.jobs.nudge import nudge

logger = logging.getLogger(__name__)

OUT_OF_MEMORY = Text(
    "The review passed its memory limit of {limit:,} MB (FIRSTAPPLY_MAX_MEMORY_MB).",
    "审查超过了内存上限 {limit:,} MB（FIRSTAPPLY_MAX_MEMORY_MB）。",
)
CRASHED = Text(
    "The reviewer hit a fault of its own ({kind}). The worker's log has the details.",
    "审查器自身出了故障（{kind}），详情见 worker 的日志。",
)


def review_next(worker_name: str, task_id: str) -> None:
    """An error from the database is left to rise: the lease then runs out, and the review is tried again."""
    review = protocol.claim(worker_name, task_id)
    if review is None:
        return
    outcome = _outcome(storage.load_bundle(review))
    if isinstance(outcome, Report):
        protocol.finish(review, outcome)
    else:
        logger.warning("Review %s failed: %s", review.pk, outcome.en)
        protocol.fail(review, outcome)
    if protocol.queued().exists():
        nudge()  # A large review's own message may have come while there was no room for it.


def _outcome(bundle: Bundle) -> Report | Text:
    """The report, or why there is none. Trying again would end the same way."""
    try:
        return patches.review_with_fixes(bundle.open(), pipeline.Options(time_limit=limits.REVIEW_TIME.value))
    except (pipeline.TimeLimitError, SoftTimeLimitExceeded):
        return protocol.out_of_time()
    except MemoryError:
        pass  # Leaving the handler frees what the traceback holds.
    except Exception as error:
        logger.exception("The reviewer crashed")
        return CRASHED.format(kind=type(error).__name__)
    return OUT_OF_MEMORY.format(limit=settings.REVIEW_MEMORY_MB)


def warm_up() -> None:
    """Loads the grammar, the rules and their tables, so that forks share them and no first review waits for them."""
    _outcome(bundle_paste('resource "aws_eip" "a" {\n  instance = aws_instance.b.id\n}\n'))


def cap_memory() -> None:
    """From here on, growing by more than the limit raises MemoryError. Only Linux enforces this."""
    if sys.platform == "linux":
        in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        cap = in_use + settings.REVIEW_MEMORY_MB * limits.MEGABYTE
        hard = resource.getrlimit(resource.RLIMIT_AS)[1]
        resource.setrlimit(resource.RLIMIT_AS, (cap if hard == resource.RLIM_INFINITY else min(cap, hard), hard))
