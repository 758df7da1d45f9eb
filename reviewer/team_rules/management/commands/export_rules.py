from __future__ import annotations

import os
from argparse import ArgumentParser
from functools import partial
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from kbsite.database import prepare_database
from reviewer.team_rules.documents import exported, is_same_rule
from reviewer.team_rules.models import State, TeamRule


class Command(BaseCommand):
    help = "Writes the team's live rules as files for `firstapply review --rules DIR`."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", metavar="DIR", type=Path)

    def handle(self, *, folder: Path, **options: Any) -> None:
        prepare_database()
        rules = TeamRule.objects.select_related("article")
        files = dict(map(partial(exported, knows_address=bool(os.environ.get("FIRSTAPPLY_URL"))), rules.live()))
        try:
            folder.mkdir(parents=True, exist_ok=True)
            for name, content in files.items():
                (folder / name).write_bytes(content)
            for name, content in map(exported, rules.filter(state=State.RETIRED)):
                self._remove_retired(folder / name, content)
        except OSError as error:
            raise CommandError(f"Cannot write {error.filename or folder}: {error.strerror}.", returncode=2) from error
        self.stdout.write(f"Wrote {len(files)} rule{'' if len(files) == 1 else 's'} to {folder}.")

    def _remove_retired(self, file: Path, published: bytes) -> None:
        if not file.exists():
            return
        if is_same_rule(file.read_bytes(), published):
            file.unlink()
            self.stdout.write(f"Removed {file}: the rule is retired.")
        else:
            self.stderr.write(f"Kept {file}: the rule is retired, but the file differs from its last version.")
