import subprocess
import sys
from datetime import timedelta

import pytest
from django.db import OperationalError, connection
from django.utils import timezone

from reviewer import services, storage
from reviewer.engine import syntax
from reviewer.engine.cures import Cure, Edit
from reviewer.engine.findings import Finding, Place, Report, Severity, Unchecked
from reviewer.engine.text import Text
from reviewer.intake.budget import PARSED_ON_ARRIVAL
from reviewer.jobs import heartbeat, nudge, protocol, runner
from reviewer.models import Review, Worker
from tests.support.reviews import CLEAN, CYCLE, run_queued_reviews
from tests.support.server import ROOT

PLACE = Place("main.tf", 1, 1, 1, 9, "aws_eip.web", Text("here", "这里"))
CURE = Cure(Text("do", "做"), (Edit("main.tf", 0, 1, "x"),), Text("risky", "有风险"))
REPORT = Report(
    1,
    [Finding("a-rule", Severity.WARNING, PLACE, (PLACE,), "abc", "root", CURE, inner_fingerprint="abc")],
    [Unchecked("a.tf", None, Text("x", "y"))],
)


@pytest.fixture
def review(reader):
    return services.submit_paste(reader, CYCLE)


def fresh(review):
    return Review.objects.get(pk=review.pk)


def expire_leases():
    Review.objects.update(lease_until=timezone.now() - timedelta(seconds=1))


def test_a_review_is_claimed_once_and_oldest_first(reader, review):
    later = services.submit_paste(reader, CLEAN)
    Review.objects.filter(pk=review.pk).update(created_at=timezone.now() - timedelta(seconds=1))
    assert [protocol.claim("w", task) for task in "abc"] == [review, later, None]


def test_a_report_is_stored_as_it_was_made(review):
    protocol.finish(protocol.claim("w", "a"), REPORT)
    assert storage.load_report(fresh(review)) == REPORT
    assert (fresh(review).status, fresh(review).warning_count) == ("done", 1)


def test_text_that_postgresql_refuses_is_replaced():
    assert storage.storable(Text("a\0b", "\ud800")) == ["a\ufffdb", "\ufffd"]


def test_an_attempt_that_lost_its_lease_writes_nothing(review):
    first = protocol.claim("w", "a")
    expire_leases()
    protocol.sweep()
    second = protocol.claim("w", "b")
    protocol.finish(first, REPORT)
    assert (fresh(review).status, review.findings.count()) == ("running", 0)
    protocol.finish(second, REPORT)
    protocol.finish(second, REPORT)
    protocol.fail(first, Text("late", "晚"))
    assert (fresh(review).status, review.findings.count()) == ("done", 1)


def test_a_review_deleted_while_it_runs_stays_deleted(review):
    claimed = protocol.claim("w", "a")
    review.delete()
    protocol.finish(claimed, REPORT)
    assert not Review.objects.exists()


def test_a_running_review_tells_its_progress_and_stops_once_it_is_deleted(reader, api_for, monkeypatch):
    review = services.submit_files(reader, [(f"{root}/main.tf", CYCLE.encode()) for root in "abcde"], complete=True)
    advance, seen = protocol.advance, []

    def watched(claimed, done):
        seen.append(api_for(reader).get(f"/api/v1/reviews/{review.pk}/").json()["progress"])
        if done == 2:
            Review.objects.all().delete()
        return advance(claimed, done)

    monkeypatch.setattr(runner, "PROGRESS_SECONDS", 0)
    monkeypatch.setattr(protocol, "advance", watched)
    run_queued_reviews()
    assert seen == [{"roots": 0, "done": 0}, {"roots": 5, "done": 0}, {"roots": 5, "done": 1}]


def test_a_review_that_keeps_losing_its_worker_fails_after_three_attempts(review):
    for task in "abc":
        assert protocol.claim("w", task) == review
        expire_leases()
        protocol.sweep()
    assert fresh(review).status == "failed"
    assert "3 attempts" in fresh(review).failure_reason


def test_two_reviews_never_share_a_worker_for_their_last_attempts(reader, review):
    bystander = services.submit_paste(reader, CLEAN)
    Review.objects.update(attempts=2)
    first = protocol.claim("w", "a")
    assert protocol.claim("w", "b") is None
    assert {first, protocol.claim("another worker", "c")} == {review, bystander}


@pytest.mark.parametrize(
    ("error", "status"), [("the database system is starting up", "done"), ("disk is full", "failed")]
)
def test_saving_outlasts_a_restart_and_names_a_full_disk(review, monkeypatch, settings, error, status):
    save, pending = storage.save_report, [error]

    def unreliable(*arguments):
        if pending:
            raise OperationalError(pending.pop())
        save(*arguments)

    settings.REVIEW_LEASE_SECONDS = 20 if status == "done" else 0
    monkeypatch.setattr(storage, "save_report", unreliable)
    monkeypatch.setattr(connection, "close", lambda: None)
    run_queued_reviews()
    assert (fresh(review).status, fresh(review).attempts) == (status, 1)
    assert review.findings.count() == 1 if status == "done" else "disk is full" in fresh(review).failure_reason


def test_a_long_paste_is_parsed_by_the_worker_with_the_same_result(reader, monkeypatch):
    text = f"Why does this fail?\n\n```hcl\n{CYCLE}```\n"
    short = services.submit_paste(reader, text)
    with monkeypatch.context() as patch:
        patch.setattr(syntax, "parse", None)
        long = services.submit_paste(reader, text + "and some more words\n" * 4000)
    run_queued_reviews()
    assert [f.place for f in storage.load_report(fresh(long)).findings] == [
        storage.load_report(fresh(short)).findings[0].place
    ]
    assert storage.load_bundle(fresh(long)).files["main.tf"].startswith(b"# Why")


def test_an_upload_has_one_allowance_for_parsing_on_arrival(reader, monkeypatch):
    parsed = []
    monkeypatch.setattr(syntax, "parse", lambda file: parsed.append(len(file.text)))
    suspect = f'locals {{\n  a = "{"[" * 5000}"\n}}\n'.encode()
    services.submit_files(reader, [(f"{number}.tf", suspect) for number in range(100)])
    assert sum(parsed) == PARSED_ON_ARRIVAL


def test_a_review_killed_at_the_time_limit_is_not_tried_again(review):
    protocol.claim("w", "a")
    Review.objects.update(started_at=timezone.now() - timedelta(minutes=5))
    expire_leases()
    protocol.sweep()
    assert "FIRSTAPPLY_MAX_SECONDS" in fresh(review).failure_reason


def test_large_reviews_leave_a_process_free_for_a_paste(reader):
    Worker.objects.create(name="w", concurrency=2, seen_at=timezone.now())
    for _ in range(2):
        services.submit_paste(reader, CLEAN + "# padding\n" * 25_000)
    assert protocol.claim("w", "a").size > protocol.SMALL_BYTES
    assert protocol.claim("w", "b") is None
    paste = services.submit_paste(reader, CLEAN)
    assert protocol.claim("w", "c") == paste
    assert protocol.claim("another worker", "d").size > protocol.SMALL_BYTES


def test_the_heartbeat_keeps_its_own_reviews_and_recovers_the_others(reader, review, monkeypatch):
    services.submit_paste(reader, CLEAN)
    mine, orphan = protocol.claim("w", "running-task"), protocol.claim("w", "dead-task")
    expire_leases()
    nudges = []
    monkeypatch.setattr(heartbeat, "nudge", lambda: nudges.append(1))
    heartbeat.Heartbeat("w", 2, lambda: ["running-task"]).beat()
    assert (fresh(mine).status, fresh(orphan).status, len(nudges)) == ("running", "queued", 1)
    assert Worker.objects.alive().count() == 1


def test_a_review_is_accepted_while_the_broker_is_down(reader, monkeypatch, django_capture_on_commit_callbacks, caplog):
    def refuse(*arguments, **options):
        raise ConnectionRefusedError

    monkeypatch.setattr(nudge.current_app, "send_task", refuse)
    with django_capture_on_commit_callbacks(execute=True):
        review = services.submit_paste(reader, CYCLE)
    assert fresh(review).status == "queued"
    assert "broker is out of reach" in caplog.text


@pytest.mark.parametrize(("error", "reason"), [(MemoryError, "FIRSTAPPLY_MAX_MEMORY_MB"), (KeyError, "KeyError")])
def test_a_review_that_raises_fails_at_once_with_a_reason(review, monkeypatch, error, reason):
    def crash(*arguments):
        raise error

    monkeypatch.setattr(runner, "report_with_fixes", crash)
    monkeypatch.setattr(connection, "close", lambda: None)  # It holds the test's transaction.
    run_queued_reviews()
    assert (fresh(review).status, fresh(review).attempts) == ("failed", 1)
    assert reason in fresh(review).failure_reason


@pytest.mark.parametrize("error", [MemoryError(), OperationalError("out of memory for query result")])
def test_files_too_large_to_load_under_the_cap_fail_at_once(review, monkeypatch, error):
    def load(review):
        raise error

    monkeypatch.setattr(storage, "load_bundle", load)
    monkeypatch.setattr(connection, "close", lambda: None)  # It holds the test's transaction.
    run_queued_reviews()
    assert (fresh(review).status, fresh(review).attempts) == ("failed", 1)
    assert "FIRSTAPPLY_MAX_MEMORY_MB" in fresh(review).failure_reason


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_the_memory_cap_is_enforced(monkeypatch):
    monkeypatch.setenv("FIRSTAPPLY_MAX_MEMORY_MB", "50")
    monkeypatch.delenv("DJANGO_SETTINGS_MODULE")
    script = (
        "from reviewer.jobs.runner import cap_memory; cap_memory(); bytes(20 << 20); print('fits'); bytes(90 << 20)"
    )
    command = [sys.executable, ROOT / "manage.py", "shell", "--no-imports", "-c", script]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.stdout, result.stderr.splitlines()[-1]) == ("fits\n", "MemoryError")
