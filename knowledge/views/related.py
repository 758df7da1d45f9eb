import re

from knowledge.links import article_links
from knowledge.models import Article
from knowledge.search import find

LIMIT = 5
_LINKED_SLUG = re.compile(r"\]\((?:\./)?([a-z0-9_-]+)\.(?:en|zh)\.md|/articles/([a-z0-9_-]+)/")


def related_articles(article: Article, language: str) -> list[dict[str, str]]:
    """Those that it links to, then those with a similar title. Where both have tags, they must share half of them."""
    text = article.text(language)
    mentions = _LINKED_SLUG.findall(f"{text.question}\n{article.answer_text(language)}")[:100]
    slugs = [slug for slug in map("".join, mentions) if slug != article.slug]
    links = article_links(slugs, language)
    related = {slug: links[slug] for slug in slugs if slug in links}
    tags = {tag.name for tag in article.tags.all()}
    for hit in find.similar_questions(text.title, language=language, exclude=article.slug, limit=2 * LIMIT):
        if 2 * len(tags.intersection(hit.tags)) >= min(len(tags), len(hit.tags)):
            related.setdefault(hit.slug, {"slug": hit.slug, "title": hit.title, "url": hit.url})
    return list(related.values())[:LIMIT]
