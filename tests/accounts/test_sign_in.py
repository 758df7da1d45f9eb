import pytest
from django.core.exceptions import PermissionDenied
from django.core.management import call_command
from django.http import HttpResponse
from django.test import Client

from accounts import first_admin
from accounts.access import role_required
from accounts.models import Role, User
from tests.support.server import PASSWORD


def new_admin(name):
    return {"username": name, "password1": PASSWORD, "password2": PASSWORD}


@pytest.mark.parametrize("path", ["/", "/reviews/", "/articles/", "/search/"])
def test_pages_need_a_member(db, client, path):
    assert client.get(path).url == f"/accounts/sign-in/?next={path}"


def test_signing_in_and_out(reader, client):
    assert (
        "Wrong username or password" in client.post("/accounts/sign-in/", {"username": "reader", "password": "no"}).text
    )
    assert client.post("/accounts/sign-in/", {"username": "reader", "password": PASSWORD}).url == "/"
    assert client.get("/").status_code == 200
    client.post("/accounts/sign-out/")
    assert client.get("/").status_code == 302


def test_a_name_is_known_in_any_case_and_the_exact_one_wins(reader, client):
    assert client.post("/accounts/sign-in/", {"username": "Reader", "password": PASSWORD}).url == "/"
    namesake = User.objects.create_user("Reader")
    assert [User.objects.named(name) for name in ("reader", "Reader")] == [reader, namesake]


def test_the_set_up_link_makes_one_admin_once(db, client):
    link = first_admin.link()
    assert client.post(link, new_admin("first")).url == "/"
    assert client.get("/").status_code == 200
    assert first_admin.link() is None

    User.objects.update(role=Role.READER)
    Client().post(link, new_admin("second"))
    assert [user.username for user in User.objects.all()] == ["first"]


def test_another_link_makes_nobody(db, client):
    assert client.post("/accounts/set-up/wrong/", new_admin("first")).status_code == 404
    assert not User.objects.exists()


def test_an_admin_with_only_a_token_does_not_end_the_set_up(db):
    User.objects.create_user("bot", role=Role.ADMIN)
    assert first_admin.link()


def test_createsuperuser_makes_an_admin(db):
    call_command("createsuperuser", "--noinput", "--username", "boss", "--email", "", verbosity=0)
    assert User.objects.get().is_admin


def test_a_role_includes_the_ones_below_it(rf, reader, editor, admin):
    view = role_required(Role.EDITOR)(lambda request: HttpResponse())
    request = rf.get("/")
    for request.user in editor, admin:
        assert view(request).status_code == 200
    request.user = reader
    with pytest.raises(PermissionDenied):
        view(request)
