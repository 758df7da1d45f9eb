import json

from django.core.management import call_command

from knowledge import services
from knowledge.models import Article
from knowledge.search import find, index
from knowledge.search.models import Entry, IndexState, Posting, Term, Word
from tests.support.server import Server


def contents():
    return [
        sorted(model.objects.values_list(*(f.attname for f in model._meta.concrete_fields)))
        for model in (Posting, Term, Word)
    ]


def test_changes_leave_the_index_as_a_rebuild_would(notes):
    services.edit_article(notes["lock"], {"title": "Wombat trouble", "tags": ["zoo"]}, user=None, language="en")
    services.add_answer(notes["lock"], {"en": "Feed the quokka."}, user=None)
    services.set_status(notes["peering"], "archived", user=None)
    Article.objects.filter(slug="backup").delete()
    incremental = contents()
    call_command("reindex")
    assert contents() == incremental
    assert [hit.slug for hit in find.search("wombat quokka", tag="zoo").hits] == ["lock"]
    assert find.search("subnet routes").hits == find.search("releasing").hits == []


def test_migrating_rebuilds_an_index_of_another_version(notes):
    IndexState.objects.update(version="older")
    Posting.objects.all().delete()
    index.on_migrated()
    assert find.search("state lock").hits


def test_migrating_adds_what_is_missing(notes):
    Entry.objects.filter(article=notes["lock"]).delete()
    index.on_migrated()
    assert find.search("state lock").hits


SEARCHES = """
import json
from django.core.management import call_command
from knowledge import services
from knowledge.builtin import load_library
from knowledge.models import Article
from knowledge.search import find, lookup

call_command("migrate", verbosity=0)
load_library(["dependency-cycle", "aws-security-group-cycle", "aws-user-data-cycle", "self-reference"])
services.edit_article(Article.objects.get(slug="self-reference"), {"title": "Own id"}, user=None, language="en")
lookup.CANDIDATES, lookup.POSTINGS_READ = 2, 12
queries = ["循環依賴", "secuirty group", "Error: Cycle: aws_eip.a, aws_instance.b", "own addr"]
found = [find.search(q, tag=tag, typing=True).hits for q in queries for tag in (None, "cycle")]
print(json.dumps([[(hit.slug, hit.score, hit.snippet) for hit in hits] for hits in found]))
"""


def test_postgresql_ranks_as_sqlite_does(postgres_url, tmp_path):
    def searches(url):
        site = Server(tmp_path, DJANGO_SETTINGS_MODULE="tests.settings", TEST_DATABASE_URL=url)
        return json.loads(site.run("shell", "--no-imports", "-c", SEARCHES))

    on_sqlite = searches("")
    assert all(on_sqlite)
    assert searches(postgres_url) == on_sqlite
