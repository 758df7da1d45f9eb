"""Microsoft Teams: an outgoing webhook, which can answer only in the HTTP reply."""

from __future__ import annotations

import base64
import hashlib
import hmac
from datetime import UTC, datetime
from html.parser import HTMLParser

from chatops import markup
from chatops.answers import Answer
from chatops.payloads import Payload
from chatops.platform import Json, Message, NotAuthenticError, Platform, Request, require_match, require_recent
from kbsite.language import parse_language

WINDOW_SECONDS = 300


class Teams(Platform):
    required = ("TOKEN",)
    patience = 3.5

    def receive(self, request: Request) -> Message | Json:
        signatures = (base64.b64encode(hmac.digest(key, request.body, "sha256")).decode() for key in self._keys())
        require_match(request.headers.get("Authorization", ""), *(f"HMAC {signature}" for signature in signatures))
        activity = Payload.from_json(request.body)
        if activity["type"].text != "message":
            return {}
        if activity["timestamp"]:
            require_recent(_seconds(activity["timestamp"].text), WINDOW_SECONDS)
        return Message(
            activity["id"].text or hashlib.sha256(request.body).hexdigest(),
            as_typed(activity["text"].text),
            direct=True,
            language=parse_language(activity["locale"].text),
        )

    def compose(self, answer: Answer) -> Json:
        return {"type": "message", "text": answer.written(markup.defused_markdown)}

    def _keys(self) -> list[bytes]:
        try:
            return [base64.b64decode(token, validate=True) for token in self.secrets("TOKEN")]
        except ValueError:
            raise NotAuthenticError("FIRSTAPPLY_TEAMS_TOKEN is not base64") from None


def _seconds(timestamp: str) -> float:
    try:
        moment = datetime.fromisoformat(timestamp)
    except ValueError:
        return 0
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def as_typed(text: str) -> str:
    """The text is HTML, whatever its `textFormat` says."""
    reader = _TextReader()
    # Python's parser gives up on a malformed `<![`, which is no markup of Teams.
    reader.feed(text.replace("<![", "&lt;![").replace("<<", "&lt;&lt;"))
    reader.close()
    return "".join(reader.pieces).replace("\u00a0", " ").strip()


class _TextReader(HTMLParser):
    BLOCKS = ("p", "div", "pre", "codeblock", "li", "tr", "blockquote")

    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._in_mention = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._in_mention = tag == "at"
        if tag == "br":
            self.pieces.append("\n")
        else:
            self._end_line_at(tag)

    def handle_endtag(self, tag: str) -> None:
        self._in_mention = False
        self._end_line_at(tag)

    def handle_data(self, data: str) -> None:
        between_blocks = data in ("\n", "\r\n") and self.pieces[-1:] == ["\n"]
        if not (self._in_mention or between_blocks):
            self.pieces.append(data)

    def _end_line_at(self, tag: str) -> None:
        if tag in self.BLOCKS and self.pieces and not self.pieces[-1].endswith("\n"):
            self.pieces.append("\n")
