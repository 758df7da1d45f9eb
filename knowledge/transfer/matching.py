"""Decides which article a file is, so that importing it again makes no copy."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from knowledge.models import Article
from knowledge.search.text.tokens import tokenize
from knowledge.transfer.models import ImportedFile
from knowledge.transfer.names import are_translations, note_name
from knowledge.transfer.notes import Note


class _Earlier(NamedTuple):
    pk: int
    article: int
    language: str
    path: str
    title: str


class Matcher:
    """A file may be moved, renamed, retitled or rewritten, and two teams' `faq.md` are different notes.

    So an earlier import is the same note if it has the same absolute path, or two of: name, title, much of the text.
    """

    def __init__(self, paths: Iterable[str]) -> None:
        self._paths = set(paths)
        self._earlier: dict[str, list[_Earlier]] = defaultdict(list)
        for row in ImportedFile.objects.order_by("pk").values_list("pk", "article", "language", "path", "title"):
            earlier = _Earlier(*row)
            self._earlier[_name(earlier.path)].append(earlier)
            self._earlier[f"\n{earlier.title}"].append(earlier)

    def article_for(self, path: str, note: Note, taken: set[tuple[int, str]]) -> Article | None:
        """`taken` holds the articles and languages that other files of this import have been matched to."""
        if note.slug and (named := Article.objects.filter(slug=note.slug, builtin=note.builtin).first()):
            return named
        by_title = [] if note.slug else self._earlier[f"\n{note.title}"]
        candidates = dict.fromkeys(self._earlier[_name(path)] + by_title)
        free = [one for one in candidates if (one.article, note.language) not in taken]
        # One whose own file is also being imported belongs to that file.
        same_language = [
            o for o in free if o.language == note.language and (o.path == path or o.path not in self._paths)
        ]
        for earlier in sorted(same_language, key=lambda one: -_shared_parts(one.path, path)):
            if _is_same(earlier, path, note):
                return Article.objects.get(pk=earlier.article)
        for earlier in free:
            if earlier.language != note.language and are_translations(earlier.path, path):
                return Article.objects.get(pk=earlier.article)
        return None


def are_alike(text: str, other: str) -> bool:
    terms, other_terms = ({token.term for token in tokenize(one)} for one in (text, other))
    return len(terms & other_terms) >= 0.6 * max(len(terms), len(other_terms))


def _is_same(earlier: _Earlier, path: str, note: Note) -> bool:
    if earlier.path == path and path.startswith("/"):
        return True
    if _name(earlier.path) == _name(path) and earlier.title == note.title:
        return True
    bodies = [note.fields["question"], *(body for answer in note.answers for body in answer.bodies.values())]
    return are_alike(_text(ImportedFile.objects.get(pk=earlier.pk).values), "\n".join(bodies))


def _text(values: Mapping[str, str]) -> str:
    return "\n".join(value for key, value in values.items() if key == "question" or key.endswith((" en", " zh")))


def _name(path: str) -> str:
    return note_name(path).lower()


def _shared_parts(path: str, other: str) -> int:
    pairs = list(zip(reversed(path.split("/")), reversed(other.split("/")), strict=False))
    return next((count for count, (one, another) in enumerate(pairs) if one != another), len(pairs))
