"""Markdown to safe HTML. Raw HTML stays text, nothing is loaded from another host, and nh3 has the last word."""

from __future__ import annotations

import threading
from functools import lru_cache
from typing import Any, NamedTuple

import nh3
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import slugify
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from markdown_it import MarkdownIt
from markdown_it.token import Token

from knowledge.languages import content_language
from knowledge.rendering import budget, chinese, elements

MAX_LINK_TEXT = 1_000_000

_thread = threading.local()
_HEADINGS = ("h2", "h3", "h4", "h5", "h6")
_CLEANER = nh3.Cleaner(
    tags={
        *_HEADINGS,
        *("p", "br", "hr", "blockquote", "ul", "ol", "li", "a", "em", "strong", "s", "code", "pre", "span"),
        *("figure", "figcaption", "table", "thead", "tbody", "tr", "th", "td"),
    },
    attributes={
        "a": {"href", "title"},
        "ol": {"start"},
        **{tag: {"class"} for tag in ("span", "pre", "figure", "th", "td")},
        **{tag: {"id"} for tag in _HEADINGS},
    },
    url_schemes={"http", "https", "mailto"},
)


class Heading(NamedTuple):
    anchor: str
    text: str


class Rendered(NamedTuple):
    html: SafeString
    headings: tuple[Heading, ...]
    """The top-level ones, for a table of contents."""


def render(markdown: str, language: str = "en") -> SafeString:
    return render_post(markdown, language).html


def render_post(markdown: str, language: str, anchor_prefix: str = "") -> Rendered:
    """Headings get ids only with a prefix, which keeps them apart from the page's own and from other posts'."""
    return _render(markdown, content_language(language), anchor_prefix, get_language())


@lru_cache(maxsize=256)
def _render(markdown: str, language: str, anchor_prefix: str, interface_locale: str | None) -> Rendered:
    env: dict[str, Any] = {"query": "" if language == content_language(interface_locale) else f"?lang={language}"}
    budget.start()
    try:
        return _to_html(markdown, anchor_prefix, env)
    except budget.TooSlowError:
        note = _("This text takes too long to format, so it is shown as it was written.")
        return Rendered(format_html('<p class="muted">{}</p><pre class="code">{}</pre>', note, markdown), ())


def _to_html(markdown: str, anchor_prefix: str, env: dict[str, Any]) -> Rendered:
    parser = _parser()
    tokens = parser.parse(markdown, env)
    headings = _arrange_headings(tokens, anchor_prefix)
    env |= {"prefix": anchor_prefix, "anchors": {token.attrs["id"] for token in tokens if "id" in token.attrs}}
    # A reference link's address is repeated at each use, so a short text could ask for gigabytes.
    children = (child for token in tokens for child in token.children or ())
    if sum(len(str(value)) for child in children for value in child.attrs.values()) > MAX_LINK_TEXT:
        raise budget.TooSlowError
    for token in tokens:
        if style := token.attrs.pop("style", None):
            token.attrs["class"] = str(style).replace("text-align:", "align-")
    return Rendered(mark_safe(_CLEANER.clean(parser.renderer.render(tokens, parser.options, env))), headings)


def _parser() -> MarkdownIt:
    """One for each thread, since the link finder remembers its last match."""
    if not hasattr(_thread, "parser"):
        _thread.parser = _new_parser()
    parser: MarkdownIt = _thread.parser
    return parser


def _new_parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False, "linkify": True, "maxNesting": 60}).enable(
        ["table", "strikethrough", "linkify"]
    )
    # Only text with a scheme is a link: main.tf would be a host in the French Southern Territories.
    parser.linkify = chinese.LinkFinder({"//": None}, {"fuzzy_link": False, "fuzzy_email": False, "fuzzy_ip": False})
    parser.inline.ruler.at("emphasis", chinese.emphasis_rule)
    parser.inline.ruler.before("text", "budget", budget.check)
    parser.block.ruler.before("table", "budget", budget.check)
    rules = {
        "fence": elements.code_block,
        "code_block": elements.code_block,
        "image": elements.image,
        "link_open": elements.link,
        "softbreak": chinese.softbreak,
    }
    for name, rule in rules.items():
        parser.add_render_rule(name, rule)
    return parser


def _arrange_headings(tokens: list[Token], prefix: str) -> tuple[Heading, ...]:
    headings = []
    used: set[str] = set()
    for index, token in enumerate(tokens):
        if token.tag == "h1":
            token.tag = "h2"  # The page's title is its only h1.
        if token.type == "heading_open" and prefix:
            text = "".join(child.content for child in tokens[index + 1].children or ())
            anchor = f"{prefix}-{slugify(text, allow_unicode=True)}"
            token.attrs["id"] = anchor = f"{anchor}-{index}" if anchor in used else anchor
            used.add(anchor)
            if token.tag == "h2":
                headings.append(Heading(anchor, text))
    return tuple(headings)
