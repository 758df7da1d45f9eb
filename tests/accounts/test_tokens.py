from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone
from rest_framework.test import APIClient

from accounts.models import Token, User
from tests.support.reviews import CLEAN

REVIEWS = "/api/v1/reviews/"


def get_with(secret):
    return APIClient().get(REVIEWS, headers={"Authorization": f"Bearer {secret}"})


def token_command(*arguments):
    output = StringIO()
    call_command("token", *arguments, stdout=output)
    return output.getvalue()


def test_only_a_digest_is_stored_and_use_is_recorded(reader):
    token, secret = Token.issue(reader)
    assert get_with(secret).status_code == 200
    row = Token.objects.values().get(pk=token.pk)
    assert secret not in str(row)
    assert row["last_used_at"] is not None


def test_no_token_is_a_401_in_json(db):
    response = APIClient().get(REVIEWS)
    assert (response.status_code, response["WWW-Authenticate"]) == (401, "Bearer")
    assert "credentials" in response.json()["detail"]


def test_unknown_expired_and_deactivated_tokens_are_refused(reader, editor):
    expired = Token.issue(reader, expires_at=timezone.now() - timedelta(seconds=1))[1]
    deactivated = Token.issue(editor)[1]
    User.objects.filter(pk=editor.pk).update(is_active=False)
    for secret, cause in ("fa_nothing", "unknown"), (expired, "expired"), (deactivated, "revoked"):
        response = get_with(secret)
        assert response.status_code == 401
        assert cause in response.json()["detail"]


@pytest.mark.parametrize(
    ("scope", "review", "article"), [("read", 403, 403), ("review", 202, 403), ("write", 202, 201)]
)
def test_a_scope_limits_what_may_be_written(editor, api_for, scope, review, article):
    api = api_for(editor, scope)
    assert api.get(REVIEWS).status_code == 200
    assert api.post(REVIEWS, {"text": CLEAN}).status_code == review
    assert (
        api.post("/api/v1/articles/", {"title": "Why is the plan slow?", "question": "It is."}).status_code == article
    )


def test_the_command_makes_the_user_and_prints_only_the_token(db):
    printed = token_command("ci", "--role", "editor", "--days", "30")
    assert len(printed.split()) == 1
    assert get_with(printed.strip()).status_code == 200
    token = Token.objects.get()
    assert (token.user.role, token.user.has_usable_password()) == ("editor", False)
    assert token.expires_at > timezone.now() + timedelta(days=29)


def test_the_command_keeps_a_role_unless_told(admin):
    token_command("Admin")
    assert User.objects.get().is_admin


def test_the_command_refuses_a_bad_name(db):
    with pytest.raises(CommandError, match="valid username"):
        token_command("two words")
    assert not User.objects.exists()
