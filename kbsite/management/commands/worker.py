from __future__ import annotations

from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand

from kbsite.database import prepare_database
from kbsite.processes.supervisor import supervise
from kbsite.processes.worker import add_concurrency_option, run_worker


class Command(BaseCommand):
    help = "Runs Celery workers until Ctrl-C or SIGTERM."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_concurrency_option(parser)

    def handle(self, *, concurrency: int, **options: Any) -> None:
        prepare_database()
        broker = "Redis" if settings.REDIS_URL else f"the embedded broker in {settings.HOME}"
        self.stdout.write(f"Taking reviews from {broker}, {concurrency} at a time. Ctrl-C stops it.")
        self.stdout.flush()
        supervise({"worker": lambda: run_worker(concurrency)})
