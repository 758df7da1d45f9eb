import pytest
from django.core.exceptions import ValidationError

from knowledge import services
from knowledge.models import Article
from knowledge.signals import article_changed


def edit(article, language="en", revision=None, in_step=None, **fields):
    return services.edit_article(article, fields, user=None, language=language, revision=revision, in_step=in_step)


def test_each_change_is_one_revision_and_no_change_is_none(article):
    edit(article, title="New", tags=["B", "a", "b"])
    edit(article, title=" New ", tags=["a", "b"], question="Why?\r\n")
    assert [revision.state["en.title"] for revision in article.revisions.all()] == ["New", "State lock is stuck"]
    assert [tag.name for tag in article.tags.all()] == ["a", "b"]


def test_listeners_see_the_article_as_it_now_is(article):
    seen = []

    def listen(article, **_):
        seen.append((article.text().title, article.answer_text()))

    article_changed.connect(listen)
    edit(article, title="New", answer="Short")
    article_changed.disconnect(listen)
    assert seen == [("New", "Short")]


def test_two_edits_from_one_revision_are_both_kept(article):
    start = article.answer_text()
    edit(article, revision=1, title="Theirs", answer=start.replace("First", "1st"), tags=["state", "s3"])
    edit(article, revision=1, title="State lock is stuck", answer=start.replace("Third", "3rd"), tags=["lock"])
    assert (article.text().title, article.answer_text()) == ("Theirs", "1st line.\n\nSecond line.\n\n3rd line.")
    assert [tag.name for tag in article.tags.all()] == ["lock", "s3"]


def test_overlapping_edits_save_nothing_and_hand_back_both(article):
    start = article.answer_text()
    edit(article, revision=1, answer=start.replace("First", "Theirs").replace("Third", "3rd"))
    with pytest.raises(services.EditConflict) as raised:
        edit(article, revision=1, title="Mine", answer=start.replace("First", "Mine"))
    assert raised.value.overlaps == {"answer": [("Mine line.", "Theirs line.")]}
    assert raised.value.merged == {"title": "Mine", "answer": "Mine line.\n\nSecond line.\n\n3rd line."}
    assert Article.objects.get().revision == raised.value.revision == 2


def test_a_stale_form_does_not_overwrite_a_newly_accepted_answer(article, reader, editor):
    start = article.answer_text()
    services.accept_answer(services.add_answer(article, {"en": "Better."}, user=reader), user=editor)
    edit(article, revision=1, title="New", answer=start)
    assert article.answer_text() == "Better."


def test_restoring_brings_back_the_text_and_a_removed_answer_and_keeps_later_work(article, reader, editor):
    early = services.add_answer(article, {"en": "Early"}, user=reader)
    services.remove_answer(early, user=editor)
    edit(article, title="Worse", answer="Worse", tags=[])
    services.add_answer(article, {"en": "Late"}, user=reader)
    edit(article, "zh", title="状态锁", answer="回答")
    services.restore_revision(article, 2, user=editor)
    assert (article.text("en").title, article.text("zh").title) == ("State lock is stuck", "状态锁")
    assert [answer.body("en")[:5] for answer in article.answers.all()] == ["First", "Early", "Late"]
    assert (article.answer_text("zh"), article.tags.get().name, article.revision) == ("回答", "state", 7)


def behind(article):
    return [text.language for text in article.translations.all() if text.behind_since]


def test_a_translation_falls_behind_and_catches_up(article):
    edit(article, "zh", title="状态锁", answer="回答")
    edit(article, tags=["other"])
    assert behind(article) == []
    edit(article, answer="Changed")
    assert behind(article) == ["zh"]
    edit(article, "zh", in_step=False, title="状态锁。")
    assert behind(article) == ["zh"]
    edit(article, "zh", answer="已更新")
    assert behind(article) == []
    edit(article, in_step=True, title="A typo less")
    assert behind(article) == []


def test_undoing_the_change_catches_the_translation_up(article):
    edit(article, "zh", title="状态锁")
    edit(article, answer="Changed")
    services.restore_revision(article, 2, user=None)
    assert behind(article) == []


@pytest.mark.parametrize(
    ("language", "fields", "complaint"),
    [
        ("en", {"title": " "}, "needs a title"),
        ("zh", {"question": "问"}, "needs a title"),
        ("zh", {"answer": "答"}, "needs a title"),
        ("en", {"answer": "x" * 100_001}, "the limit is 100000"),
        ("en", {"question": "a\0b"}, "null character"),
        ("en", {"tags": [f"t{n}" for n in range(101)]}, "At most 100"),
        ("fr", {"title": "x"}, "en or zh"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(article, language, fields, complaint):
    with pytest.raises(ValidationError, match=complaint):
        edit(article, language, **fields)
    assert Article.objects.get().revision == 1


def test_slugs_are_readable_and_never_collide(db):
    titles = [
        "Why won't café apply?",
        "Why won't café apply?",
        "terraform 状态锁",
        "terraform 循环",
        "AWS EIP vpc argument",
    ]
    slugs = [services.create_article({"title": title}, user=None, language="en").slug for title in titles]
    assert slugs[:2] == ["why-wont-cafe-apply", "why-wont-cafe-apply-2"]
    assert slugs[2] != slugs[3] and slugs[2].startswith("terraform-")
    assert slugs[4] == "aws-eip-vpc-argument-2"
