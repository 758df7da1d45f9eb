"""A Celery worker."""

from __future__ import annotations

import os
import socket
import sys
import warnings
from argparse import ArgumentParser, ArgumentTypeError

from celery.exceptions import SecurityWarning
from django.conf import settings

from kbsite.celery import app


def add_concurrency_option(parser: ArgumentParser) -> None:
    def count(text: str) -> int:
        if not text.isdecimal() or int(text) < 1:
            raise ArgumentTypeError("must be a whole number of at least 1")
        return int(text)

    parser.add_argument(
        "--concurrency",
        type=count,
        default=settings.CELERY_WORKER_CONCURRENCY,
        metavar="N",
        help="reviews to run at once; from 2 up, one process is kept for small ones (default: %(default)s)",
    )


def run_worker(concurrency: int) -> None:
    # The advice names a --uid option that these commands don't have.
    warnings.filterwarnings("ignore", category=SecurityWarning)
    worker = app.Worker(
        hostname=f"{os.getpid()}@{socket.gethostname()}",
        concurrency=concurrency,
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    worker.start()
    sys.exit(worker.exitcode)
