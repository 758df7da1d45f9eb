"""Source code as HTML spans with Pygments' short class names, which static/css/code.css colours."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from html import escape

from django.utils.safestring import SafeString
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.token import STANDARD_TYPES, Error, Whitespace
from pygments.util import ClassNotFound

ALIASES = {"tofu": "terraform", "tfvars": "terraform", "yml": "yaml"}

# Pygments' patterns can take quadratic time, so larger sources and generated one-liners stay plain.
MAX_CHARACTERS = 200_000
MAX_LINE = 2_000


@lru_cache(maxsize=64)
def _lexer(language: str) -> Lexer | None:
    try:
        return get_lexer_by_name(ALIASES.get(language, language))
    except ClassNotFound:
        return None


def tokens(code: str, language: str) -> Iterator[tuple[str, str]]:
    """(class name, text) pieces that add up to exactly `code`. The class name of plain text is empty."""
    lexer = _lexer(language.lower())
    done = 0
    if lexer and len(code) <= MAX_CHARACTERS and max(map(len, code.split("\n"))) <= MAX_LINE:
        for _, kind, text in lexer.get_tokens_unprocessed(code):
            if not code.startswith(text, done):
                break  # Some lexers drop or add characters, and the text matters more than its colour.
            done += len(text)
            while kind not in STANDARD_TYPES and kind.parent:
                kind = kind.parent
            yield "" if kind in (Whitespace, Error) else STANDARD_TYPES[kind], text
    if done < len(code):
        yield "", code[done:]


def span(class_name: str, text: str) -> str:
    return f'<span class="{class_name}">{escape(text)}</span>' if class_name else escape(text)


def highlight(code: str, language: str) -> SafeString:
    """What goes inside `<pre class="code"><code>`. An unknown language gives the escaped text."""
    return SafeString("".join(span(*token) for token in tokens(code, language)))
