from __future__ import annotations

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import Error

from operations.backups.format import BackupError
from operations.backups.writing import write_backup


class Command(BaseCommand):
    help = "Writes all the data to one file. The server may keep running."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="the zip file to write")
        parser.add_argument("--replace", action="store_true", help="overwrite the file if it exists")

    def handle(self, *, file: Path, replace: bool, **options: Any) -> None:
        if file.exists() and not file.is_file():
            raise CommandError(f"{file} is not a file. Name one, such as firstapply-backup.zip.")
        if file.exists() and not replace:
            raise CommandError(f"{file} exists. Name another file, or add --replace.")
        try:
            manifest = write_backup(file)
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}.") from error
        except (BackupError, Error) as error:
            raise CommandError(f"No backup was written. {error}") from error
        rows = sum(table["rows"] for table in manifest["tables"].values())
        self.stdout.write(f"Wrote {rows:,} rows to {file}. It holds uploads and password hashes: keep it private.")
