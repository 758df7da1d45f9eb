"""The product as it is run: real web servers, real Celery workers, both brokers and both databases."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from tests.support.faults import Installation, many_at_once, survive
from tests.support.reviews import CLEAN, CYCLE, CYCLE_RULE
from tests.support.server import PASSWORD, ROOT, Server
from tests.support.services import wait_until

CELERY = (sys.executable, "-m", "celery", "--workdir", str(ROOT), "-A", "kbsite")


def assert_main_job_works(server):
    """A paste is reviewed by a worker, and its finding links to an article that search also finds."""
    status, report = server.api("POST", "reviews/?wait=60", json={"text": CYCLE})
    assert (status, report["status"]) == (201, "done"), server.log
    [finding] = report["findings"]
    assert (finding["rule"], finding["article"]["url"]) == (CYCLE_RULE, f"{server.url}/articles/{CYCLE_RULE}/")
    _, found = server.api("POST", "search/", json={"q": finding["article"]["title"]})
    assert found["results"][0]["slug"] == CYCLE_RULE


def assert_deleting_waits_for_findings_being_saved(site):
    _, source = site.web.api("POST", "reviews/?wait=60", json={"text": CYCLE})
    _, report = site.web.api("POST", "reviews/?wait=60", json={"text": CLEAN})
    with ThreadPoolExecutor() as pool, psycopg.connect(site.web.environment["DATABASE_URL"]) as worker:
        worker.execute("UPDATE reviewer_review SET status = 'done' WHERE id = %s", [report["id"]])
        moved = "UPDATE reviewer_storedfinding SET review_id = %s WHERE review_id = %s"
        worker.execute(moved, [report["id"], source["id"]])
        deleting = pool.submit(site.web.api, "DELETE", f"reviews/{report['id']}/")
        wait_until(lambda: site.query("SELECT pid FROM pg_locks WHERE NOT granted"), "the deletion")
    assert deleting.result()[0] == 204


def test_the_main_job_on_sqlite_and_the_embedded_broker(server):
    assert_main_job_works(server)
    many_at_once(server, 50)


def test_a_team_moves_to_postgresql_and_redis_and_loses_nothing_to_faults(server, tmp_path_factory, postgres, redis):
    shared = {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url, "FIRSTAPPLY_LEASE_SECONDS": "4"}
    web, machine = (Server(tmp_path_factory.mktemp("home"), **shared) for _ in range(2))
    _, earlier = server.api("POST", "reviews/?wait=60", json={"text": CYCLE})
    server.run("backup", web.home / "backup.zip")
    web.run("restore", "backup.zip")
    web.tokens = server.tokens
    with web, machine:
        machine.environment["PGAPPNAME"] = "worker"
        machine.process = machine.spawn("worker", "--concurrency", "2")
        web.start("--no-worker")
        moved = web.api("GET", f"reviews/{earlier['id']}/")[1]
        assert json.dumps(moved).replace(web.url, server.url) == json.dumps(earlier)
        assert_main_job_works(web)

        site = Installation(web, [machine], postgres, redis, outage=0.5)
        connections = "SELECT pid FROM pg_stat_activity WHERE application_name = 'worker'"
        before = site.query(connections)
        assert_main_job_works(web)
        assert set(before) & set(site.query(connections)), "A worker keeps its connection between reviews"
        assert_deleting_waits_for_findings_being_saved(site)

        repeated, _ = survive(site, [site.kill_workers], [400])
        assert repeated == 1
        survive(site, [site.restart_redis_empty, site.freeze_redis, site.restart_postgres], [20] * 3 + [1] * 6)
    assert not list(web.home.glob("*.sqlite3"))


def test_the_usual_django_commands(tmp_path):
    with Server(tmp_path, DJANGO_SUPERUSER_PASSWORD=PASSWORD) as site:
        assert "built-in articles" in site.run("migrate")
        site.run("createsuperuser", "--noinput", "--username", "boss", "--email", "")
        site.tokens["reader"] = site.run("token", "ci").strip()
        site.process = site.spawn("runserver", "--noreload", str(site.port))
        site.wait_until_healthy()
        assert site.request("GET", "/static/css/base.css")[0] == 200

        status, waiting = site.api("POST", "reviews/?wait=2.1", json={"text": CYCLE})
        assert (status, waiting["status"]) == (202, "queued")
        assert "firstapply worker" in waiting["notice"]

        # With its message lost, only the worker's sweeper can find the review.
        for message in (tmp_path / "queue").iterdir():
            message.unlink()
        worker = site.spawn("worker", "--concurrency", "1", command=CELERY)
        try:
            assert site.api("GET", f"reviews/{waiting['id']}/?wait=60")[1]["status"] == "done", site.log
        finally:
            worker.terminate()
            worker.wait()


@pytest.fixture
def installed(tmp_path):
    """The `firstapply` command from a wheel, with no way to reach the checkout."""
    pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    target = tmp_path / "installed"
    options = ["--no-index", "--no-deps", "--no-build-isolation", "--no-compile", "--target", target]
    subprocess.run([*pip, "install", *options, ROOT], check=True)
    (tmp_path / "home").mkdir()
    variables = {"PYTHONPATH": str(target), "FIRSTAPPLY_LEASE_SECONDS": "3", "FIRSTAPPLY_LOG_FORMAT": "json"}
    return Server(tmp_path / "home", command=(str(target / "bin/firstapply"),), **variables)


def test_a_first_run_from_the_installed_package(installed):
    (installed.home / "main.tf").write_text(CYCLE)
    assert CYCLE_RULE in installed.run("review", "main.tf", "--fail-on", "never")
    with installed as site:
        site.start()
        link = re.search(rf"{site.url}(/accounts/set-up/\w+/)", site.log)[1]
        assert "创建管理员" in site.request("GET", link, headers={"Accept-Language": "zh-CN"})[1].decode()
        assert site.request("GET", "/static/reviewer/upload.js")[0] == 200
        site.tokens["reader"] = site.run("token", "ci").strip()
        assert_main_job_works(site)

        running = Installation(site)
        survive(running, [running.kill_workers, running.kill_web_server], [100, 10, 1, 1, 1, 1])
        warnings = [json.loads(line)["message"] for line in site.log.splitlines() if line.startswith("{")]
        assert "The web server ended with status -9 and is being started again." in warnings

        with pytest.raises(AssertionError, match="Cannot listen on"):
            site.run("serve", "--port", str(site.port))

        site.process.send_signal(signal.SIGINT)
        assert site.process.wait(60) == 0
        with socket.socket() as probe:
            assert probe.connect_ex(("127.0.0.1", site.port)) != 0
        assert "Traceback" not in site.log


def test_review_starts_without_django_or_a_data_folder(tmp_path):
    (tmp_path / "main.tf").write_text(CYCLE)
    command = [sys.executable, "-X", "importtime", ROOT / "manage.py", "review", "main.tf"]
    variables = os.environ | {"FIRSTAPPLY_HOME": str(tmp_path / "home")}
    result = subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True)
    assert result.returncode == 1
    assert not re.search(r"\|\s+(django|celery)$", result.stderr, re.MULTILINE)
    assert not (tmp_path / "home").exists()
