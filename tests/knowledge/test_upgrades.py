import pytest
from django.core.management import call_command

from knowledge import library, services
from knowledge.builtin import load_library
from knowledge.models import Article, Upstream


@pytest.fixture
def ship(tmp_path, db):
    def release(answer="one\n\ntwo\n\nthree", tags="aws"):
        front = f"---\ntitle: Cycle\ntags: [{tags}]\nrules: [loop]\nverified: 2026-01-02\n---\n"
        (tmp_path / "loop.en.md").write_text(f"{front}Q\n\n## Fix\n{answer}\n")
        (tmp_path / "loop.zh.md").write_text("---\ntitle: 循环\n---\n问\n\n## 解决办法\n答\n", encoding="utf-8")
        load_library(folder=tmp_path)
        return Article.objects.get(slug="loop")

    return release


def change(article, editor, old, new):
    services.edit_article(article, {"answer": article.answer_text().replace(old, new)}, user=editor, language="en")


def test_migrate_loads_the_library(db, settings, monkeypatch):
    settings.LOAD_LIBRARY_ON_MIGRATE = True
    monkeypatch.setattr(library, "slugs", lambda folder: ["aws-eip-vpc-argument"])
    call_command("migrate", verbosity=0)
    article = Article.objects.published().get()
    assert article.answer_text("zh") == library.load(article.slug, "zh").answer


def test_loading_again_costs_one_query(ship, tmp_path, django_assert_num_queries):
    article = ship()
    assert (article.builtin, article.rules, article.answer_text("zh")) == (True, ["loop"], "## 解决办法\n答")
    with django_assert_num_queries(1):
        assert load_library(folder=tmp_path) == 0


def test_an_unedited_article_is_updated_quietly(ship):
    ship()
    article = ship("new")
    assert (article.answer_text(), article.revision, article.upstream.unreviewed_since) == ("## Fix\nnew", 2, None)
    assert article.text("zh").behind_since is None


def test_an_upgrade_keeps_the_teams_work_and_shows_what_changed(ship, editor, reader, client_for):
    article = ship()
    change(article, editor, "one", "ours")
    services.edit_article(article, {"tags": ["aws", "team"]}, user=editor, language="en")
    services.add_answer(article, {"en": "Our way"}, user=reader)
    article = ship("shipped\n\ntwo\n\nTHREE", tags="aws, graph")
    assert [answer.body_en for answer in article.answers.all()] == ["## Fix\nours\n\ntwo\n\nTHREE", "Our way"]
    assert [tag.name for tag in article.tags.all()] == ["aws", "graph", "team"]
    client = client_for(editor)
    assert "An upgrade changed" in client.get("/articles/loop/").text
    assert "Cycle" in client.get("/queue/?show=upgrades").text
    page = client.get("/articles/loop/upgrade/").text
    assert "shipped" in page and "Overlaps the team" in page

    client.post("/articles/loop/upgrade/")
    assert Upstream.objects.get().unreviewed_since is None
    assert client_for(reader).post("/articles/loop/upgrade/", {"take_shipped": ""}).status_code == 403
    client.post("/articles/loop/upgrade/", {"take_shipped": ""})
    assert [answer.body_en for answer in article.answers.all()] == ["## Fix\nshipped\n\ntwo\n\nTHREE", "Our way"]


def test_the_teams_accepted_answer_and_archiving_outlast_an_upgrade(ship, editor):
    article = ship()
    services.accept_answer(services.add_answer(article, {"en": "Ours"}, user=editor), user=editor)
    services.set_status(article, "archived", user=editor)
    article = ship("new")
    assert (article.answer_text(), article.status) == ("Ours", "archived")
    assert article.answers.get(builtin=True).body_en == "## Fix\nnew"


@pytest.mark.parametrize(("edited", "status"), [(False, "archived"), (True, "published")])
def test_a_withdrawn_article_is_archived_unless_the_team_worked_on_it(ship, tmp_path, editor, edited, status):
    article = ship()
    if edited:
        change(article, editor, "one", "ours")
    (tmp_path / "loop.en.md").unlink()
    load_library(folder=tmp_path)
    assert Article.objects.get().status == status
    assert ship().status == "published"


def test_a_teams_article_makes_way_for_a_new_built_in_one(ship, editor):
    services.create_article({"title": "Ours"}, user=editor, language="en", slug="loop")
    assert ship().builtin
    assert Article.objects.get(slug="loop-team").text().title == "Ours"


def test_a_malformed_file_does_not_stop_the_others(ship, tmp_path, caplog):
    (tmp_path / "broken.en.md").write_text("no front matter")
    ship()
    assert "broken.en.md" in caplog.text
    assert Article.objects.count() == 1
