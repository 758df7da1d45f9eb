"""One spelling for characters that a reader takes to be the same."""

from __future__ import annotations

import unicodedata
from functools import cache

from opencc import OpenCC

HAN = "\u3400-\u4dbf\u4e00-\u9fff\U00020000-\U0002fa1f"
"""For use inside a regular expression's character class."""


@cache
def _simplifier() -> OpenCC:
    # Not tw2sp, which also rewrites simplified words. Taiwan's own terms are in the glossary.
    return OpenCC("t2s")


class _Folds(dict[int, str]):
    """A table for `str.translate` that fills itself.

    Characters are converted singly, since OpenCC's choices by context could differ between an article and a query.
    """

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if unicodedata.category(character) in ("Cs", "Co", "Cn"):
            return " "
        base, *rest = list(unicodedata.normalize("NFKD", character))
        if all(unicodedata.combining(mark) for mark in rest) and (base.isascii() or not rest):
            character = base
        if character >= "\u3400":
            character = _simplifier().convert(character)[0]
        self[code] = character
        return character


_FOLDS = _Folds({0: " ", ord("著"): "着", ord("’"): "'"})


def fold(text: str) -> str:
    """Full-width forms as ASCII, no accents, simplified Chinese. Case and every offset are kept."""
    return text if text.isascii() else text.translate(_FOLDS)
