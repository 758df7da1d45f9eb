"""Mattermost: a slash command. Its only proof is a fixed token, so a replay is known by its trigger id alone."""

from __future__ import annotations

import uuid

from chatops import markup, outbound
from chatops.answers import Answer
from chatops.payloads import Payload
from chatops.platform import Json, Message, Platform, Request, Target, require_match


class Mattermost(Platform):
    required = ("TOKEN",)
    patience = 8

    def receive(self, request: Request) -> Message | Json:
        form = Payload.from_form(request.body)
        # The Authorization header has the token too, but outgoing OAuth overwrites it.
        require_match(form["token"].text, *self.secrets("TOKEN"))
        url = form["response_url"].text
        target = {"url": url} if outbound.is_allowed(url, self._hooks()) else {}
        return Message(form["trigger_id"].text or uuid.uuid4().hex, form["text"].text, direct=True, target=target)

    def compose(self, answer: Answer) -> Json:
        # Otherwise Mattermost would read Slack's `<!channel>` and `<url|label>`, even inside code spans.
        return {"response_type": "ephemeral", "text": answer.written(markup.markdown), "skip_slack_parsing": True}

    def deliver(self, target: Target, reply: Json) -> None:
        outbound.post(target["url"], reply, allowed=self._hooks())

    def _hooks(self) -> list[str]:
        site = self.url_setting("URL")
        return [f"{site}/hooks/commands/"] if site else []
