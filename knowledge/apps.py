from typing import Any

from django.apps import AppConfig
from django.conf import settings
from django.db import connections
from django.db.migrations.executor import MigrationExecutor
from django.db.models.signals import post_migrate


class KnowledgeConfig(AppConfig):
    name = "knowledge"
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        from accounts import audit
        from knowledge.history import auditing

        audit.WORDINGS.update(auditing.WORDINGS)
        post_migrate.connect(load_after_migrate, sender=self)


def load_after_migrate(using: str, verbosity: int = 1, **kwargs: Any) -> None:
    from knowledge.builtin import load_library

    # `flush` sends this signal too, without a plan.
    if "plan" not in kwargs or not getattr(settings, "LOAD_LIBRARY_ON_MIGRATE", True):
        return
    executor = MigrationExecutor(connections[using])
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        return  # Only part of the schema is there.
    changed = load_library()
    if changed and verbosity and "stdout" in kwargs:
        kwargs["stdout"].write(f"  Loaded {changed} built-in article{'' if changed == 1 else 's'}.\n")
