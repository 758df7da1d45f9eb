from django.http import HttpRequest

from kbsite.language import page_language, parse_language
from knowledge.search.text.tokens import is_chinese


def search_language(request: HttpRequest, query: str) -> str:
    """The language to show hits in. Whoever types Chinese reads it; English proves nothing, as errors are English."""
    return parse_language(request.GET.get("lang", "")) or ("zh" if is_chinese(query[:300]) else page_language())
