"""WeCom: a smart robot in API mode, with a callback URL. Every answer goes to the message's own reply URL."""

from __future__ import annotations

import base64
import hashlib
import re

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from chatops import markup, outbound
from chatops.answers import Answer
from chatops.payloads import Payload
from chatops.platform import (
    Json,
    Message,
    NotAuthenticError,
    Platform,
    Request,
    Target,
    require_match,
    require_recent,
    whole_number,
)

WINDOW_SECONDS = 3600
"""A reply URL lasts no longer."""

# The mention is plain text, so only its place tells it from an address in the code.
_MENTION = re.compile(r'\A@\S+|@[^\s@"]+\Z')


class WeCom(Platform):
    required = ("TOKEN", "ENCODING_AES_KEY")
    methods = ("GET", "POST")

    def receive(self, request: Request) -> Message | Json | str:
        challenge = request.query.get("echostr")
        encrypted = challenge or Payload.from_json(request.body)["encrypt"].text
        timestamp = request.query.get("timestamp", "")
        signed = "".join(sorted([self.setting("TOKEN"), timestamp, request.query.get("nonce", ""), encrypted]))
        require_match(request.query.get("msg_signature", ""), hashlib.sha1(signed.encode()).hexdigest())
        require_recent(whole_number(timestamp), WINDOW_SECONDS)
        plain = decrypt(encrypted, self.setting("ENCODING_AES_KEY"))
        if challenge:
            return plain
        payload = Payload.from_json(plain)
        url = payload["response_url"].text
        if not url or payload["msgtype"].text in ("event", "stream"):
            return {}
        if not outbound.is_allowed(url, self._hooks()):
            raise NotAuthenticError("the response_url is not on the allow-list")
        return Message(payload["msgid"].text or url, as_typed(payload), target={"url": url})

    def compose(self, answer: Answer) -> Json:
        return {"msgtype": "markdown", "markdown": {"content": answer.written(markup.defused_markdown)}}

    def deliver(self, target: Target, reply: Json) -> None:
        result = outbound.post(target["url"], reply, allowed=self._hooks())
        if code := result["errcode"].number:
            raise outbound.DeliveryError(f"WeCom refused it: {code} {result['errmsg'].text!r}")

    def _hooks(self) -> list[str]:
        return [f"{self.url_setting('API_URL', 'https://qyapi.weixin.qq.com')}/cgi-bin/aibot/response"]


def decrypt(encrypted: str, encoding_key: str) -> str:
    """Inside are 16 random bytes, the text's length in four, the text, and padding."""
    try:
        key = base64.b64decode(f"{encoding_key}=")
        cipher = Cipher(algorithms.AES256(key), modes.CBC(key[:16])).decryptor()
        data = cipher.update(base64.b64decode(encrypted)) + cipher.finalize()
        end = 20 + int.from_bytes(data[16:20])
        if end < len(data):
            return data[20:end].decode()
    except ValueError:
        pass
    raise NotAuthenticError("FIRSTAPPLY_WECOM_ENCODING_AES_KEY does not decrypt it")


def as_typed(payload: Payload) -> str:
    """With the message that it quotes: people call the bot on a colleague's error. Empty for a picture or a file."""
    own = _words(payload)
    if payload["chattype"].text == "group":
        own = _MENTION.sub("", own, count=1).strip()
    return f"{own}\n{_words(payload['quote'])}".strip()


def _words(message: Payload) -> str:
    parts = message["mixed"]["msg_item"].elements or [message]
    return "\n".join(part["text"]["content"].text or part["voice"]["content"].text for part in parts).strip()
