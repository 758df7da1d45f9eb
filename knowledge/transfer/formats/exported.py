"""The form that export writes. Marker lines divide the body, so any Markdown comes back as it was."""

from __future__ import annotations

import hashlib
import re
from typing import Any

import yaml
from django.utils.translation import gettext as _

from knowledge.transfer.formats.front_matter import FrontMatter
from knowledge.transfer.notes import Note, NoteAnswer, NoteError

_MARKER = re.compile(r"^<!-- answer (\d{1,4})(?: (en|zh))? -->[ \t]*$", re.MULTILINE)
_CHECKSUM = re.compile(r"^shipped: (\w+)\n", re.MULTILINE)


def write(note: Note) -> str:
    fields: dict[str, Any] = dict(note.fields)
    question, verified = fields.pop("question"), fields.pop("verified_on", None)
    values = {"title": note.title, "slug": note.slug, "language": note.language, "translation": note.is_translation}
    values |= {"status": note.status, "asked": note.asked, "builtin": note.builtin, **fields}
    values |= {"owner": note.owner, "verified": verified}
    front = {**_given(values), "answers": [_describe(answer) for answer in note.answers]}
    parts = [_escape(question)] if question else []
    for number, answer in enumerate(note.answers, 1):
        for language, body in answer.bodies.items():
            parts += [f"<!-- answer {number}{'' if language == note.language else f' {language}'} -->", _escape(body)]
    head = yaml.safe_dump(front, allow_unicode=True, sort_keys=False, width=10_000)
    text = f"---\n{head}---\n\n" + "\n\n".join(parts) + "\n"
    return text.replace("\n", f"\nshipped: {_checksum(text)}\n", 1) if note.as_shipped else text


def read_body(front: FrontMatter, body: str, language: str) -> tuple[str, list[NoteAnswer]]:
    """The question and the answers."""
    described = [
        NoteAnswer({}, one.flag("accepted"), one.text("source"), one.text("author"), one.time("created"))
        for one in front.sections("answers")
    ]
    answers = dict(enumerate(described, 1))
    question, *rest = _MARKER.split(body)
    for number, marked_language, text in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        bodies = answers.setdefault(int(number), NoteAnswer({})).bodies
        if (marked_language or language) in bodies:
            raise NoteError(_("Two answers have the number %(number)s.") % {"number": number})
        bodies[marked_language or language] = _unescape(text)
    return _unescape(question), [answer for answer in answers.values() if any(map(str.strip, answer.bodies.values()))]


def is_as_shipped(text: str) -> bool:
    mark = _CHECKSUM.search(text)
    return mark is not None and mark[1] == _checksum(_CHECKSUM.sub("", text, count=1))


def _describe(answer: NoteAnswer) -> dict[str, Any]:
    created = answer.created and answer.created.isoformat()
    return _given({"accepted": answer.accepted, "author": answer.author, "created": created, "source": answer.source})


def _given(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value}


def _checksum(text: str) -> str:
    return "x" + hashlib.sha256(" ".join(text.split()).encode()).hexdigest()[:15]


def _escape(text: str) -> str:
    return re.sub(r"(?m)^(\\*<!-- answer )", r"\\\1", text)


def _unescape(text: str) -> str:
    return re.sub(r"(?m)^\\(\\*<!-- answer )", r"\1", text).strip("\n")
