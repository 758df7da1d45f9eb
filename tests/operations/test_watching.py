import json
import logging
from datetime import timedelta

import pytest
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from kbsite.logs import JSONFormatter
from reviewer import services
from reviewer.jobs import protocol
from reviewer.models import Review, Worker
from tests.support.reviews import CLEAN, CYCLE, run_queued_reviews
from tests.support.server import Server


@pytest.fixture
def queue(reader):
    """One review in each state, a live worker and a dead one."""
    Worker.objects.create(name="1@<live>", concurrency=3, seen_at=timezone.now())
    Worker.objects.create(name="2@dead", concurrency=5, seen_at=timezone.now() - timedelta(hours=1))
    services.submit_paste(reader, CYCLE)
    run_queued_reviews()
    for _ in range(3):
        services.submit_paste(reader, CLEAN)
    protocol.fail(protocol.claim("1@<live>", "a"), protocol.OUT_OF_ATTEMPTS)
    protocol.claim("1@<live>", "b")
    Review.objects.filter(status="queued").update(created_at=timezone.now() - timedelta(minutes=10))


def test_metrics_describe_the_queue_to_a_scraper_by_any_host_name(queue, client, settings):
    settings.METRICS_TOKEN = "scraper"
    reply = client.get("/metrics", headers={"Authorization": "Bearer scraper", "Host": "unnamed.invalid"})
    samples = [sample for family in text_string_to_metric_families(reply.text) for sample in family.samples]
    values = {(sample.name.removeprefix("firstapply_"), *sample.labels.values()): sample.value for sample in samples}
    assert [values["reviews", status] for status in ("queued", "running", "done", "failed")] == [1, 1, 1, 1]
    assert (values["workers",], values["worker_processes",], values["recent_reviews", "failed"]) == (1, 3, 1)
    assert values["longest_wait_seconds",] > 599 > values["recent_turnaround_seconds", "100"]


def test_metrics_are_not_public(client, editor, admin, api_for, settings):
    for settings.METRICS_TOKEN in ("", "scraper"):
        for header in ("", "Bearer", "Bearer ", "Bearer wrong", "Bearer é"):
            assert client.get("/metrics", headers={"Authorization": header}).status_code == 401
    assert api_for(editor).get("/metrics").status_code == 401
    assert api_for(admin, "read").get("/metrics").status_code == 200


def test_the_status_page_is_for_admins_in_either_language(queue, admin, editor, client_for):
    assert client_for(editor).get("/operations/").status_code == 403
    page = client_for(admin).get("/operations/").text
    assert all(words in page for words in ("1@&lt;live&gt;", "1 / 3", "Not responding", "3 attempts"))
    Worker.objects.all().delete()
    page = client_for(admin).get("/operations/", headers={"Accept-Language": "zh-CN"}).text
    assert all(words in page for words in ("没有正在运行的 worker", "3 次尝试"))


def test_a_request_is_logged_with_its_id_and_without_its_address(db, client, caplog):
    caplog.set_level(logging.INFO, "kbsite")
    caplog.handler.setFormatter(JSONFormatter())
    reply = client.get("/search/?q=secret", headers={"X-Request-ID": "from-proxy"})
    entry = json.loads(caplog.text)
    assert (entry["route"], entry["status"], entry["request_id"]) == ("search:results", 302, reply["X-Request-ID"])
    assert entry["request_id"] == "from-proxy"
    assert "secret" not in caplog.text
    assert client.get("/", headers={"X-Request-ID": 'a" b'})["X-Request-ID"].isalnum()


def test_behind_tls_only_a_request_that_the_proxy_calls_plain_is_redirected(db, client, settings):
    settings.SECURE_SSL_REDIRECT, settings.SECURE_PROXY_SSL_HEADER = True, ("HTTP_X_FORWARDED_PROTO", "https")
    said = [{}, {"X-Forwarded-Proto": "https"}, {"X-Forwarded-Proto": "http"}]
    assert [client.get("/api/v1/rules/", headers=headers).status_code for headers in said] == [401, 401, 301]


def test_the_deployment_checks_pass_with_an_https_address(tmp_path):
    secure = Server(tmp_path, FIRSTAPPLY_URL="https://firstapply.example.com")
    assert "no issues" in secure.run("check", "--deploy", "--fail-level", "WARNING")
