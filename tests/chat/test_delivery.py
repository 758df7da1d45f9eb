import json
import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest
from django.db.models.functions import Now

from chatops import delivery, outbound
from chatops.models import Exchange
from reviewer.models import Review
from tests.support import chat
from tests.support.reviews import CYCLE, CYCLE_RULE
from tests.support.server import Server
from tests.support.services import wait_until

pytestmark = pytest.mark.django_db


@pytest.fixture
def elsewhere():
    with chat.MockPlatform() as other:
        yield other


@pytest.mark.parametrize(
    ("refusal", "attempts"),
    [
        ((503, {}, {}), 2),
        ((429, {}, {"Retry-After": "30"}), 2),
        ((200, {"ok": False, "error": "internal_error"}, {}), 2),
        ((200, {"ok": False, "error": "not_in_channel"}, {}), 1),
        ((404, {}, {}), 1),
    ],
)
def test_only_a_failure_that_may_pass_is_tried_again(mock, client, work, refusal, attempts):
    mock.replies = [refusal]
    chat.SlackMention(mock.url).request("help").send(client)
    work()
    assert len(mock.calls) == 1
    work(later=True)
    work(later=True)
    assert len(mock.calls) == attempts


def test_it_gives_up_in_the_end_and_logs_no_reply_url(mock, client, work, caplog):
    mock.replies = [(200, {"errcode": 130101, "errmsg": "too fast"}, {})] * 10
    chat.DingTalk(mock.url).request("help").send(client)
    for _ in range(10):
        work(later=True)
    assert len(mock.calls) == len(delivery.PAUSES) + 1
    assert "was not delivered: DingTalk refused it: 130101" in caplog.text
    assert "session=" not in caplog.text


def test_an_answer_outlives_a_worker_that_dies_with_it(mock, client, work, monkeypatch):
    chat.DingTalk(mock.url).request("help").send(client)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(outbound, "post", lambda *arguments, **options: 1 / 0)
        work()
    work()
    assert mock.calls == []
    work(later=True)
    assert len(mock.calls) == 1


@pytest.mark.parametrize("kind", [chat.SlackCommand, chat.Mattermost, chat.DingTalk, chat.WeCom])
def test_a_reply_url_off_the_allow_list_is_never_called(mock, elsewhere, client, work, kind):
    reply = kind(elsewhere.url).request(CYCLE).send(client)
    work()
    assert elsewhere.calls == mock.calls == []
    assert reply.status_code == 403 if kind in (chat.DingTalk, chat.WeCom) else "Open the review" in reply.text


def test_a_redirect_is_not_followed(mock, elsewhere, client, work):
    mock.replies = [(302, {}, {"Location": elsewhere.url})]
    chat.DingTalk(mock.url).request("help").send(client)
    work()
    work(later=True)
    assert (len(mock.calls), elsewhere.calls) == (1, [])


@pytest.mark.parametrize(
    "rest", ["0/hooks/a", "@a.invalid/hooks/a", "/hooks/../a", "/hooks/%2e%2e/a", "/hooks/a\n", "/a"]
)
def test_look_alikes_of_an_allowed_url_are_not_allowed(rest):
    assert outbound.is_allowed("https://chat.invalid:443/hooks/a.b?c=d", ["https://chat.invalid:443/hooks/"])
    assert not outbound.is_allowed(f"https://chat.invalid:443{rest}", ["https://chat.invalid:443/hooks/"])


def test_a_deleted_review_is_not_delivered(mock, client, work):
    chat.DingTalk(mock.url).request(CYCLE).send(client)
    Review.objects.all().delete()
    work()
    assert (mock.calls, Exchange.objects.get().due_at) == ([], None)


def test_a_review_that_never_starts_is_answered_with_its_link(mock, client):
    chat.DingTalk(mock.url).request(CYCLE).send(client)
    assert not delivery.due().exists()
    Exchange.objects.update(received_at=Now() - timedelta(minutes=11))
    delivery.deliver_next()
    assert Review.objects.get().get_absolute_url() in mock.messages[0]["markdown"]["text"]


def test_a_message_is_remembered_for_25_hours(mock, client):
    chat.Mattermost(mock.url).request("help").send(client)
    for hours, left in (24, 1), (26, 0):
        Exchange.objects.update(received_at=Now() - timedelta(hours=hours))
        delivery.forget_old()
        assert Exchange.objects.count() == left


def test_a_real_worker_delivers_and_retries(mock, server, tmp_path):
    # A copy of the shared server's database saves loading the articles again.
    with closing(sqlite3.connect(server.home / "firstapply.sqlite3")) as database:
        database.execute("VACUUM INTO ?", [str(tmp_path / "firstapply.sqlite3")])
    mock.replies = [(503, {}, {})]
    request = chat.SlackMention(mock.url).request(CYCLE)
    with Server(tmp_path, FIRSTAPPLY_WEB_PROCESSES="1") as bot:
        bot.start("--concurrency", "1")
        assert bot.request("POST", request.path, request.body, request.headers) == (200, b"")
        wait_until(lambda: len(mock.calls) == 2, "the second attempt")
    assert f"/articles/{CYCLE_RULE}/" in json.dumps(mock.messages[1])
