import json
import zipfile
from datetime import UTC, datetime

import pytest
from django.apps import apps
from django.contrib.contenttypes.models import ContentType
from django.core.management import CommandError, call_command

from accounts.models import Token, User
from knowledge.builtin import load_library
from knowledge.search import find
from operations.backups.writing import LEFT_OUT
from reviewer import services
from tests.support.reviews import CYCLE, CYCLE_RULE, run_queued_reviews

pytestmark = pytest.mark.django_db(transaction=True)

# As format 1 was written, from a schema in which this table still had a `name`. Never update it: add a new one.
FORMAT_1 = {
    "manifest.json": """{"format": 1, "release": "0.0.1", "created_at": "2026-01-01T00:00:00+00:00",
        "migrations": [["contenttypes", "0001_initial"]],
        "tables": {"django_content_type": {"columns": ["id", "name", "app_label", "model"], "rows": 1}}}""",
    "tables/django_content_type.jsonl": '[700,"Old","old","\\u65e7"]\n',
}


def everything():
    models = [model for model in apps.get_models(include_auto_created=True) if model._meta.db_table not in LEFT_OUT]
    return {model._meta.db_table: list(model._base_manager.order_by("pk").values()) for model in models}


def zipped(path, members):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def test_every_row_of_every_model_comes_back(tmp_path, reader, client_for):
    load_library([CYCLE_RULE])
    Token.issue(reader)
    Token.objects.update(created_at=datetime(2020, 1, 2, 3, 4, 5, 678901, UTC))
    services.submit_files(reader, [("网络/main.tf", CYCLE.encode("utf-16"))])
    run_queued_reviews()
    session = client_for(reader).session.session_key
    before, path = everything(), tmp_path / "backup.zip"

    call_command("backup", path)
    with zipfile.ZipFile(path) as archive:
        assert json.loads(archive.read("manifest.json"))["tables"].keys() == before.keys()
        assert not any(session.encode() in archive.read(name) for name in archive.namelist())
    assert path.stat().st_mode & 0o777 == 0o600

    User.objects.create_user("later")
    with pytest.raises(CommandError, match="exists"):
        call_command("backup", path)
    with pytest.raises(CommandError, match="already holds data"):
        call_command("restore", path)
    call_command("restore", path, "--replace")
    assert everything() == before
    assert find.search("user_data cycle").hits[0].slug == CYCLE_RULE
    assert User.objects.create_user("next").pk > reader.pk


def test_the_first_format_and_an_older_schema_are_restored_and_migrated(tmp_path, reader):
    call_command("restore", zipped(tmp_path / "old.zip", FORMAT_1), "--replace")
    assert ContentType.objects.get(pk=700).model == "旧"
    assert not User.objects.exists()


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('"format": 1', '"format": 2', "Upgrade FirstApply"),
        ("0001_initial", "0099_future", "lacks the migration contenttypes.0099_future"),
        ('"rows": 1', '"rows": 2', "should have 2 rows"),
        ("{", "", "damaged"),
    ],
)
def test_a_backup_that_cannot_be_restored_changes_nothing(tmp_path, reader, old, new, said):
    path = zipped(tmp_path / "bad.zip", FORMAT_1 | {"manifest.json": FORMAT_1["manifest.json"].replace(old, new)})
    with pytest.raises(CommandError, match=said):
        call_command("restore", path, "--replace")
    assert User.objects.get() == reader
