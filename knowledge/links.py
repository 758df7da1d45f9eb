"""Links to articles, for the apps that know them only by slug."""

from collections.abc import Iterable

from knowledge.languages import content_language
from knowledge.models import Translation


def article_links(slugs: Iterable[str], language: str) -> dict[str, dict[str, str]]:
    """`slug`, `title` and `url` (a path) of each article that all members can open, in one query."""
    texts = (
        Translation.objects.filter(article__slug__in=list(slugs), article__was_published=True)
        .exclude(article__status="draft")
        .select_related("article")
        .only("title", "language", "article__slug")
    )
    wanted = content_language(language)
    return {
        text.article.slug: {"slug": text.article.slug, "title": text.title, "url": text.article.get_absolute_url()}
        for text in sorted(texts, key=lambda text: text.language == wanted)
    }
