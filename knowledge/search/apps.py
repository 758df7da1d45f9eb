from django.apps import AppConfig
from django.db.models.signals import post_migrate, pre_delete


class SearchConfig(AppConfig):
    name = "knowledge.search"

    def ready(self) -> None:
        from knowledge.search import index
        from knowledge.search.models import Entry
        from knowledge.signals import article_changed

        article_changed.connect(index.on_article_changed)
        pre_delete.connect(index.on_entry_deleted, sender=Entry)
        post_migrate.connect(index.on_migrated, sender=self)
