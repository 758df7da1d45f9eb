"""The elements that we render in our own way: code, images and links between articles."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any
from urllib.parse import unquote, urlencode

from django.urls import reverse
from django.utils.html import escape, format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.utils.translation import pgettext
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token

from kbsite import highlighting
from knowledge.library import FenceInfo
from knowledge.rendering import budget

_ARTICLE_FILE = re.compile(r"(?:\./)?([a-z0-9][a-z0-9_-]*)\.(en|zh)\.md(#.*)?")
_RELATIVE = re.compile(r"[^/:#?][^:#?]*(?=[#?]|$)")
_OWN_ANCHOR = re.compile(r"#(?:$|(?:question|answer|comment|a\d+)-)")


def code_block(renderer: RendererHTML, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    info, code = FenceInfo.parse(tokens[index].info), tokens[index].content
    kind = {"failing": pgettext("example", "Failing"), "fixed": pgettext("example", "Fixed")}.get(info.kind)
    labels = [("snippet-kind", kind), ("snippet-name", info.name), ("snippet-file", info.file)]
    caption = format_html_join("", '<span class="{}">{}</span>', (label for label in labels if label[1]))
    return format_html(
        '<figure class="snippet {} {}">{}<pre class="code"><code>{}</code></pre></figure>',
        info.kind,
        "plain" if info.language in ("text", "txt", "log") or info.language.startswith("{") else "",  # MyST's {note}
        format_html("<figcaption>{}</figcaption>", caption) if caption else "",
        _highlighted(code, info.language),
    )


def image(renderer: RendererHTML, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    """Loading an image would tell its host who reads what, so it becomes a link."""
    token = tokens[index]
    label = _("Image: %(text)s") % {"text": token.content or str(token.attrs["src"])[:100]}
    inside_link = index > 0 and tokens[index - 1].type == "link_open"
    if inside_link or _RELATIVE.match(str(token.attrs["src"])):
        return escape(label)
    return format_html('<a href="{}">{}</a>', token.attrs["src"], label)


def link(renderer: RendererHTML, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    token = tokens[index]
    href = str(token.attrs["href"])
    if match := _ARTICLE_FILE.fullmatch(href):
        fragment = f"#answer-{match[3][1:]}" if match[3] else ""
        token.attrs["href"] = reverse("knowledge:article", args=[match[1]]) + env["query"] + fragment
    elif relative := _RELATIVE.match(href):
        # Which article a file became depends on the article that links to it, so its page resolves this address.
        token.attrs["href"] = f"link/?{urlencode({'to': unquote(relative[0])})}{env['query'].replace('?', '&')}"
    elif href.startswith("#") and not _OWN_ANCHOR.match(href):
        own = f"{env['prefix']}-{unquote(href[1:])}"
        token.attrs["href"] = f"#{own}" if own in env["anchors"] else f"#answer-{href[1:]}"
    return renderer.renderToken(tokens, index, options, env)


def _highlighted(code: str, language: str) -> SafeString:
    spans = []
    for class_name, text in highlighting.tokens(code, language):
        budget.check()
        spans.append(highlighting.span(class_name, text))
    return SafeString("".join(spans))
