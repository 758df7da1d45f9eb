"""Keeps a few child processes running, and stops them together."""

from __future__ import annotations

import contextlib
import logging
import multiprocessing
import os
import signal
import sys
import time
from collections.abc import Callable, Mapping
from multiprocessing.process import BaseProcess

from billiard.util import set_pdeathsig
from django.db import connections

logger = logging.getLogger(__name__)

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
GRACE_SECONDS = 8
RESTART_PAUSE_SECONDS = 1


def supervise(jobs: Mapping[str, Callable[[], None]]) -> None:
    """Runs each job in a fork, again whenever it ends, until a stop signal arrives."""
    received: list[int] = []
    for number in STOP_SIGNALS:
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # nohup keeps its meaning.
            signal.signal(number, lambda number, frame: received.append(number))
    connections.close_all()
    children = {name: _start(job) for name, job in jobs.items()}
    try:
        while not received:
            time.sleep(0.2)
            for name, child in children.items():
                if not child.is_alive() and not received:
                    logger.warning("The %s ended with status %s and is being started again.", name, child.exitcode)
                    _kill_group(child)
                    time.sleep(RESTART_PAUSE_SECONDS)
                    children[name] = _start(jobs[name])
    finally:
        _stop(list(children.values()))


def _start(job: Callable[[], None]) -> BaseProcess:
    def run() -> None:
        # In a session of its own, the terminal's Ctrl-C misses the child and one signal reaches all its descendants.
        os.setsid()
        for number in STOP_SIGNALS:
            signal.signal(number, signal.SIG_DFL)
        if sys.platform == "linux":
            set_pdeathsig(signal.SIGTERM)
        try:
            job()
        except Exception:  # Left to multiprocessing, the traceback would miss the log's format and its masking.
            logger.exception("A process crashed")
            sys.exit(1)

    child = multiprocessing.get_context("fork").Process(target=run)
    child.start()
    return child


def _stop(children: list[BaseProcess]) -> None:
    """Work that outlasts the grace period is killed. An interrupted review is taken up again at the next start."""
    for child in children:
        child.terminate()
    deadline = time.monotonic() + GRACE_SECONDS
    for child in children:
        child.join(max(0, deadline - time.monotonic()))
        _kill_group(child)
        child.join()


def _kill_group(child: BaseProcess) -> None:
    assert child.pid is not None
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(child.pid, signal.SIGKILL)
