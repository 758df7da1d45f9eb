import re

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.test import Client

from accounts import invitations
from accounts.models import Role, User
from kbsite import environment
from tests.support import oidc

ADA = {"email": "ada@example.com", "email_verified": True, "name": "Ada"}


@pytest.fixture(scope="module")
def provider():
    with oidc.Provider() as running:
        yield running
        running.shutdown()


@pytest.fixture(autouse=True)
def _configured(db, settings, provider, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    domains = frozenset(["example.com"])
    settings.OIDC = environment.Provider(provider.issuer, oidc.CLIENT_ID, oidc.CLIENT_SECRET, domains)


@pytest.fixture
def visit(provider):
    def at_provider(client, claims, query="", key=None):
        return provider.authorize(client.get(f"/accounts/sso/{query}").url, claims, key)

    return at_provider


def test_someone_from_an_allowed_domain_joins_and_is_known_again_by_subject(client, visit):
    assert client.get(visit(client, ADA, "?next=/reviews/")).url == "/reviews/"
    assert client.get("/accounts/profile/").status_code == 200
    again = Client()
    assert again.get(visit(again, {"email": "new@example.org"}, "?next=//example.org/")).url == "/"
    assert list(User.objects.values_list("username", "role")) == [("ada", Role.READER)]
    User.objects.update(is_active=False)
    assert again.get(visit(again, ADA)).status_code == 403


@pytest.mark.parametrize("claims", [ADA | {"email": "ada@example.org"}, ADA | {"email_verified": False}, {}])
def test_anyone_else_needs_an_invitation(client, admin, visit, claims):
    refusal = client.get(visit(client, claims))
    assert refusal.status_code == 403
    assert ("has not verified" in refusal.text) == (claims.get("email_verified") is False)
    key = invitations.invite("", Role.EDITOR, actor=admin).split("/")[-2]
    assert client.get(visit(client, claims, f"?invitation={key}")).url == "/"
    assert User.objects.exclude(pk=admin.pk).get().role == Role.EDITOR


def test_an_address_never_opens_an_existing_account_but_its_owner_can_connect(client, admin, client_for, visit):
    User.objects.update(email=ADA["email"])
    assert client.get(visit(client, ADA)).status_code == 403
    own = client_for(admin)
    assert own.get(visit(own, ADA, "?connect=guess")).status_code == 403
    query = re.search(r"\?connect=\w+", own.get("/accounts/profile/").text)[0]
    assert own.get(visit(own, ADA, query)).url == "/accounts/profile/"
    client.get(visit(client, ADA))
    assert client.get("/accounts/members/").status_code == 200


@pytest.mark.parametrize("fault", [{"nonce": "x"}, {"aud": "x"}, {"iss": "https://example.org"}, {"exp": 1}])
def test_a_token_that_fails_a_check_is_refused(client, visit, fault):
    assert client.get(visit(client, ADA | fault)).status_code == 400
    assert not User.objects.exists()


def test_an_answer_for_another_browser_or_signed_with_another_key_is_refused(client, visit):
    assert Client().get(visit(client, ADA)).status_code == 400
    assert client.get(visit(client, ADA, key=oidc.new_key())).status_code == 400
    assert not User.objects.exists()


def test_a_provider_without_metadata_gives_an_error_page(client, settings, provider):
    settings.OIDC = settings.OIDC._replace(issuer=f"{provider.issuer}/wrong")
    assert client.get("/accounts/sso/").status_code == 502


def test_half_a_setting_is_named(monkeypatch):
    monkeypatch.setenv("FIRSTAPPLY_OIDC_ISSUER", "https://id.example.com")
    with pytest.raises(ImproperlyConfigured, match="FIRSTAPPLY_OIDC_CLIENT_ID"):
        environment.oidc_provider()
