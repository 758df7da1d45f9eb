"""Where a page goes after a form is sent."""

from django.http import HttpResponseRedirect

from kbsite.language import page_language
from knowledge.models import Article


def language_query(language: str) -> str:
    """Keeps a reader in the language that they chose for this article, where it is not the interface's."""
    return "" if language == page_language() else f"?lang={language}"


def back_to(article: Article, language: str, anchor: str = "") -> HttpResponseRedirect:
    return HttpResponseRedirect(article.get_absolute_url() + language_query(language) + (anchor and f"#{anchor}"))
