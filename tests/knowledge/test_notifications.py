import pytest

from knowledge import services
from knowledge.models import Notification
from knowledge.tasks import email_notification


def heard():
    return sorted(Notification.objects.values_list("user__username", "kind"))


def test_the_asker_hears_of_an_answer_until_they_read_it(question, reader, other_reader, client_for):
    services.add_answer(question, {"en": "My own"}, user=reader)
    answer = services.add_answer(question, {"en": "So."}, user=other_reader)
    assert heard() == [("reader", "answered")]
    client = client_for(reader)
    page = client.get("/notifications/").text
    assert "other-reader answered “Plan hangs on the runner”" in page and f"#answer-{answer.pk}" in page
    assert "Mark all as read" in page
    client.get("/articles/hang/")
    assert not Notification.objects.get().unread
    assert "Mark all as read" not in client.get("/notifications/").text


def test_a_comment_and_an_acceptance_reach_the_answers_author(question, reader, other_reader, editor):
    answer = services.add_answer(question, {"en": "So."}, user=other_reader, notify=False)
    services.add_comment(question, "Why?", user=reader, answer=answer)
    services.accept_answer(answer, user=editor)
    services.accept_answer(answer, user=editor)
    assert heard() == [("other-reader", "accepted"), ("other-reader", "commented"), ("reader", "accepted")]


def test_the_asker_of_a_duplicate_follows_the_article_that_was_kept(article, question, editor):
    services.merge_duplicate(question, article, user=editor)
    services.add_answer(article, {"en": "More."}, user=editor)
    assert heard() == [("reader", "answered"), ("reader", "merged")]


@pytest.mark.parametrize("enabled", [True, False])
def test_mail_is_sent_where_smtp_is_set(
    question, reader, editor, settings, monkeypatch, mailoutbox, django_capture_on_commit_callbacks, enabled
):
    settings.EMAIL_ENABLED = enabled
    monkeypatch.setattr(email_notification, "delay", email_notification)
    reader.email = "reader@example.com"
    reader.save()
    services.edit_article(question, {"title": "Two\r\nBcc: lines"}, user=reader, language="en")
    with django_capture_on_commit_callbacks(execute=True):
        answer = services.add_answer(question, {"en": "password = hunter2"}, user=editor)
    assert len(mailoutbox) == enabled
    for mail in mailoutbox:
        assert (mail.to, mail.subject) == (["reader@example.com"], "[FirstApply] editor answered “Two Bcc: lines”")
        assert f"{settings.SITE_URL}/articles/hang/#answer-{answer.pk}" in mail.body
        assert "hunter2" not in mail.body
