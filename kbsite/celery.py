"""The Celery app; `celery -A kbsite worker` finds it here. Its options are the CELERY_ settings."""

import os

from celery import Celery, signals
from django.db import close_old_connections

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kbsite.settings")

app = Celery("kbsite")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()


def _check_connection(**signal: object) -> None:
    """As Django does before a request, so that a task outlives a restart of the database."""
    close_old_connections()


signals.task_prerun.connect(_check_connection)
