"""Imports files one by one, each in its own transaction, so that a bad one is named while the rest go in."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from knowledge import code_checks
from knowledge.fields import LABELS
from knowledge.languages import other_language
from knowledge.models import Article
from knowledge.transfer.changes import Changes, note_values
from knowledge.transfer.files import NoteFile
from knowledge.transfer.formats.reading import read_note
from knowledge.transfer.matching import Matcher
from knowledge.transfer.names import are_translations, split_name
from knowledge.transfer.notes import Note, NoteError


class Result(models.TextChoices):
    CREATED = "created", _("New")
    UPDATED = "updated", _("Updated")
    UNCHANGED = "unchanged", _("Unchanged")
    SKIPPED = "skipped", _("Skipped")
    FAILED = "failed", _("Cannot be imported")


@dataclass(slots=True)
class Outcome:
    name: str
    result: Result
    note: Note | None = None
    article: Article | None = None
    """In a preview, only if it exists already."""
    messages: list[str] = field(default_factory=list)
    translation_of: str = ""
    """The name of the file in this import that has the article's other language."""


def import_files(
    files: Iterable[NoteFile], *, user: User | None, publish: bool = False, preview: bool = False
) -> Iterator[Outcome]:
    """With `preview`, says what would happen and saves nothing."""
    notes: list[tuple[NoteFile, Note]] = []
    for file in files:
        if file.problem:
            yield Outcome(file.name, Result.SKIPPED if file.skipped else Result.FAILED, messages=[file.problem])
            continue
        try:
            notes.append((file, read_note(file.name, file.text)))
        except NoteError as error:
            yield Outcome(file.name, Result.FAILED, messages=[str(error)])
    batch = _Batch(Matcher(file.path for file, _note in notes), user, publish, preview)
    for file, note in sorted(notes, key=lambda pair: pair[1].is_translation):
        try:
            yield batch.take(file, note)
        except ValidationError as error:
            yield Outcome(file.name, Result.FAILED, messages=_complaints(error))


@dataclass
class _Batch:
    matcher: Matcher
    user: User | None
    publish: bool
    preview: bool
    _taken: set[tuple[int, str]] = field(default_factory=set)
    _by_stem: dict[tuple[str, str], tuple[str, Outcome]] = field(default_factory=dict)
    _first_with: dict[int | tuple[str, str], str] = field(default_factory=dict)

    def take(self, file: NoteFile, note: Note) -> Outcome:
        identity = (note.slug, note.language) if note.slug else hash(repr(note_values(note)))
        if first := self._first_with.get(identity):
            message = _("The same article as %(file)s.") % {"file": first}
            return Outcome(file.name, Result.SKIPPED, messages=[message])
        original = self._original(file, note)
        article = self.matcher.article_for(file.path, note, self._taken) or (original.article if original else None)
        if article and note.as_shipped:
            return Outcome(file.name, Result.UNCHANGED, note, article)  # It may be older than the one installed.
        with transaction.atomic():
            changes = Changes(note, file.path, article, publish=self.publish)
            result = (Result.UPDATED if changes else Result.UNCHANGED) if article or original else Result.CREATED
            if not self.preview:
                article = changes.apply(self.user, in_step=original is not None)
        outcome = Outcome(file.name, result, note, article, changes.warnings, original.name if original else "")
        if result != Result.UNCHANGED:
            outcome.messages += note.warnings + self._code_warnings(note, article)
        if article:
            self._taken.add((article.pk, note.language))
        self._first_with[identity] = file.name
        self._by_stem[note.slug or split_name(file.path)[0], note.language] = (file.path, outcome)
        return outcome

    def _original(self, file: NoteFile, note: Note) -> Outcome | None:
        """What became of the same article's other language."""
        key = (note.slug or split_name(file.path)[0], other_language(note.language))
        path, outcome = self._by_stem.get(key, ("", None))
        return outcome if note.slug or are_translations(path, file.path) else None

    def _code_warnings(self, note: Note, article: Article | None) -> list[str]:
        if article and not self.preview:
            found = [warning for answer in article.answers.all() for warning in answer.code_warnings]
        else:
            bodies = [answer.bodies.get(note.language, "") for answer in note.answers]
            found = [warning for body in bodies for warning in code_checks.check_answer(body, note.language)]
        return [code_checks.describe(w, get_language() or "en") for w in found if w["language"] == note.language]


def _complaints(error: ValidationError) -> list[str]:
    if not hasattr(error, "error_dict"):
        return error.messages
    return [f"{LABELS.get(name, name)}: {text}" for name, texts in error.message_dict.items() for text in texts]
