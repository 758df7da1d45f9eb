from django.apps import AppConfig


class SiteConfig(AppConfig):
    name = "kbsite"

    def ready(self) -> None:
        # Makes ours the Celery app that `shared_task` binds to. kbsite/__init__.py must stay quick to import.
        import kbsite.celery  # noqa: F401
