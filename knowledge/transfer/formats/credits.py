"""Keeps the credit of a note, and says what a Stack Exchange post's licence requires."""

from __future__ import annotations

import datetime
import re
from urllib.parse import quote

from django.utils.translation import gettext as _
from django.utils.translation import override

from kbsite.language import DJANGO_CODES, parse_language
from knowledge.transfer.formats.plain_text import escape

_CREDIT = re.compile(
    r"""(?:(?:本文|内容|內容|文章|问题|問題|提问|提問|的){0,4}(?:来源于|來源於|转载自|轉載自|摘自|译自|譯自)
    |(?:本文|内容|內容|文章|问题|問題)(?:的提[问問])?(?:来自|來自)
    |(?:来源|來源|出处|出處|原文(?:链接|鏈接|連結|地址)?|(?:提问|提問|原)?作者
      |sources?|credits?|author|original)\W{0,2}[:：]
    |(?:this\ |the\ )?(?:question|content|post|answer)\ (?:\w+\ ){0,2}from\ stack
    |(?:originally\ |question\ )?(?:asked|answered|posted|published)\ (?:by|on)\ \S
    |(?:adapted|translated|copied)\ from\ ).*""",
    re.VERBOSE | re.IGNORECASE,
)
_STACK_EXCHANGE = re.compile(r"stack ?(?:exchange|overflow)|server ?fault|superuser\.com|askubuntu", re.IGNORECASE)
_LICENCE_SINCE = {datetime.date(2018, 5, 2): "4.0", datetime.date(2011, 4, 8): "3.0", datetime.date.min: "2.5"}


def take_credit(text: str) -> tuple[str, str]:
    """The text without its last line, and that line, if it is a credit."""
    body, _newline, last = text.rstrip().rpartition("\n")
    is_credit = len(last) <= 1000 and not last.startswith(("  ", "\t")) and _CREDIT.match(last.lstrip(">*_—– "))
    if not is_credit or re.match("source:", last):  # In lower case it is a line of YAML.
        return text, ""
    return re.sub(r"\n\n[-*_]{3,}\Z", "", body.rstrip()), last.lstrip("> ").strip()


def compose(language: str, *, source: str, url: str, author: str, author_url: str, licence: str) -> str:
    """One line of Markdown from the separate fields of front matter."""
    with override(DJANGO_CODES[parse_language(language) or "en"]):
        parts = [_link(source or url, url) if url else source]
        if author:
            parts.append(_("by %(author)s") % {"author": _link(author, author_url)})
        if licence:
            parts.append(_licence_link(licence))
    return " · ".join(filter(None, parts))


def with_licence(credit: str, language: str, posted: datetime.date | None = None) -> str:
    """Stack Exchange posts are CC BY-SA, which asks that the licence be named and that changes be told."""
    if not _STACK_EXCHANGE.search(credit) or re.search("CC[ -]BY", credit, re.IGNORECASE):
        return credit
    with override(DJANGO_CODES[parse_language(language) or "en"]):
        if posted:
            version = next(version for since, version in _LICENCE_SINCE.items() if posted >= since)
            licence = _licence_link(f"CC BY-SA {version}")
        else:
            licence = _("%(licence)s (an earlier version if posted before 2 May 2018)")
            licence %= {"licence": _licence_link("CC BY-SA 4.0")}
        notice = _("Licence: %(licence)s, also for edits and translations. Reformatted on import.")
        return f"{credit} · {notice % {'licence': licence}}"


def lacks_original_link(credit: str) -> bool:
    return bool(_STACK_EXCHANGE.search(credit)) and not re.search(r"https?://(?!creativecommons\.org)", credit)


def _licence_link(name: str) -> str:
    known = re.fullmatch(r"CC[ -](BY(?:-[A-Z]{2})*)[ -](\d\.\d)", name.upper())
    return _link(name, f"https://creativecommons.org/licenses/{known[1].lower()}/{known[2]}/" if known else "")


def _link(text: str, url: str) -> str:
    label = re.sub(r"[\[\]]", r"\\\g<0>", escape(text))
    return f"[{label}]({quote(url, safe='%/:?#@!$&*+,;=~')})" if url.startswith(("http://", "https://")) else label
