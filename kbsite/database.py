"""Brings the database up to date, from any number of processes at once."""

from __future__ import annotations

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import OperationalError, connection
from django.db.migrations.exceptions import MigrationSchemaMissing
from django.db.migrations.executor import MigrationExecutor

ADVISORY_LOCK = int.from_bytes(b"1stapply")


def database_name() -> str:
    """For messages, so without the password."""
    config = connection.settings_dict
    return f"{config['NAME']} on {config['HOST']}" if config["HOST"] else str(config["NAME"])


def prepare_database(*, reload_articles: bool = False) -> None:
    """Migrates if anything is pending. Migrating also loads the built-in articles, which `reload_articles` forces."""
    try:
        with only_migrator():
            executor = MigrationExecutor(connection)
            if reload_articles or executor.migration_plan(executor.loader.graph.leaf_nodes()):
                call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
    except (OperationalError, MigrationSchemaMissing) as error:
        raise CommandError(f"Cannot use the database {database_name()}: {error}") from error


@contextmanager
def only_migrator() -> Iterator[None]:
    """Waits until no other process is changing the schema."""
    with (settings.HOME / "migrate.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if connection.vendor != "postgresql":
            yield
            return
        # Other machines share the database but not the file.
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(%s)", [ADVISORY_LOCK])
            try:
                yield
            finally:
                cursor.execute("SELECT pg_advisory_unlock(%s)", [ADVISORY_LOCK])
