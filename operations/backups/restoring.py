"""Restores a backup in one transaction, so that a failure changes nothing and a running server sees no half of it.

The tables are built as they were when the backup was made, filled, and then migrated like any other database.
"""

from __future__ import annotations

import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import OperationalError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Field, Model

from kbsite.database import only_migrator
from operations.backups import schema
from operations.backups.format import FORMAT, MANIFEST, BackupError, Manifest, Table, member_name
from reviewer.storage import UNSTORABLE

BATCH_BYTES = 1 << 20
BATCH_VALUES = 900  # Older SQLite takes 999 parameters in a statement.
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError, ValidationError)
DEADLOCK = "40P01"


def restore_backup(path: Path, *, replace: bool) -> Manifest:
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = _read_manifest(archive)
            with only_migrator(), _foreign_keys_unchecked():
                while not _restored(archive, manifest, replace):
                    pass
    except DAMAGE as error:
        raise BackupError(f"{path} is damaged, or is not a FirstApply backup: {error}.") from error
    return manifest


def _read_manifest(archive: zipfile.ZipFile) -> Manifest:
    manifest: Manifest = json.loads(archive.read(MANIFEST))
    if manifest["format"] > FORMAT:
        raise BackupError(f"The backup has format {manifest['format']}. Upgrade FirstApply to {manifest['release']}.")
    migrations = [(app, name) for app, name in manifest["migrations"]]
    manifest["migrations"] = schema.known_migrations(migrations, f"The backup, made by {manifest['release']},")
    return manifest


@contextmanager
def _foreign_keys_unchecked() -> Iterator[None]:
    """SQLite can change its schema inside a transaction only if the checks were turned off before it."""
    connection.disable_constraint_checking()
    try:
        yield
    finally:
        connection.enable_constraint_checking()


def _restored(archive: zipfile.ZipFile, manifest: Manifest, replace: bool) -> bool:
    """False if PostgreSQL ended a deadlock with a running server's transaction by cancelling this one."""
    try:
        with transaction.atomic():
            _drop_tables(replace)
            _fill_tables(archive, manifest)
            _migrate()
    except OperationalError as error:
        if getattr(error.__cause__, "sqlstate", None) != DEADLOCK:
            raise
        return False
    return True


def _migrate() -> None:
    """All share one transaction, and PostgreSQL alters no table on which an earlier one has left checks pending."""

    def run_checks(action: str, *details: object) -> None:
        if action == "apply_success":
            connection.check_constraints()

    executor = MigrationExecutor(connection, run_checks)
    executor.migrate(executor.loader.graph.leaf_nodes())
    call_command("migrate", interactive=False, verbosity=0, skip_checks=True)  # Loads the built-in articles.


def _drop_tables(replace: bool) -> None:
    """Only FirstApply's own: the database may hold others."""
    applied = schema.known_migrations(schema.applied_migrations(), "The database")
    if not applied:
        return
    models = schema.models_after(applied)
    if not replace and any(model._base_manager.exists() for model in models.values()):
        raise BackupError("The database already holds data. Add --replace to delete it and restore the backup.")
    cascade = " CASCADE" if connection.vendor == "postgresql" else ""
    with connection.cursor() as cursor:
        for table in models:
            cursor.execute(f"DROP TABLE {connection.ops.quote_name(table)}{cascade}")
    MigrationRecorder(connection).flush()


def _fill_tables(archive: zipfile.ZipFile, manifest: Manifest) -> None:
    executor = MigrationExecutor(connection)
    parents = {parent.key for key in manifest["migrations"] for parent in executor.loader.graph.node_map[key].parents}
    executor.migrate([key for key in manifest["migrations"] if key not in parents])
    models = schema.models_after(manifest["migrations"])
    # A migration may have added rows that the backup has too.
    connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), list(models)))
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SET CONSTRAINTS ALL DEFERRED")  # Migrations made some immediate for this transaction.
    for name, table in manifest["tables"].items():
        if _fill_table(archive, models[name], table) != table["rows"]:
            raise ValueError(f"{name} should have {table['rows']} rows")
    connection.check_constraints()
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), list(models.values())):
            cursor.execute(statement)


def _fill_table(archive: zipfile.ZipFile, model: type[Model], table: Table) -> int:
    """In plain SQL, because saving a model would set its `auto_now` fields."""
    quote, known = connection.ops.quote_name, schema.stored_fields(model)
    fields = [known[column] for column in table["columns"]]
    insert = f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(map(quote, table['columns']))}) VALUES "
    placeholders = f"({', '.join(['%s'] * len(fields))})"
    step, count = BATCH_VALUES // len(fields), 0
    with archive.open(member_name(model._meta.db_table)) as member, connection.cursor() as cursor:
        while lines := member.readlines(BATCH_BYTES):
            for start in range(0, len(lines), step):
                rows = json.loads(b"[%b]" % b",".join(lines[start : start + step]))
                values = [_for_database(*pair, cursor.db) for row in rows for pair in zip(fields, row, strict=True)]
                cursor.execute(insert + ", ".join([placeholders] * len(rows)), values)
            count += len(lines)
    return count


def _for_database(field: Field[Any, Any], value: Any, database: Any) -> Any:
    if value is None and field.null:
        return None
    if database.vendor == "postgresql":
        value = _for_postgresql(value)
    return field.get_db_prep_value(field.to_python(value), database)


def _for_postgresql(value: Any) -> Any:
    """SQLite keeps characters that PostgreSQL refuses."""
    if isinstance(value, str):
        return UNSTORABLE.sub("\ufffd", value)
    if isinstance(value, list):
        return list(map(_for_postgresql, value))
    if isinstance(value, dict):
        return {_for_postgresql(key): _for_postgresql(item) for key, item in value.items()}
    return value
