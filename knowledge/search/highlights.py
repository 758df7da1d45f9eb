"""Finds a query's words in an article's text, and picks the passage to quote."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from knowledge.search.text.folding import fold
from knowledge.search.text.glossary import glossary
from knowledge.search.text.tokens import Kind, Token, is_chinese, tokenize

SNIPPET_WIDTH = 200
"""In columns; a Chinese character takes two."""
PASSAGES_READ = 2
CLUES = 12


class Excerpt(NamedTuple):
    text: str
    marks: list[tuple[int, int]]
    """In order, and apart."""

    @property
    def html(self) -> SafeString:
        pieces, position = [], 0
        for start, end in self.marks:
            pieces += [escape(self.text[position:start]), f"<mark>{escape(self.text[start:end])}</mark>"]
            position = end
        return mark_safe("".join([*pieces, escape(self.text[position:])]))


class Highlighter:
    def __init__(self, values: Mapping[str, float]) -> None:
        """`values` is what each of the query's terms is worth."""
        least = max(values.values(), default=0) / 8
        self._values = {term: value for term, value in values.items() if value >= least}
        # One letter or character is marked only when little else was asked for.
        self._marks_characters = len(values) <= 2
        telling = sorted((term for term in values if " " not in term or term[0] == "="), key=lambda t: (-values[t], t))
        self._clues = [(_spellings(term), values[term]) for term in telling[:CLUES]]

    def whole(self, text: str) -> Excerpt:
        return Excerpt(text, _joined(self._matches(text)))

    def snippet(self, passages: list[str]) -> Excerpt:
        """The stretch that holds most of the query; the start of the article if none holds any."""
        options = [self._window(" ".join(passage.split())) for passage in self._promising(passages)]
        return max(options, key=lambda option: option[0])[1] if options else Excerpt("", [])

    def _promising(self, passages: list[str]) -> list[str]:
        """Looking for substrings is rough, but far cheaper than tokenizing a whole article."""
        texts = [fold(passage).lower() for passage in passages]
        everything = "\n".join(texts)
        promise = [0.0] * len(texts)
        for spellings, value in self._clues:
            used = [spelling for spelling in spellings if spelling in everything]
            for at in {at for spelling in used for at, text in enumerate(texts) if spelling in text}:
                promise[at] += value / 2 if "\n" in texts[at] else value  # Code reads badly on one line.
        best = sorted(range(len(texts)), key=lambda at: -promise[at])[:PASSAGES_READ]
        return [passages[at] for at in sorted(best)]

    def _matches(self, text: str) -> list[Token]:
        found = (token for token in tokenize(text) if token.term in self._values and token.kind is not Kind.WORD_PAIR)
        return sorted((t for t in found if len(t.term) > 1 or self._marks_characters), key=lambda token: token.start)

    def _window(self, text: str) -> tuple[float, Excerpt]:
        text = self._trimmed(text)
        matches = self._matches(text)
        width = SNIPPET_WIDTH * len(text) // max(len(text) + (len(text.encode()) - len(text)) // 2, 1)

        def worth(start: int) -> float:
            inside = {token.term for token in matches if start <= token.start and token.end <= start + width}
            return sum(self._values[term] for term in sorted(inside))

        starts = [0, *(max(0, min(token.start - width // 6, len(text) - width)) for token in matches[:20])]
        best = max(starts, key=worth)
        start, end = _word_edge(text, best), _word_edge(text, best + width)
        before, after = "…" if start else "", "…" if end < len(text) else ""
        shift = len(before) - start
        marks = [(low + shift, high + shift) for low, high in _joined(matches) if start <= low and high <= end]
        return worth(best), Excerpt(before + text[start:end].rstrip() + after, marks)

    def _trimmed(self, text: str, longest: int = 700) -> str:
        """Of a very long passage, the part around the most telling clue."""
        if len(text) <= longest:
            return text
        folded = fold(text).lower()
        places = (folded.find(spelling) for spellings, _ in self._clues for spelling in spellings)
        start = max(0, next((place for place in places if place >= 0), 0) - SNIPPET_WIDTH)
        return ("…" if start else "") + text[_word_edge(text, start) : start + longest]


@lru_cache(maxsize=2_000)
def _spellings(term: str) -> list[str]:
    """Substrings of which a text that has the term is likely to hold one."""
    phrases = glossary().phrases.get(term, [(term,)])
    return [
        "".join(filter(is_chinese, phrase)) or max((re.sub(r"(?<=...)i$", "", unit) for unit in phrase), key=len)
        for phrase in phrases
    ]


def _joined(tokens: Iterable[Token]) -> list[tuple[int, int]]:
    marks: list[tuple[int, int]] = []
    for token in tokens:
        if marks and token.start <= marks[-1][1]:
            marks[-1] = (marks[-1][0], max(marks[-1][1], token.end))
        else:
            marks.append((token.start, token.end))
    return marks


def _word_edge(text: str, at: int) -> int:
    """The nearest place at or before `at` that does not cut an English word in two."""
    if at >= len(text):
        return len(text)
    cut = re.search(r"[!-~]{1,20}$", text[max(0, at - 21) : at])
    return at - len(cut[0]) if cut and text[at].isascii() and text[at] != " " else at
