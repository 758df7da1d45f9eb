"""Reviews a second with one worker and with two, on PostgreSQL and Redis, and the CPU time that each part spends.

python -m benchmarks.throughput    (Linux)
"""

from __future__ import annotations

import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.support.faults import Installation, children, submit, upload_with
from tests.support.installations import several_machines
from tests.support.services import wait_until

LOADS = {"1 file": (1, 200), "40 files": (40, 30)}


def cpu_seconds(pid: int) -> float:
    """With its descendants, ended ones too."""
    try:
        ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]
    except FileNotFoundError:
        return 0
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK") + sum(map(cpu_seconds, children(pid)))


def spent(site: Installation) -> dict[str, float]:
    parts = {"web": [site.web], "workers": site.machines, "PostgreSQL": [site.postgres], "Redis": [site.redis]}
    return {name: sum(cpu_seconds(server.process.pid) for server in servers) for name, servers in parts.items()}


def drain(site: Installation, workers: int, files: int, reviews: int) -> float:
    """The workers are paused while the queue fills, so that the clients and the web server don't share their cores."""
    paused, before = site.workers(), spent(site)
    try:
        for pid in paused:
            os.killpg(pid, signal.SIGSTOP)
        with ThreadPoolExecutor(8) as clients:
            list(clients.map(lambda _: submit(site.web, upload_with(files)), range(reviews)))
        started = time.monotonic()
        for pid in paused[:workers]:
            os.killpg(pid, signal.SIGCONT)
        while site.query("SELECT 1 FROM reviewer_review WHERE status IN ('queued', 'running') LIMIT 1"):
            time.sleep(0.2)
        rate = reviews / (time.monotonic() - started)
    finally:
        for pid in paused:
            os.killpg(pid, signal.SIGCONT)
    assert not site.query("SELECT 1 FROM reviewer_review WHERE status <> 'done' OR attempts <> 1")
    costs = ", ".join(f"{name} {(now - before[name]) / reviews * 1000:.1f}" for name, now in spent(site).items())
    print(f"  {workers} worker(s): {rate:5.1f} a second. CPU ms a review: {costs}")
    return rate


def main() -> None:
    with several_machines(2, 1, FIRSTAPPLY_RATE_LIMIT="off") as site:
        site.wait_until_whole()
        for _ in range(6):
            submit(site.web, upload_with(1))
        for name, load in LOADS.items():
            print(f"{name}, load average {os.getloadavg()[0]:.1f}")
            rates = []
            for workers in (1, 2):
                wait_until(lambda: not site.query("SELECT 1 FROM reviewer_review WHERE status <> 'done'"), "quiet")
                time.sleep(3)  # For the messages that the last round left over.
                rates.append(drain(site, workers, *load))
            print(f"  ratio {rates[1] / rates[0]:.2f}")


if __name__ == "__main__":
    main()
