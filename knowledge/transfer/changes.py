"""What a note changes in an article: worked out for the preview, and made by the import."""

from __future__ import annotations

import datetime
import re
from collections.abc import Callable
from posixpath import basename
from typing import Any, cast

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from accounts.models import User
from knowledge import services
from knowledge.fields import LABELS, MAX_SOURCE, Fields, clean_fields, clean_text
from knowledge.history.merge import merge
from knowledge.history.state import State, answer_key, field_key, read_state
from knowledge.models import Answer, Article, Status
from knowledge.search.text.tokens import is_chinese
from knowledge.slugs import check_slug
from knowledge.transfer.matching import are_alike
from knowledge.transfer.models import ImportedFile
from knowledge.transfer.names import note_name
from knowledge.transfer.notes import Note, NoteAnswer


def note_values(note: Note) -> State:
    """The note, checked and flat: its fields by name, and each answer's parts as `<answer> <language or source>`."""
    values = clean_fields(note.fields)
    if note.owner and User.objects.filter(username=note.owner).exists():
        values["owner"] = note.owner
    for label, answer in _labelled(note).items():
        values |= {f"{label} {language}": clean_text(body) for language, body in answer.bodies.items()}
        values[f"{label} source"] = clean_text(answer.source, MAX_SOURCE)
    return values


class Changes:
    """Edits made on the site since the file was last imported are kept, unless the file changes the same lines."""

    def __init__(self, note: Note, path: str, article: Article | None, *, publish: bool) -> None:
        self.note, self.path, self.article = note, path, article
        self.warnings: list[str] = []
        self.incoming = note_values(note)
        self.values = dict(self.incoming)
        """Those to write."""
        self._targets: dict[str, Answer] = {}
        if article:
            self._compare(article)
        self.status = _new_status(note, article, publish=publish)

    def __bool__(self) -> bool:
        return bool(self.values or self.status)

    def apply(self, user: User | None, *, in_step: bool) -> Article:
        """`in_step` says that the other language has just been imported too."""
        note, answers = self.note, _labelled(self.note)
        fields = _fields({name: value for name, value in self.values.items() if " " not in name})
        # The accepted answer goes with the question, as one revision.
        accepted = self.article.accepted if self.article else None
        lead = next((label for label, a in answers.items() if a.accepted and self._targets.get(label) == accepted), "")
        if lead and (accepted or f"{lead} {note.language}" in self.values):
            names = {f"{lead} {note.language}": "answer", f"{lead} source": "answer_source"}
            fields.update(_fields({name: self.values.pop(key) for key, name in names.items() if key in self.values}))
        article = self._save(fields, user, in_step=in_step)
        if article.accepted and "answer" in fields and not accepted:
            self._targets[lead] = _backdate(article.accepted, answers[lead], user)
        for label, answer in answers.items():
            self._save_answer(article, label, answer, user)
        if self.status:
            services.edit_article(article, {"status": self.status}, user=user, language=note.language)
        ImportedFile.objects.update_or_create(
            article=article,
            language=note.language,
            defaults={"path": self.path, "title": str(self.incoming["title"]), "values": self.incoming},
        )
        return article

    def _compare(self, article: Article) -> None:
        record = ImportedFile.objects.filter(article=article, language=self.note.language).first()
        base: State = record.values if record else {}
        state = read_state(article)
        existing = list(article.answers.all())
        for label, answer in _labelled(self.note).items():
            if target := _same_answer(answer, existing, article, base.get(f"{label} {self.note.language}", "")):
                self._targets[label] = target
                existing.remove(target)
        # A field that has gone from the same file is cleared. Another file may simply not mention it.
        same_file = record is not None and basename(record.path) == basename(self.path)
        dropped = {name: value[:0] for name, value in base.items() if same_file and " " not in name}
        self.values = {}
        for name, incoming in (dropped | self.incoming).items():
            label, _space, part = name.partition(" ")
            if part:
                current = state.get(answer_key(self._targets[label].pk, part), "") if label in self._targets else ""
            else:
                current = state.get(field_key(state, name, self.note.language), "")
            merged, overlaps = merge(base.get(name, current), incoming, current)
            if (merged or "") != current:
                self.values[name] = merged
            if overlaps:
                message = _("%(field)s: the file replaces lines that were edited here. The history keeps them.")
                self.warnings.append(message % {"field": LABELS["answer" if part else name]})
            elif (merged or "") != (incoming or ""):
                message = _("%(field)s: edits made here since the last import are kept.")
                self.warnings.append(message % {"field": LABELS["answer" if part else name]})

    def _save(self, fields: Fields, user: User | None, *, in_step: bool) -> Article:
        note = self.note
        if self.article is None:
            if self.status == Status.PUBLISHED:
                fields["status"], self.status = self.status, ""
            slug = _usable_slug(note.slug) or _slug_from_name(self.path, note.title)
            return services.create_article(fields, user=user, language=note.language, slug=slug, asked=note.asked)
        summary = _("Imported from %(file)s") % {"file": basename(self.path)}
        return services.edit_article(
            self.article, fields, user=user, language=note.language, summary=summary, in_step=in_step or None
        )

    def _save_answer(self, article: Article, label: str, answer: NoteAnswer, user: User | None) -> None:
        bodies = {lang: str(self.values[key]) for lang in answer.bodies if (key := f"{label} {lang}") in self.values}
        source = cast(str | None, self.values.get(f"{label} source"))
        if target := self._targets.get(label):
            if bodies or source is not None:
                services.edit_answer(target, bodies, user=user, source=source)
        elif any(bodies.values()):
            target = services.add_answer(article, bodies, user=user, source=source or "", notify=False)
            _backdate(target, answer, user)
            if answer.accepted and not article.accepted_id:
                services.accept_answer(target, user=user)


def _labelled(note: Note) -> dict[str, NoteAnswer]:
    return {
        f"{answer.created.timestamp():f}" if answer.created else str(number): answer
        for number, answer in enumerate(note.answers, 1)
    }


def _same_answer(answer: NoteAnswer, existing: list[Answer], article: Article, last_imported: object) -> Answer | None:
    def alike(one: Answer) -> bool:
        return any(are_alike(one.bodies.get(language, ""), body) for language, body in answer.bodies.items())

    tests: list[Callable[[Answer], bool]] = [
        lambda one: one.created_at == answer.created,
        lambda one: last_imported in one.bodies.values(),
        # Each site has its own copy of a built-in answer, made at another time.
        lambda one: answer.accepted and one.pk == article.accepted_id and (one.builtin or not answer.created),
        lambda one: not answer.created and alike(one),
    ]
    return next((one for test in tests for one in existing if test(one)), None)


def _new_status(note: Note, article: Article | None, *, publish: bool) -> str:
    """Empty for no change. A file's own status counts only for a new article."""
    current = article.status if article else Status.DRAFT
    wanted = current if article else note.status or Status.DRAFT
    if publish and wanted == Status.DRAFT and not note.asked:
        wanted = Status.PUBLISHED
    return "" if wanted == current else str(wanted)


def _usable_slug(slug: str) -> str:
    try:
        return check_slug(slug)
    except ValidationError:
        return ""


def _slug_from_name(path: str, title: str) -> str:
    """A Chinese title gives no readable address, but its file often has an English name."""
    name = note_name(path)
    return _usable_slug(name.lower()) if is_chinese(title) and re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{3,}", name) else ""


def _fields(values: State) -> Fields:
    fields: dict[str, Any] = dict(values)
    if "owner" in values:
        fields["owner"] = User.objects.filter(username=values["owner"]).first()
    if "verified_on" in values:
        fields["verified_on"] = datetime.date.fromisoformat(fields["verified_on"]) if values["verified_on"] else None
    return cast(Fields, fields)


def _backdate(saved: Answer, answer: NoteAnswer, user: User | None) -> Answer:
    """Only the command line restores authors: on the page, an editor could put words in a colleague's mouth."""
    saved.created_at = answer.created or saved.created_at
    saved.author = user or User.objects.filter(username=answer.author).first()
    saved.save(update_fields=["created_at", "author"])
    return saved
