from __future__ import annotations

import re

from django import template
from django.utils.html import escape
from django.utils.safestring import SafeString

from kbsite.language import page_language
from reviewer.engine.text import Text
from reviewer.pages import sheets

register = template.Library()

register.simple_tag(sheets.line_url, name="line_url")


@register.filter
def say(message: Text) -> SafeString:
    """An engine message in the page's language, with what it puts in backticks set as code."""
    return SafeString(re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(message.get(page_language()))))
