"""The interface of a chat platform, and the checks that they have in common."""

from __future__ import annotations

import hmac
import os
import time
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

from chatops.answers import Answer
from kbsite.language import Language

Json = dict[str, Any]
Target = dict[str, str]
"""Where a later answer goes, in the platform's own terms. It is stored until the answer is delivered."""


class NotAuthenticError(Exception):
    """The proof is missing, wrong or stale. The sender is not told which."""


@dataclass(frozen=True, slots=True)
class Request:
    """What the platform sent, before any of it is trusted."""

    headers: Mapping[str, str]
    body: bytes
    query: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Message:
    """What a person sent to the bot."""

    id: str
    """The same for every retry."""
    text: str
    """As they typed it, with the platform's alterations undone."""
    direct: bool = False
    """The HTTP reply can carry an answer."""
    target: Target = field(default_factory=dict)
    """Empty where no answer can be delivered later."""
    language: Language | None = None
    """Of the sender's client, if the platform tells."""
    proof: str = ""
    """A signature that doesn't cover the body, and so is accepted for one message only."""


class Platform(ABC):
    required: ClassVar[tuple[str, ...]]
    """The settings without which the route is a 404."""
    methods: ClassVar[tuple[str, ...]] = ("POST",)
    patience: ClassVar[float] = 1.5
    """Seconds from its arrival for which a direct message may wait for its review."""

    def __init__(self, name: str) -> None:
        self.name = name

    @property
    def is_set_up(self) -> bool:
        return all(map(self.setting, self.required))

    def variable(self, name: str) -> str:
        return f"FIRSTAPPLY_{self.name.upper()}_{name}"

    def setting(self, name: str, default: str = "") -> str:
        return os.environ.get(self.variable(name), "").strip() or default

    def url_setting(self, name: str, default: str = "") -> str:
        return self.setting(name, default).rstrip("/")

    def secrets(self, name: str) -> list[str]:
        """A setting that lists one secret for each command or webhook."""
        return self.setting(name).replace(",", " ").split()

    @abstractmethod
    def receive(self, request: Request) -> Message | Json | str:
        """Checks the request, and raises NotAuthenticError. For what is no message, returns the HTTP reply's body."""

    @abstractmethod
    def compose(self, answer: Answer) -> Json:
        """The answer in the platform's format, for the HTTP reply or for `deliver`."""

    def deliver(self, target: Target, reply: Json) -> None:
        """Raises DeliveryError. A platform that never gives a target has no need of this."""
        raise NotImplementedError


def require_match(given: str, *expected: str) -> None:
    """Compares in constant time."""
    matches = [hmac.compare_digest(given.encode(errors="replace"), one.encode(errors="replace")) for one in expected]
    if not any(matches):
        raise NotAuthenticError("the signature or token does not match")


def require_recent(sent_at: float, window: int) -> None:
    if not abs(time.time() - sent_at) <= window:
        raise NotAuthenticError(f"the request's time is more than {window} seconds from this machine's")


def whole_number(written: str) -> int:
    """A timestamp in a header; 0, which is never recent, if it is anything else."""
    return int(written) if written.isascii() and written.isdecimal() and len(written) < 20 else 0
