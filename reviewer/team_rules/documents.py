"""A rule's TOML as a file: its `article` is always the address of the article that the rule is attached to."""

from __future__ import annotations

from typing import Any

import tomlkit
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from tomlkit.exceptions import TOMLKitError

from kbsite.language import page_language
from kbsite.links import absolute_url
from knowledge.models import Article
from reviewer.rules.row_fields import RowFileError, parse_toml
from reviewer.rules.rule import Rule
from reviewer.rules.team import parse_team_rule
from reviewer.team_rules.models import TeamRule

ORIGIN = "TOML"


def read(text: str, article: Article) -> tuple[str, Rule[Any]]:
    """The text to store, and its rule. Raises ValidationError."""
    try:
        parse_toml(text, ORIGIN)
        text = _with_article(text, article)
        return text, parse_team_rule(text, ORIGIN)
    except RowFileError as error:
        raise ValidationError(error.message.get(page_language())) from None
    except (TOMLKitError, RecursionError) as error:
        raise ValidationError(_("This is not valid TOML: %(cause)s") % {"cause": error}) from None


def exported(rule: TeamRule) -> tuple[str, bytes]:
    """The name and content of the published version's file. The site's address may have changed since."""
    return f"{rule.name}.toml", _with_article(rule.published_text, rule.article).encode()


def _with_article(text: str, article: Article) -> str:
    document = tomlkit.parse(text.removeprefix("\ufeff"))
    document["article"] = absolute_url(article.get_absolute_url())
    return tomlkit.dumps(document).strip() + "\n"
