from __future__ import annotations

import gc
import os
from argparse import ArgumentParser
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from accounts import first_admin
from kbsite.database import database_name, prepare_database
from kbsite.processes.supervisor import supervise
from kbsite.processes.web import WebServer, listen
from kbsite.processes.worker import add_concurrency_option, run_worker
from reviewer.jobs.runner import warm_up

EVERY_ADDRESS = ("0.0.0.0", "::", "")


class Command(BaseCommand):
    help = "Migrates, loads the built-in articles, and runs the site and its workers until Ctrl-C or SIGTERM."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="address to listen on (default: %(default)s)")
        parser.add_argument("--port", type=int, default=8000, help="port to listen on (default: %(default)s)")
        parser.add_argument("--no-worker", action="store_true", help="leave reviews to `firstapply worker`")
        add_concurrency_option(parser)

    def handle(self, *, host: str, port: int, no_worker: bool, concurrency: int, **options: Any) -> None:
        try:
            listener = listen(host, port)
        except (OSError, OverflowError) as error:
            raise CommandError(f"Cannot listen on {host}:{port}: {error}. Choose another --port or --host.") from error
        if not os.environ.get("FIRSTAPPLY_URL"):
            self._use_own_address(host, listener.getsockname()[1])
        self.stdout.write("Preparing the database. The first start also indexes the built-in articles, and is slower.")
        self.stdout.flush()
        prepare_database(reload_articles=True)
        warm_up()
        gc.freeze()

        def work() -> None:
            listener.close()
            run_worker(concurrency)

        jobs: dict[str, Callable[[], None]] = {"web server": lambda: WebServer(listener).run()}
        if not no_worker:
            jobs["worker"] = work
        self.stdout.write(f"FirstApply is at {settings.SITE_URL}/ (data in {database_name()}). Ctrl-C stops it.")
        if link := first_admin.link():
            self.stdout.write(f"There is no admin yet. This link makes one, and works once:\n\n    {link}\n\n")
        self.stdout.flush()
        supervise(jobs)

    def _use_own_address(self, host: str, port: int) -> None:
        if host in EVERY_ADDRESS:
            self.stdout.write("Other machines are refused until FIRSTAPPLY_URL names the address that they use.")
            host = "127.0.0.1"
        name = f"[{host}]" if ":" in host else host
        settings.SITE_URL = f"http://{name}:{port}"
        settings.ALLOWED_HOSTS.append(name)
