"""The platforms' side of a conversation: signed requests as each one sends them, and a loopback mock of their APIs."""

import base64
import hashlib
import hmac
import html
import itertools
import json
import os
import re
import threading
import time
import uuid
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import urlencode

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from markdown_it import MarkdownIt
from slack_sdk.signature import SignatureVerifier

SECRET = "test-secret"
WECOM_KEY = bytes(range(32))
FORM, JSON = "application/x-www-form-urlencoded", "application/json"
ACCEPTED = {"ok": True, "code": 0, "errcode": 0, "tenant_access_token": "t-tenant"}

_milliseconds = itertools.count()


class Call(NamedTuple):
    path: str
    authorization: str | None
    body: dict


class MockPlatform:
    """Records what it is sent. It answers with `replies` in turn, each (status, body, headers), and then accepts."""

    def __init__(self):
        self.calls, self.replies = [], []
        mock = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                mock.calls.append(Call(self.path, self.headers["Authorization"], json.loads(body or "{}")))
                status, reply, headers = mock.replies.pop(0) if mock.replies else (200, ACCEPTED, {})
                self.send_response(status)
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(json.dumps(reply).encode())

            do_GET = do_POST

            def log_message(self, *arguments):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    @property
    def messages(self):
        return [call.body for call in self.calls if "access_token" not in call.path]

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error):
        self._server.shutdown()
        self._server.server_close()


def environment(url):
    """Every platform set up, with every address that a reply could go to pointing at the mock."""
    values = {
        "SLACK_SIGNING_SECRET": SECRET,
        "SLACK_BOT_TOKEN": "xoxb-test",
        "SLACK_API_URL": url,
        "SLACK_HOOKS_URL": url,
        "MATTERMOST_TOKEN": f"another-command, {SECRET}",
        "MATTERMOST_URL": f"{url}/",
        "TEAMS_TOKEN": base64.b64encode(SECRET.encode()).decode(),
        "FEISHU_ENCRYPT_KEY": SECRET,
        "FEISHU_VERIFICATION_TOKEN": "verification",
        "FEISHU_APP_ID": "cli_test",
        "FEISHU_APP_SECRET": "app-secret",
        "FEISHU_API_URL": url,
        "DINGTALK_APP_SECRET": SECRET,
        "DINGTALK_API_URL": url,
        "WECOM_TOKEN": SECRET,
        "WECOM_ENCODING_AES_KEY": base64.b64encode(WECOM_KEY).decode().rstrip("="),
        "WECOM_API_URL": url,
    }
    return {f"FIRSTAPPLY_{name}": value for name, value in values.items()} | {"no_proxy": "*"}


class Request(NamedTuple):
    path: str
    body: bytes
    content_type: str
    headers: dict

    def send(self, client):
        return client.generic("POST", self.path, self.body, self.content_type, headers=self.headers)


class Sender:
    """`payload` is a message as the platform words it, and `signed` the request that carries a payload."""

    def __init__(self, reply_url):
        self.reply_url = reply_url

    def request(self, text, **signing):
        return self.signed(self.payload(text), **signing)


class SlackCommand(Sender):
    def payload(self, text):
        url = f"{self.reply_url}/commands/T1/1/abc"
        escaped = html.escape(text, quote=False)
        return {"command": "/firstapply", "text": escaped, "response_url": url, "trigger_id": uuid.uuid4().hex}

    def signed(self, payload, secret=SECRET, age=0):
        body, kind = self.encoded(payload)
        timestamp = str(int(time.time() - age))
        signature = SignatureVerifier(secret).generate_signature(timestamp=timestamp, body=body)
        headers = {"X-Slack-Request-Timestamp": timestamp, "X-Slack-Signature": signature}
        return Request("/chat/slack/", body.encode(), kind, headers)

    def encoded(self, payload):
        return urlencode(payload, errors="replace"), FORM


class SlackMention(SlackCommand):
    def payload(self, text):
        linked = re.sub(r"\b\w+(?:\.\w+)+\.id\b", r"<http://\g<0>|\g<0>>", html.escape(text, quote=False))
        event = {"type": "app_mention", "text": f"<@U0BOT> {linked}", "channel": "C1", "ts": "1.2", "user": "U1"}
        return {"type": "event_callback", "event_id": uuid.uuid4().hex, "event": event}

    def encoded(self, payload):
        return json.dumps(payload), JSON


class Mattermost(Sender):
    def payload(self, text):
        return {"text": text, "response_url": f"{self.reply_url}/hooks/commands/abc", "trigger_id": uuid.uuid4().hex}

    def signed(self, payload, secret=SECRET):
        return Request("/chat/mattermost/", urlencode(payload | {"token": secret}, errors="replace").encode(), FORM, {})


class Teams(Sender):
    def payload(self, text):
        written = html.escape(text).replace("  ", "&nbsp; ").replace("\n", "<br>")
        return {"type": "message", "id": uuid.uuid4().hex, "text": f"<at>FirstApply</at>&nbsp;{written}\n"}

    def signed(self, payload, secret=SECRET, age=0):
        timestamp = datetime.fromtimestamp(time.time() - age, UTC).strftime("%Y-%m-%dT%H:%M:%S.%f0Z")
        body = json.dumps({"timestamp": timestamp} | payload).encode()
        signature = base64.b64encode(hmac.digest(secret.encode(), body, "sha256")).decode()
        return Request("/chat/teams/", body, JSON, {"Authorization": f"HMAC {signature}"})


class Feishu(Sender):
    def payload(self, text):
        content = json.dumps({"text": f"@_user_1 {text}"})
        message = {"message_id": f"om_{uuid.uuid4().hex}", "message_type": "text", "content": content}
        return {
            "schema": "2.0",
            "header": {"event_type": "im.message.receive_v1", "token": "verification"},
            "event": {"sender": {"sender_type": "user"}, "message": message},
        }

    def signed(self, payload, secret=SECRET, age=0):
        vector = os.urandom(16)
        encrypted = vector + aes(json.dumps(payload).encode(), hashlib.sha256(secret.encode()).digest(), vector)
        body = json.dumps({"encrypt": base64.b64encode(encrypted).decode()}).encode()
        timestamp = str(int(time.time() - age))
        signature = hashlib.sha256(f"{timestamp}n1{secret}".encode() + body).hexdigest()
        headers = {"X-Lark-Request-Timestamp": timestamp, "X-Lark-Request-Nonce": "n1", "X-Lark-Signature": signature}
        return Request("/chat/feishu/", body, JSON, headers)


class DingTalk(Sender):
    def payload(self, text):
        url = f"{self.reply_url}/robot/sendBySession?session=abc"
        return {"msgtype": "text", "text": {"content": f" {text}"}, "msgId": uuid.uuid4().hex, "sessionWebhook": url}

    def signed(self, payload, secret=SECRET, age=0):
        timestamp = str(int((time.time() - age) * 1000) + next(_milliseconds))
        signature = base64.b64encode(hmac.digest(secret.encode(), f"{timestamp}\n{secret}".encode(), "sha256")).decode()
        return Request(
            "/chat/dingtalk/", json.dumps(payload).encode(), JSON, {"timestamp": timestamp, "sign": signature}
        )


class WeCom(Sender):
    def payload(self, text):
        url = f"{self.reply_url}/cgi-bin/aibot/response?response_code=abc"
        message = {"msgtype": "text", "text": {"content": f"@FirstApply {text}"}}
        return {"msgid": uuid.uuid4().hex, "chattype": "group", "response_url": url, **message}

    def signed(self, payload, secret=SECRET, age=0):
        text = json.dumps(payload).encode()
        plain = os.urandom(16) + len(text).to_bytes(4) + text
        encrypted = base64.b64encode(aes(plain, WECOM_KEY, WECOM_KEY[:16], block=32)).decode()
        timestamp = str(int(time.time() - age))
        signature = hashlib.sha1("".join(sorted([secret, timestamp, "n1", encrypted])).encode()).hexdigest()
        query = urlencode({"msg_signature": signature, "timestamp": timestamp, "nonce": "n1"})
        return Request(f"/chat/wecom/?{query}", json.dumps({"encrypt": encrypted}).encode(), JSON, {})


SENDERS = [SlackCommand, SlackMention, Mattermost, Teams, Feishu, DingTalk, WeCom]


def aes(plain, key, vector, block=16):
    padding = block - len(plain) % block
    return Cipher(algorithms.AES(key), modes.CBC(vector)).encryptor().update(plain + bytes([padding]) * padding)


def text_of(message):
    """What a reader is shown, whichever platform's format the message has."""
    fields = message.get("markdown", message)
    return fields.get("text") or fields["content"]


def outside_code_spans(markdown):
    """What a CommonMark reader takes for text, HTML or a link, other than our own links."""
    tokens = [child for token in MarkdownIt().parse(markdown) for child in token.children or []]
    links = [token.attrs["href"] for token in tokens if token.type == "link_open"]
    texts = [token.content for token in tokens if token.type != "code_inline"]
    return " ".join([*texts, *(link for link in links if not link.startswith("http://127.0.0.1:"))])
