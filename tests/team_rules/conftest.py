import pytest

from knowledge.services import create_article
from reviewer import services as reviews
from reviewer.team_rules import services
from tests.support.reviews import run_queued_reviews
from tests.support.team_rules import ARTICLE, FAILING, FIXED, TOML


@pytest.fixture
def article(editor):
    return create_article(ARTICLE, user=editor, language="en", slug="dns-outage")


@pytest.fixture
def draft(article, editor):
    return services.create(article, services.Version(TOML, FAILING, FIXED), user=editor)


@pytest.fixture
def live(draft, editor):
    services.publish(draft, user=editor)
    return draft


@pytest.fixture
def reviewed():
    def review(owner, text=FAILING, **options):
        stored = reviews.submit_paste(owner, text, **options)
        run_queued_reviews()
        stored.refresh_from_db()
        return stored

    return review


@pytest.fixture
def press(draft, editor, client_for):
    """Presses a button on the rule's page, with some fields changed, and gives the text of the page that follows."""
    client = client_for(editor)

    def post(action, **changes):
        draft.refresh_from_db()
        fields = {name: getattr(draft, name) for name in ("text", "failing", "fixed", "revision")}
        reply = client.post(draft.get_absolute_url(), fields | changes | {"action": action}, follow=True)
        draft.refresh_from_db()
        return reply.text

    return post
