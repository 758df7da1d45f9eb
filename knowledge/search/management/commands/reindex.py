from typing import Any

from django.core.management.base import BaseCommand

from knowledge.search import index


class Command(BaseCommand):
    help = "Rebuilds the search index. Needed only after articles were changed directly in the database."

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write(f"Articles indexed: {index.rebuild()}")
