"""Markdown to safe HTML. Raw HTML stays text, nothing is loaded from another host, and nh3 has the last word."""

from __future__ import annotations

import re
import threading
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import nh3
from django.urls import reverse
from django.utils.html import escape, format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import slugify
from django.utils.translation import get_language, pgettext
from django.utils.translation import gettext as _
from linkify_it import LinkifyIt
from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.rules_inline import StateInline, emphasis
from markdown_it.token import Token

from kbsite.highlighting import highlight
from knowledge.languages import content_language
from knowledge.library import FenceInfo

_ARTICLE_LINK = re.compile(r"(?:\./)?([a-z0-9][a-z0-9_-]*)\.(en|zh)\.md(#.*)?")
_CJK = re.compile(r"[\u2e80-\u9fff\uff00-\uffef]")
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


class _Linkify(LinkifyIt):  # type: ignore[misc]
    """Chinese puts no space after an address, so an address ends at the first CJK character."""

    def test(self, text: str) -> Any:
        return super().test(_CJK.sub(" ", text))

    def match(self, text: str) -> Any:
        return super().match(_CJK.sub(" ", text))

    def match_at_start(self, text: str) -> Any:
        return super().match_at_start(_CJK.split(text, maxsplit=1)[0])


def render(markdown: str, language: str = "en") -> SafeString:
    return render_post(markdown, language).html


def render_post(markdown: str, language: str, anchor_prefix: str = "") -> Rendered:
    """Headings get ids only with a prefix, which keeps them apart from the page's own and from other posts'."""
    return _render(markdown, content_language(language), anchor_prefix, get_language())


@lru_cache(maxsize=256)
def _render(markdown: str, language: str, anchor_prefix: str, interface_locale: str | None) -> Rendered:
    parser = _parser()
    env = {"query": "" if language == content_language(interface_locale) else f"?lang={language}"}
    tokens = parser.parse(markdown, env)
    headings = _arrange_headings(tokens, anchor_prefix)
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
    parser = MarkdownIt("commonmark", {"html": False, "linkify": True}).enable(["table", "strikethrough", "linkify"])
    # Only text with a scheme is a link: main.tf would be a host in the French Southern Territories.
    parser.linkify = _Linkify({"//": None}, {"fuzzy_link": False, "fuzzy_email": False, "fuzzy_ip": False})
    parser.inline.ruler.at("emphasis", _emphasis)
    rules = {"fence": _code, "code_block": _code, "image": _image, "link_open": _link, "softbreak": _softbreak}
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


def _emphasis(state: StateInline, silent: bool) -> bool:
    """CommonMark wants a space after `**注意：**`, and Chinese has none. Beside a CJK character it is not needed."""
    start, count = state.pos, len(state.delimiters)
    if not emphasis.tokenize(state, silent):
        return False
    before, after = state.src[start - 1 : start] or " ", state.src[state.pos : state.pos + 1] or " "
    if state.src[start] == "*" and _CJK.search(before + after):
        for delimiter in state.delimiters[count:]:
            delimiter.open, delimiter.close = not after.isspace(), not before.isspace()
    return True


def _softbreak(renderer: RendererHTML, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    around = tokens[index - 1].content[-1:] + "".join(token.content[:1] for token in tokens[index + 1 : index + 2])
    return "" if len(_CJK.findall(around)) == 2 else "\n"


def _code(renderer: RendererHTML, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    info, code = FenceInfo.parse(tokens[index].info), tokens[index].content
    kind = {"failing": pgettext("example", "Failing"), "fixed": pgettext("example", "Fixed")}.get(info.kind)
    labels = [("snippet-kind", kind), ("snippet-name", info.name), ("snippet-file", info.file)]
    caption = format_html_join("", '<span class="{}">{}</span>', (label for label in labels if label[1]))
    return format_html(
        '<figure class="snippet {} {}">{}<pre class="code"><code>{}</code></pre></figure>',
        info.kind,
        "plain" if info.language in ("text", "txt", "log") else "",
        format_html("<figcaption>{}</figcaption>", caption) if caption else "",
        highlight(code, info.language),
    )


def _image(renderer: RendererHTML, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    """Loading an image would tell its host who reads what, so it becomes a link."""
    token = tokens[index]
    label = _("Image: %(text)s") % {"text": token.content or str(token.attrs["src"])[:100]}
    inside_link = index > 0 and tokens[index - 1].type == "link_open"
    return escape(label) if inside_link else format_html('<a href="{}">{}</a>', token.attrs["src"], label)


def _link(renderer: RendererHTML, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    token = tokens[index]
    if match := _ARTICLE_LINK.fullmatch(str(token.attrs["href"])):
        fragment = f"#answer-{match[3][1:]}" if match[3] else ""
        token.attrs["href"] = reverse("knowledge:article", args=[match[1]]) + env["query"] + fragment
    return renderer.renderToken(tokens, index, options, env)
