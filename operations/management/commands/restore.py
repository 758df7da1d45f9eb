from __future__ import annotations

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import Error

from operations.backups.format import BackupError
from operations.backups.restoring import restore_backup


class Command(BaseCommand):
    help = "Restores a backup into SQLite or PostgreSQL, whichever it came from. The server may keep running."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="a file written by `firstapply backup`")
        parser.add_argument("--replace", action="store_true", help="delete the data that the database holds now")

    def handle(self, *, file: Path, replace: bool, **options: Any) -> None:
        try:
            manifest = restore_backup(file, replace=replace)
        except (BackupError, Error, OSError) as error:
            raise CommandError(f"Nothing was changed. {error}") from error
        self.stdout.write(f"Restored the backup of {manifest['created_at']}. Members need to sign in again.")
