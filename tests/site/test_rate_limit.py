import os
import subprocess
import sys
from datetime import timedelta

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db import OperationalError
from django.db.models import F
from django.db.models.functions import Now

from kbsite import environment
from kbsite.environment import Rate
from kbsite.models import Allowance
from tests.support.server import ROOT

RACE = """
import os, django
django.setup()
from django.db import connection
from kbsite.environment import Rate
from kbsite.models import Allowance
with connection.schema_editor() as editor:
    editor.create_model(Allowance)
connection.close()
for _ in range(4):
    if os.fork() == 0:
        os._exit(sum(Allowance.spend("token 1", Rate(25, 3600, "")) == 0 for _ in range(20)))
print(sum(os.waitstatus_to_exitcode(os.wait()[1]) for _ in range(4)))
"""


@pytest.fixture
def two_a_minute(settings):
    settings.RATE_LIMIT = Rate(2, 60, "2/min")


def statuses(client, count):
    return [client.get("/api/v1/reviews/").status_code for _ in range(count)]


def test_past_the_limit_the_reply_names_it_and_says_when_to_return(two_a_minute, api_for, reader):
    client = api_for(reader)
    assert statuses(client, 2) == [200, 200]
    reply = client.post("/api/v1/ask/", {"text": "help"})
    assert reply.status_code == 429
    assert 1 <= int(reply["Retry-After"]) <= 60
    assert "2/min (FIRSTAPPLY_RATE_LIMIT)" in reply.json()["detail"]
    Allowance.objects.update(renews_at=Now() - timedelta(seconds=1))
    assert statuses(client, 3) == [200, 200, 429]


def test_each_token_has_its_own_allowance_and_a_session_too(two_a_minute, api_for, client_for, reader):
    for client in api_for(reader), api_for(reader), client_for(reader):
        assert statuses(client, 3) == [200, 200, 429]


def test_a_database_that_cannot_be_written_does_not_stop_reading(two_a_minute, api_for, reader, monkeypatch):
    def spend(caller, rate):
        raise OperationalError("database or disk is full")

    monkeypatch.setattr(Allowance, "spend", spend)
    assert statuses(api_for(reader), 1) == [200]


@pytest.mark.parametrize("database", ["sqlite", "postgres"])
def test_processes_that_race_share_one_allowance(request, tmp_path, database):
    url = request.getfixturevalue("postgres_url") if database == "postgres" else ""
    variables = {"DJANGO_SETTINGS_MODULE": "kbsite.settings", "FIRSTAPPLY_HOME": str(tmp_path), "DATABASE_URL": url}
    race = subprocess.run([sys.executable, "-c", RACE], cwd=ROOT, env=os.environ | variables, capture_output=True)
    assert (race.stdout, race.stderr) == (b"25\n", b"")


def test_a_request_that_read_the_clock_before_the_row_was_made_stays_counted(db, monkeypatch):
    rate, head_start, create = Rate(2, 3600, ""), timedelta(minutes=10), Allowance.objects.bulk_create

    def create_later(*args, **options):
        create(*args, **options)
        Allowance.objects.update(renews_at=F("renews_at") + head_start)

    monkeypatch.setattr(Allowance.objects, "bulk_create", create_later)
    assert Allowance.spend("token 1", rate) == 0
    Allowance.objects.update(renews_at=F("renews_at") - head_start)
    assert [Allowance.spend("token 1", rate) == 0 for _ in range(2)] == [True, False]


@pytest.mark.parametrize(
    ("written", "meaning"), [("", (600, 60)), ("10/s", (10, 1)), (" 5 / Hour", (5, 3600)), ("OFF", None)]
)
def test_the_setting_is_a_rate_or_off(monkeypatch, written, meaning):
    monkeypatch.setenv("FIRSTAPPLY_RATE_LIMIT", written)
    rate = environment.rate_limit()
    assert (rate and rate[:2]) == meaning


@pytest.mark.parametrize("written", ["600", "0/min", "-1/min", "10/fortnight"])
def test_any_other_setting_is_refused(monkeypatch, written):
    monkeypatch.setenv("FIRSTAPPLY_RATE_LIMIT", written)
    with pytest.raises(ImproperlyConfigured, match="FIRSTAPPLY_RATE_LIMIT"):
        environment.rate_limit()
