"""The tokenizer."""

from __future__ import annotations

import re
from enum import IntEnum, auto
from itertools import pairwise
from typing import NamedTuple

from knowledge.search.text.folding import HAN, fold
from knowledge.search.text.glossary import glossary
from knowledge.search.text.words import STOP_WORDS, parts, stem

LONGEST_WORD = 80
"""Anything longer is a key or a hash."""

_UNSPACED = HAN + "\u3041-\u30ff\uac00-\ud7af"  # Japanese and Korean are cut into pairs too.
_RUN = re.compile(rf"([{_UNSPACED}]+)|([^\W{_UNSPACED}]+(?:'[a-z]{{1,2}}\b)?)|[,;!?。、]|[.\n](?=\s)")
_CHINESE_FILLER = re.compile(
    "为什么|为啥|为何|怎么办|怎么样|怎么回事|怎么|怎样|咋办|如何|什么|是不是|能不能|有没有|可不可以|是否|请问|一下|一个|这个|那个"
    "|这样|这种|那种|哪些|哪个|哪里|我们|你们|它们|可以|应该|但是|可是|因为|所以|如果|或者|还是|然后|而且|以及|明明|的时候"
    "|谢谢|你好|您好"
    "|[的了吗呢吧啊呀么我你它是把被就也都还又却而和与或很该这那]"
)


class Kind(IntEnum):
    WORD = auto()
    """A stemmed word, or one part of an identifier."""
    IDENTIFIER = auto()
    """A name with several parts, run together, so that `user_data`, `UserData` and `userdata` meet."""
    WORD_PAIR = auto()
    CHARACTER = auto()
    CHARACTER_PAIR = auto()
    CONCEPT = auto()
    """A line of the glossary."""

    @property
    def size(self) -> float:
        """How many words a token adds to the length of a text. The kinds that overlap others add none."""
        return 1.0 if self is Kind.WORD else 0.5 if self is Kind.CHARACTER else 0.0


class Token(NamedTuple):
    term: str
    kind: Kind
    start: int
    end: int


class _Unit(NamedTuple):
    """A word or a Chinese character. Filler has no kind, and counts only inside the glossary's phrases."""

    term: str
    kind: Kind | None
    start: int
    end: int


def tokenize(text: str) -> list[Token]:
    """Every term of the text, with its place. Tokens of different kinds overlap."""
    tokens: list[Token] = []
    clause: list[_Unit] = []
    for run in _RUN.finditer(fold(text)):
        characters, word, at = run[1], run[2], run.start()
        if characters:
            clause += _characters(characters, at)
        elif word and len(word) <= LONGEST_WORD:
            pieces = parts(word)
            for piece, offset in pieces:
                kind = None if piece in STOP_WORDS else Kind.WORD
                clause.append(_Unit(stem(piece), kind, at + offset, at + offset + len(piece)))
            if len(pieces) > 1:
                tokens.append(Token(stem(word.lower().replace("_", "")), Kind.IDENTIFIER, at, run.end()))
        else:
            tokens += _clause_tokens(clause)
            clause = []
    return tokens + _clause_tokens(clause)


def is_chinese(text: str) -> bool:
    return re.search(f"[{HAN}]", text) is not None


def _characters(run: str, at: int) -> list[_Unit]:
    masked = _CHINESE_FILLER.sub(lambda filler: " " * len(filler[0]), run)
    return [
        _Unit(character, None if masked[index] == " " else Kind.CHARACTER, at + index, at + index + 1)
        for index, character in enumerate(run)
    ]


def _clause_tokens(clause: list[_Unit]) -> list[Token]:
    singles = [Token(term, kind, start, end) for term, kind, start, end in clause if kind]
    tokens = list(singles)
    for first, second in pairwise(singles):
        if first.kind is second.kind is Kind.WORD:
            tokens.append(Token(f"{first.term} {second.term}", Kind.WORD_PAIR, first.start, second.end))
        elif first.kind is second.kind and first.end == second.start:
            tokens.append(Token(first.term + second.term, Kind.CHARACTER_PAIR, first.start, second.end))
    for concept, start, end in glossary().concepts([unit.term for unit in clause]):
        tokens.append(Token(concept, Kind.CONCEPT, clause[start].start, clause[end - 1].end))
    return tokens
