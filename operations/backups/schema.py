"""Tables as a set of migrations describes them, which may be older than this release's models."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Field, Model

from operations.backups.format import BackupError

Migration = tuple[str, str]


def applied_migrations() -> list[Migration]:
    return sorted(MigrationRecorder(connection).applied_migrations())


def known_migrations(migrations: Iterable[Migration], whose: str) -> list[Migration]:
    """Those that are nodes of this release's graph. Where it has squashed some, their replacement stands for them."""
    loader = MigrationLoader(None)
    given = set(migrations)
    for key, squashed in loader.replacements.items():
        if given.issuperset(squashed.replaces):
            given = given.difference(squashed.replaces) | {key}
    if unknown := sorted(given.difference(loader.graph.nodes)):
        raise BackupError(f"{whose} is from another release: this one lacks the migration {'.'.join(unknown[0])}.")
    return sorted(given)


def models_after(migrations: list[Migration]) -> dict[str, type[Model]]:
    """By table name, with the tables of many-to-many fields."""
    state = MigrationLoader(None).graph.make_state(nodes=migrations)
    models = state.apps.get_models(include_auto_created=True)
    return {model._meta.db_table: model for model in models if model._meta.managed and not model._meta.proxy}


def stored_fields(model: type[Model]) -> dict[str, Field[Any, Any]]:
    """By column name."""
    return {str(field.column): field for field in model._meta.local_concrete_fields if not field.generated}
