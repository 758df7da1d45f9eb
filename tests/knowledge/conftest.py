import pytest

from knowledge import code_checks, services

ANSWER = "First line.\n\nSecond line.\n\nThird line."


@pytest.fixture(autouse=True)
def _no_reviewer(monkeypatch, request):
    if "real_reviewer" not in request.fixturenames:
        monkeypatch.setattr(code_checks, "checkers", [])


@pytest.fixture
def real_reviewer():
    """Leaves the reviewer registered, as it is on a running site."""


@pytest.fixture
def article(editor):
    fields = {"title": "State lock is stuck", "question": "Why?", "answer": ANSWER, "tags": ["state"]}
    return services.create_article(fields | {"status": "published"}, user=editor, language="en", slug="lock")


@pytest.fixture
def question(reader):
    fields = {"title": "Plan hangs on the runner", "question": "It never ends.", "tags": ["ci"]}
    return services.create_article(fields, user=reader, language="en", slug="hang", asked=True)
