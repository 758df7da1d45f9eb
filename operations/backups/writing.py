"""Writes a backup of one moment, without holding up the server."""

from __future__ import annotations

import json
import os
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import IO

from django.db import connection, transaction
from django.db.models import Model
from django.utils import timezone

from kbsite.version import VERSION
from operations.backups import schema
from operations.backups.format import FORMAT, MANIFEST, BackupError, Manifest, Table, encode_row, member_name

# A session's key would sign in whoever reads the backup, and a worker registers itself again.
LEFT_OUT = ("django_session", "reviewer_worker")
ROWS_AT_ONCE = 50  # A row may hold a whole source file.


def write_backup(path: Path) -> Manifest:
    """The file appears only once it is whole, and only its owner can read it."""
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(descriptor, "wb") as stream:
            manifest = _write_archive(stream)
            stream.flush()
            os.fsync(descriptor)
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)
    return manifest


def _write_archive(stream: IO[bytes]) -> Manifest:
    with _snapshot(), zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        migrations = schema.known_migrations(schema.applied_migrations(), "The database")
        if not migrations:
            raise BackupError("The database is empty. Are FIRSTAPPLY_HOME and DATABASE_URL those of the server?")
        models = schema.models_after(migrations)
        manifest = Manifest(
            format=FORMAT,
            release=VERSION,
            created_at=timezone.now().isoformat(timespec="seconds"),
            migrations=migrations,
            tables={name: _write_table(archive, models[name]) for name in sorted(models) if name not in LEFT_OUT},
        )
        archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
    return manifest


def _write_table(archive: zipfile.ZipFile, model: type[Model]) -> Table:
    fields = schema.stored_fields(model)
    query = model._base_manager.order_by().values_list(*(field.attname for field in fields.values()))
    rows, count = query.iterator(ROWS_AT_ONCE), 0
    with archive.open(member_name(model._meta.db_table), "w", force_zip64=True) as member:
        while batch := list(islice(rows, ROWS_AT_ONCE)):
            member.write(b"".join(map(encode_row, batch)))
            count += len(batch)
    return Table(columns=list(fields), rows=count)


@contextmanager
def _snapshot() -> Iterator[None]:
    """Every query sees the database as the first one did."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with transaction.atomic():
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
                yield
            return
        # `atomic` would begin by taking SQLite's write lock.
        cursor.execute("BEGIN DEFERRED")
        try:
            yield
        finally:
            connection.connection.rollback()
