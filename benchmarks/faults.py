"""Breaks a running installation in every way that it should survive. It stops at the first promise that is broken.

python -m benchmarks.faults [--redis] [--reviews 500]
"""

from __future__ import annotations

import argparse
import random
import time
import uuid

from tests.support.faults import Installation, kill, many_at_once, submit, survive, upload_with
from tests.support.installations import one_machine, several_machines
from tests.support.services import wait_until

# Slow to review, and large once parsed.
HEAVY = {
    "files": [{"path": f"{n}.tf", "content": f"locals {{\n a{n} = [{'[a.b],' * 700_000}]\n}}\n"} for n in range(4)]
}


def faults_during_load(site: Installation, reviews: int) -> None:
    faults = [site.kill_pool_processes, site.kill_workers, site.kill_web_server]
    faults += [site.restart_redis_empty, site.freeze_redis, site.restart_postgres] if site.redis else []
    faults += [] if site.redis else [site.lose_queued_messages]
    faults = [*faults, site.kill_everything, *faults]
    sizes = random.Random(1).choices([1, 3, 10, 40], weights=[10, 5, 3, 1], k=reviews)
    repeated, delay = survive(site, faults, sizes)
    print(f"{len(faults)} faults: {reviews} reviews done, each with its findings once; {repeated} were run again.")
    print(f"The slowest review that met a fault was done {delay:.0f} s after it.")
    assert delay < 60


def a_review_that_kills_its_worker(site: Installation) -> None:
    """No known input does, so this stands in for it: whichever worker takes the review is killed."""
    review = uuid.UUID(submit(site.web, HEAVY))

    def kill_its_worker() -> bool:
        names = [name for key, name in site.running().items() if uuid.UUID(str(key)) == review]
        if victims := [pid for pid in site.workers() if any(name.startswith(f"{pid}@") for name in names)]:
            kill(victims)
            many_at_once(site.web, 3)
        return bool(site.query("SELECT 1 FROM reviewer_review WHERE status = 'failed'"))

    wait_until(kill_its_worker, "the review to fail", 300)
    print(f"Killing its worker: {failure(site, str(review), '3 attempts')}")


def a_review_past_a_cap(site: Installation, variable: str, value: str) -> None:
    for machine in site.machines:
        machine.environment[variable] = value
    site.kill_everything()
    site.wait_until_whole()
    review = submit(site.web, HEAVY)
    many_at_once(site.web, 3)
    print(f"Past a cap: {failure(site, review, variable)}")
    other = submit(site.web, upload_with(1))
    assert site.web.api("GET", f"reviews/{other}/?wait=90")[1]["status"] == "done"
    for machine in site.machines:
        del machine.environment[variable]


def failure(site: Installation, review: str, words: str) -> str:
    report = site.web.api("GET", f"reviews/{review}/?wait=90")[1]
    assert report["status"] == "failed" and words in report["error"], report
    return str(report["error"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--redis", action="store_true", help="PostgreSQL, Redis and two worker machines")
    parser.add_argument("--reviews", type=int, default=500)
    options = parser.parse_args()
    # The rate limit stays on, since counting requests is one more writer.
    variables = {"FIRSTAPPLY_RATE_LIMIT": "100000/min"}
    with several_machines(2, 2, **variables) if options.redis else one_machine(**variables) as site:
        site.wait_until_whole()
        faults_during_load(site, options.reviews)
        started = time.monotonic()
        for _ in range(3):
            many_at_once(site.web, 50)
        print(f"50 clients at once, three times over: no error, {time.monotonic() - started:.0f} s.")
        a_review_that_kills_its_worker(site)
        a_review_past_a_cap(site, "FIRSTAPPLY_MAX_SECONDS", "5")
        a_review_past_a_cap(site, "FIRSTAPPLY_MAX_MEMORY_MB", "60")


if __name__ == "__main__":
    main()
