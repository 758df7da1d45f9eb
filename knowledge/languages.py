"""The two languages that an article can have."""

import re
from typing import Literal

from django.db import models
from django.utils.translation import gettext_lazy as _

from kbsite.language import parse_language

_HAN = re.compile(r"[\u3400-\u9fff]")
_WORD = re.compile(r"[A-Za-z][\w.-]*", re.ASCII)
_CODE = re.compile(r"^```.*?(?:^```|\Z)|`[^`\n]*`", re.DOTALL | re.MULTILINE)


class Language(models.TextChoices):
    EN = "en", _("English")
    ZH = "zh", _("Chinese")


def content_language(code: str | None) -> Literal["en", "zh"]:
    """`zh` for any Chinese locale (`zh-hans`, `zh_TW`), otherwise `en`."""
    return parse_language(code or "") or "en"


def other_language(language: str) -> str:
    return "en" if language == "zh" else "zh"


def guess_language(markdown: str, default: str = "en") -> str:
    """Chinese about Terraform is full of English identifiers, so a modest share of Han characters decides."""
    prose = _CODE.sub(" ", markdown)
    han, words = len(_HAN.findall(prose)), len(_WORD.findall(prose))
    return default if han == words == 0 else "zh" if han * 2 > words else "en"
