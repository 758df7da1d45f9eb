"""Bounds the processor time that one post may take. Some texts, such as a wall of brackets, would take many seconds."""

import threading
import time

SECONDS = 3

_thread = threading.local()


class TooSlowError(Exception):
    pass


def start() -> None:
    _thread.deadline = time.thread_time() + SECONDS


def check(*_: object) -> bool:
    """Also serves as a parser rule that never matches."""
    if time.thread_time() > _thread.deadline:
        raise TooSlowError
    return False
