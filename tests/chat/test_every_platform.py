import json
import random
import time

import pytest

from chatops.models import Exchange
from chatops.platforms import all_platforms
from reviewer.models import Review
from tests.support import chat
from tests.support.reviews import CYCLE, CYCLE_RULE

WINDOWS = {
    chat.SlackCommand: 300,
    chat.SlackMention: 300,
    chat.Teams: 300,
    chat.Feishu: 28_800,
    chat.DingTalk: 3600,
    chat.WeCom: 3600,
}
LATER = [chat.SlackCommand, chat.SlackMention, chat.Mattermost, chat.Feishu, chat.DingTalk, chat.WeCom]


def messages(reply, mock):
    """All that the person is shown."""
    return [*([reply.json()] if reply.content else []), *mock.messages]


def answers(reply, mock):
    return [json.dumps(message, ensure_ascii=False) for message in messages(reply, mock)]


def test_these_tests_cover_every_platform():
    paths = {kind("").request("").path.partition("?")[0] for kind in chat.SENDERS}
    assert paths == {f"/chat/{name}/" for name in all_platforms()}


def test_a_faulty_configuration_gets_the_finding_and_the_links(sender, mock, client, articles, quick_worker, work):
    reply = sender.request(CYCLE).send(client)
    work()
    [answer] = answers(reply, mock)
    review = Review.objects.get()
    assert review.paste.strip() == CYCLE.strip()
    assert "aws_eip.vpn" in answer
    assert f"/articles/{CYCLE_RULE}/" in answer
    assert review.get_absolute_url() in answer


@pytest.mark.parametrize("sender", LATER, indirect=True)
def test_a_slow_review_is_delivered_when_it_is_done(sender, mock, client, work):
    reply = sender.request(CYCLE).send(client)
    assert (reply.status_code, mock.calls) == (200, [])
    work()
    [message] = mock.messages
    assert CYCLE_RULE in json.dumps(message)
    assert Exchange.objects.get().target == {}


def test_a_question_is_answered_in_its_language(sender, mock, client, articles, work):
    reply = sender.request("备份保留多久？").send(client)
    work()
    [answer] = answers(reply, mock)
    assert "快照保留三十天" in answer
    assert not Review.objects.exists()


def test_any_member_can_open_the_review_but_not_delete_it(mock, client, client_for, api_for, reader, work):
    chat.SlackCommand(mock.url).request(CYCLE).send(client)
    work()
    review = Review.objects.get()
    assert CYCLE_RULE in client_for(reader).get(review.get_absolute_url()).text
    assert client.get(review.get_absolute_url()).status_code == 302
    assert api_for(reader).get("/api/v1/reviews/").json()["results"] == []
    assert api_for(reader).delete(f"/api/v1/reviews/{review.pk}/").status_code in (403, 404)


def test_no_secret_is_echoed(sender, mock, client, publish, quick_worker, work):
    secret = "k9-hunter2-zq"
    publish("lock", "Stuck lock", answer=f'Connect with password = "{secret}" and unlock it.')
    named_in_a_finding = f'resource "a" "{secret}" {{\n  password = "{secret}"\n  id = a.{secret}.id\n}}\n'
    replies = [sender.request(text).send(client) for text in (named_in_a_finding, f"stuck lock? password={secret}")]
    work()
    shown = " ".join(answer for reply in replies for answer in answers(reply, mock))
    assert "refers to itself" in shown
    assert "unlock it" in shown
    assert "hunter2" not in shown


def test_a_review_from_chat_opens_by_its_link_and_is_not_listed(sender, mock, client, quick_worker, reader):
    sender.request(CYCLE).send(client)
    assert Review.objects.visible_to(reader).count() == 1
    assert not Review.objects.listed_for(reader).exists()


def test_a_forged_request_gets_nothing(sender, mock, client, work):
    genuine = sender.request(CYCLE)
    forgeries = [sender.request(CYCLE, secret="guess"), sender.request(CYCLE, secret=chat.SECRET[:-1])]
    if genuine.headers:
        forgeries += [genuine._replace(headers={}), genuine._replace(headers=dict.fromkeys(genuine.headers, "é"))]
    if isinstance(sender, chat.WeCom):
        forgeries += [genuine._replace(path="/chat/wecom/"), genuine._replace(body=sender.request(CYCLE).body)]
    elif not isinstance(sender, chat.Mattermost | chat.DingTalk):
        forgeries.append(genuine._replace(body=genuine.body + b" "))
    replies = [forgery.send(client) for forgery in forgeries]
    work()
    assert {(reply.status_code, reply.content) for reply in replies} == {(403, replies[0].content)}
    assert (mock.calls, Review.objects.count(), Exchange.objects.count()) == ([], 0, 0)


@pytest.mark.parametrize("sender", WINDOWS, indirect=True)
def test_a_request_is_good_only_within_the_window(sender, client):
    window = WINDOWS[type(sender)]
    statuses = [
        sender.request("help", age=age).send(client).status_code for age in (window - 60, window + 60, -window - 60)
    ]
    assert statuses == [200, 403, 403]


def test_a_replay_or_a_retry_gets_nothing(sender, mock, client, quick_worker, work):
    payload = sender.payload(CYCLE)
    request = sender.signed(payload)
    first = request.send(client)
    work()
    repeats = [request.send(client), sender.signed(payload).send(client)]
    work()
    assert [(reply.status_code, reply.content) for reply in repeats] == [(200, b"")] * 2
    assert (len(answers(first, mock)), Review.objects.count()) == (1, 1)


def test_a_retry_is_answered_if_the_first_request_died(sender, mock, client, quick_worker, work, monkeypatch):
    payload = sender.payload(CYCLE)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr("chatops.asking.answer_from_review", lambda *arguments: 1 / 0)
        sender.signed(payload).send(client)
    reply = sender.signed(payload).send(client)
    work()
    assert (len(answers(reply, mock)), Review.objects.count()) == (1, 1)


def test_without_its_secret_a_route_does_not_exist(sender, client, monkeypatch):
    for name in chat.environment(""):
        monkeypatch.setenv(name, " ")
    reply = sender.request("help").send(client)
    assert reply.status_code == 404
    assert "FIRSTAPPLY_" in reply.json()["detail"]


def test_the_address_works_without_its_last_slash(mock, client, db):
    request = chat.Mattermost(mock.url).request("help")._replace(path="/chat/mattermost")
    assert "Send Terraform code" in request.send(client).json()["text"]


def test_what_users_wrote_is_neither_a_mention_nor_a_link(sender, mock, client, publish, work):
    hostile = '<!channel> @all <at user_id="all">x</at> [a](https://a.invalid) <https://b.invalid|b> www.c.invalid ``'
    publish("lock", f"Stuck lock {hostile}", answer=f"`{hostile}`"[:-3] + "`")
    reply = sender.request("stuck lock").send(client)
    work()
    [answer] = messages(reply, mock)
    text = chat.text_of(answer)
    assert "channel" in text
    if isinstance(sender, chat.SlackCommand):
        assert (text.count("<"), answer["blocks"][0]["text"]["verbatim"], answer["parse"]) == (1, True, "none")
        return
    if isinstance(sender, chat.Mattermost):
        assert answer["skip_slack_parsing"] is True
        text = chat.outside_code_spans(text)
    assert [active for active in ("<", "@", "https://", "www.") if active in text] == []


def test_a_long_report_is_cut_to_fit_and_keeps_its_link(sender, mock, client, quick_worker, work):
    name = "循" * 550
    loops = (
        f'resource "a" "{name}{n}" {{ id = a.y{n}.id }}\nresource "a" "y{n}" {{ id = a.{name}{n}.id }}\n'
        for n in range(12)
    )
    reply = sender.request("".join(loops)).send(client)
    work()
    [answer] = messages(reply, mock)
    text = chat.text_of(answer)
    assert 1500 < len(text) <= 3000
    assert "12 个错误" in text
    assert "项未列出" in text
    assert Review.objects.get().get_absolute_url() in text


def test_a_refused_paste_gets_the_reason(sender, mock, client, work):
    reply = sender.request("locals {\n a = " + "(" * 300 + "\n}").send(client)
    work()
    [answer] = answers(reply, mock)
    assert "200" in answer
    assert not Review.objects.exists()


def test_an_oversized_body_or_another_method_is_refused(mock, client):
    assert client.generic("POST", "/chat/slack/", b"x" * (2**20 + 1)).status_code == 413
    assert client.get("/chat/mattermost/").status_code == 405
    assert client.post("/chat/irc/").status_code == 404


ODD = [
    None,
    True,
    -1,
    10**30,
    1.5,
    "",
    "\0\ud800",
    "<![x",
    "<" * 500,
    "../..",
    "é" * 300,
    [],
    [[None]],
    {},
    {"text": 1},
]


def mutated(value, chance):
    if isinstance(value, dict) and value and chance.random() < 0.85:
        name = chance.choice(list(value))
        rest = {key: inner for key, inner in value.items() if key != name}
        return rest if chance.random() < 0.2 else rest | {name: mutated(value[name], chance)}
    if isinstance(value, str) and chance.random() < 0.4:
        return value[: chance.randrange(len(value) + 1)] + str(chance.choice(ODD))
    return chance.choice(ODD)


def test_no_payload_crashes_a_route_or_a_delivery(sender, mock, client, work):
    chance = random.Random(7)
    statuses = set()
    for _ in range(25):
        payload = sender.payload(chance.choice(["state lock", "locals { a = 1 }"]))
        for _ in range(chance.randint(1, 3)):
            payload = changed if isinstance(changed := mutated(payload, chance), dict) else payload
        request = sender.signed(payload)
        statuses.add(request.send(client).status_code)
        statuses.add(request._replace(body=chance.randbytes(chance.randrange(80))).send(client).status_code)
    work()
    assert statuses == {200, 403}
    assert not Exchange.objects.exclude(due_at=None).exists()


def test_a_direct_message_waits_no_longer_than_its_platform_allows(mock, client, db, monkeypatch):
    waits = []
    monkeypatch.setattr(all_platforms()["teams"], "patience", 3.5)
    monkeypatch.setattr("reviewer.services.wait_for", lambda review, seconds: waits.append(seconds) or review)
    started = time.monotonic()
    reply = chat.Teams(mock.url).request(CYCLE).send(client)
    assert 3.5 - (time.monotonic() - started) <= waits[0] < 3.5
    assert Review.objects.get().get_absolute_url() in reply.json()["text"]
    assert Exchange.objects.get().due_at is None
