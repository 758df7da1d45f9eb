import pytest
from django.db import OperationalError

from reviewer import storage


@pytest.mark.parametrize("path", ["/", "/api/v1/reviews/"])
def test_a_full_disk_is_named(reader, client_for, monkeypatch, path):
    def full(*arguments):
        raise OperationalError("database or disk is full")

    monkeypatch.setattr(storage, "save_bundle", full)
    client = client_for(reader)
    client.raise_request_exception = False
    response = client.post(path, {"text": "locals {}"})
    assert response.status_code == 503
    assert "disk is full" in response.text


def test_a_missing_page_is_a_styled_404(reader, client_for):
    response = client_for(reader).get("/nowhere/")
    assert response.status_code == 404
    assert "There is nothing at this address" in response.text
    assert response["Content-Security-Policy"].startswith("default-src 'self'")


def test_a_missing_api_route_is_json(reader, api_for):
    response = api_for(reader).get("/api/v1/nowhere/")
    assert response.status_code == 404
    assert "nothing at this address" in response.json()["detail"]


def test_an_api_route_works_without_its_last_slash(reader, api_for):
    assert api_for(reader).post("/api/v1/reviews", {"text": "locals {}"}).status_code == 202


def test_a_token_sent_another_way_is_told_the_header(db, client):
    response = client.get("/api/v1/rules/", headers={"Authorization": "Token fa_0"})
    assert (response.status_code, response["WWW-Authenticate"]) == (401, "Bearer")
    assert "Authorization: Bearer" in response.json()["detail"]


def test_another_host_name_is_told_which_setting_to_change(db, client, caplog):
    response = client.get("/accounts/sign-in/", headers={"Host": "firstapply.invalid"})
    assert response.status_code == 400
    assert "FIRSTAPPLY_URL" in response.text
    assert caplog.messages == ["Refused the host name 'firstapply.invalid', which is not that of FIRSTAPPLY_URL."]


def test_healthz_needs_no_token_and_takes_any_host_name(db, client):
    assert client.get("/healthz", headers={"Host": "pod.invalid"}).json() == {"status": "ok", "workers": 0}


def test_a_request_past_the_limit_is_refused_by_name(reader, api_for, settings):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 2**19
    response = api_for(reader).post("/api/v1/reviews/", {"text": "#" * 2**19})
    assert response.status_code == 413
    assert "0.5 MB (FIRSTAPPLY_MAX_REQUEST_MB)" in response.json()["detail"]


def test_lang_translates_api_errors_and_is_checked(reader, api_for):
    api = api_for(reader)
    assert "二者选其一" in api.post("/api/v1/reviews/?lang=zh", {}).json()["detail"]
    assert api.get("/api/v1/reviews/?lang=fr").status_code == 400
