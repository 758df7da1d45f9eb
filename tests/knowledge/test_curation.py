import datetime

import pytest
from django.core.exceptions import PermissionDenied, ValidationError

from knowledge import services
from knowledge.links import article_links
from knowledge.models import Article


def test_a_question_moves_through_the_queue(question, other_reader, editor, client_for):
    client = client_for(editor)

    def places():
        return [name for name, _, count in client.get("/queue/").context["tabs"] if count]

    assert places() == ["unanswered"]
    answer = services.add_answer(question, {"en": "So."}, user=other_reader)
    assert places() == ["answers"]
    client.post(f"/articles/hang/answers/{answer.pk}/accept/")
    assert places() == ["drafts"]
    client.post("/articles/hang/status/", {"status": "published"})
    assert places() == []
    services.add_answer(question, {"en": "Or so."}, user=other_reader)
    services.edit_article(question, {"verified_on": datetime.date(2020, 1, 1)}, user=editor, language="en")
    assert places() == ["answers", "overdue"]
    client.post("/articles/hang/verify/")
    assert places() == []


def test_merging_loses_nothing_and_redirects(article, question, reader, other_reader, editor, client_for):
    answer = services.add_answer(question, {"en": "Unlock it."}, user=other_reader)
    services.set_helped(answer, True, user=reader)
    services.add_comment(question, "Worked", user=reader, answer=answer)
    reply = client_for(editor).post("/articles/hang/merge/", {"into": "http://testserver/articles/lock/?lang=en"})
    assert reply.url == "/articles/lock/"

    client = client_for(reader)
    page = client.get("/articles/hang/", follow=True)
    assert page.redirect_chain == [("/articles/lock/", 302)]
    copied = page.context["answers"][1]
    assert (copied.answer.body_en, copied.answer.author, copied.helped) == ("Unlock it.", other_reader, 1)
    assert [comment.body for comment in copied.comments] == ["Worked"]
    assert page.context["text"].also_asked == ["Plan hangs on the runner"]
    assert "It never ends." in client.get("/articles/hang/?original").text

    services.set_status(question, "draft", user=editor)
    assert client.get("/articles/hang/").status_code == 200


def test_redirects_never_chain_or_loop(article, question, editor):
    third = services.create_article({"title": "Third", "status": "published"}, user=editor, language="en")
    services.merge_duplicate(question, article, user=editor)
    services.merge_duplicate(article, third, user=editor)
    question.refresh_from_db()
    assert question.merged_into == third
    for duplicate, target in [(third, question), (third, third), (question, third)]:
        with pytest.raises(ValidationError):
            services.merge_duplicate(duplicate, target, user=editor)


def test_an_article_is_not_merged_into_a_private_draft_or_by_a_reader(article, question, editor, reader):
    draft = services.create_article({"title": "Draft"}, user=editor, language="en")
    with pytest.raises(ValidationError, match="Publish it first"):
        services.merge_duplicate(article, draft, user=editor)
    with pytest.raises(PermissionDenied):
        services.merge_duplicate(question, article, user=reader)


def test_an_archived_article_can_be_read_but_not_answered(article, editor, reader, client_for):
    services.set_status(article, "archived", user=editor)
    assert "is archived" in client_for(reader).get("/articles/lock/").text
    reply = client_for(reader).post("/articles/lock/answers/", {"body": "My long answer"})
    assert (reply.status_code, "My long answer" in reply.text) == (400, True)


def test_links_come_in_the_readers_language_and_skip_drafts(article, question, django_assert_num_queries):
    services.edit_article(article, {"title": "状态锁"}, user=None, language="zh")
    with django_assert_num_queries(1):
        links = article_links(["lock", "hang", "none"], "zh")
    assert links == {"lock": {"slug": "lock", "title": "状态锁", "url": "/articles/lock/"}}
    assert article_links(["lock"], "en")["lock"]["title"] == "State lock is stuck"


def test_the_queue_publishes_verifies_and_archives_what_is_ticked(editor, reader, client_for):
    for slug in "abc":
        services.create_article({"title": slug, "answer": "So."}, user=None, language="en", slug=slug)
    services.set_status(Article.objects.get(slug="c"), "published", user=None)
    assert client_for(reader).post("/queue/", {"action": "published", "slug": "a"}).status_code == 403
    client = client_for(editor)
    assert client.post("/queue/", {"action": "draft", "slug": "c"}).status_code == 400
    assert "Tick at least one" in client.post("/queue/", {"action": "verify", "slug": "\0"}, follow=True).text
    assert "Never verified" in client.get("/queue/?show=overdue").text
    for action, slug in [("published", "a"), ("archived", "b"), ("verify", "c")]:
        assert client.post("/queue/?show=drafts", {"action": action, "slug": slug}).url == "/queue/?show=drafts"
    assert dict(Article.objects.values_list("slug", "status")) == {"a": "published", "b": "archived", "c": "published"}
    assert not any(count for _name, _label, count in client.get("/queue/").context["tabs"])


def test_an_editor_reading_the_newer_language_is_led_to_the_one_behind(article, editor, reader, client_for):
    services.edit_article(article, {"title": "状态锁"}, user=None, language="zh")
    services.edit_article(article, {"answer": "New."}, user=None, language="en")
    assert 'edit/?lang=zh">Update it' in client_for(editor).get("/articles/lock/").text
    assert "Update it" not in client_for(reader).get("/articles/lock/").text


def test_notes_without_tags_are_related_by_their_titles_alone(editor, client_for):
    titles = {"a": "Restoring the database", "b": "Database restore drill", "c": "Printers"}
    for slug, title in titles.items():
        fields = {"title": title, "answer": "Restoring the database comes first.", "status": "published"}
        services.create_article(fields, user=None, language="en", slug=slug)
    assert [hit["slug"] for hit in client_for(editor).get("/articles/a/").context["related"]] == ["b"]
