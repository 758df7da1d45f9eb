from __future__ import annotations

from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError
from django.db import transaction

from accounts import members, tokens
from accounts.models import Role, Scope, User
from kbsite.database import prepare_database


class Command(BaseCommand):
    help = "Prints a new API token, and nothing else. Makes the user, and the database, if there is none."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("user", metavar="USER")
        parser.add_argument("--role", choices=Role.values, help="sets the user's role (a new user is a reader)")
        parser.add_argument("--scope", choices=Scope.values, default=Scope.WRITE.value, help="default: %(default)s")
        parser.add_argument("--name", default="", help="what the token is for")
        parser.add_argument("--days", type=int, help="days until it expires (default: never)")

    def handle(self, *, user: str, role: str | None, scope: str, name: str, days: int | None, **options: Any) -> None:
        if days is not None and not 1 <= days <= 36_500:
            raise CommandError("--days must be between 1 and 36500.", returncode=2)
        prepare_database()
        try:
            with transaction.atomic():
                secret = tokens.issue(_member(user, role), name[:100], scope, days, actor=None)
        except ValidationError as error:
            raise CommandError(" ".join(error.messages), returncode=2) from error
        self.stdout.write(secret)


def _member(username: str, role: str | None) -> User:
    user = User.objects.named(User.normalize_username(username))
    if user is None:
        user = User(username=username, role=role or Role.READER)
        user.set_unusable_password()
        user.full_clean()
        return members.add(user, actor=None)
    if not user.is_active:
        raise CommandError(f"{username} is deactivated, so a token would not work.", returncode=2)
    members.set_role(user, role or user.role, actor=None)
    return user
