from datetime import timedelta

import pytest
from django.db.models.functions import Now

from chatops import delivery
from chatops.models import Exchange
from chatops.platforms import all_platforms
from knowledge import builtin, code_checks, services
from tests.support.chat import SENDERS, MockPlatform, environment
from tests.support.reviews import CYCLE_RULE, run_queued_reviews


@pytest.fixture
def mock(monkeypatch):
    with MockPlatform() as platform:
        for name, value in environment(platform.url).items():
            monkeypatch.setenv(name, value)
        yield platform


@pytest.fixture(params=SENDERS, ids=lambda kind: kind.__name__)
def sender(request, mock, db):
    return request.param(mock.url)


@pytest.fixture(autouse=True)
def _no_waiting(monkeypatch):
    for platform in all_platforms().values():
        monkeypatch.setattr(platform, "patience", 0)


@pytest.fixture
def quick_worker(monkeypatch):
    """A review is done before anyone waits for it."""

    def wait_for(review, seconds):
        run_queued_reviews()
        review.refresh_from_db()
        return review

    monkeypatch.setattr("reviewer.services.wait_for", wait_for)


@pytest.fixture
def work():
    """Does what workers would. With `later`, the pauses before retries have passed."""

    def run(later=False):
        if later:
            Exchange.objects.exclude(due_at=None).update(due_at=Now() - timedelta(seconds=1))
        run_queued_reviews()
        while delivery.due().exists():
            delivery.deliver_next()

    return run


@pytest.fixture
def publish(db, monkeypatch):
    monkeypatch.setattr(code_checks, "checkers", [])

    def article(slug, title, language="en", **fields):
        fields = {"title": title, "status": "published", **fields}
        return services.create_article(fields, user=None, language=language, slug=slug)

    return article


@pytest.fixture
def articles(publish):
    builtin.load_library([CYCLE_RULE])
    publish("backup", "数据库备份保留多久", "zh", answer="快照保留三十天。")
    publish(
        "lock",
        "Releasing a stuck state lock",
        answer="## Cause\n\nA pipeline was cancelled.\n\nIt happens.\n\n## Fix\n\nRun `terraform force-unlock`.",
        errors=["Error: Error acquiring the state lock"],
    )
