import re

from knowledge.links import article_links
from knowledge.models import Article
from knowledge.search import find
from knowledge.search.text.tokens import Kind, tokenize

LIMIT = 5
_LINKED_SLUG = re.compile(r"\]\((?:\./)?([a-z0-9_-]+)\.(?:en|zh)\.md|/articles/([a-z0-9_-]+)/")


def related_articles(article: Article, language: str) -> list[dict[str, str]]:
    """Those that it links to, then those that search finds for its title and that share tags or title words."""
    text = article.text(language)
    mentions = _LINKED_SLUG.findall(f"{text.question}\n{article.answer_text(language)}")[:100]
    slugs = [slug for slug in map("".join, mentions) if slug != article.slug]
    links = article_links(slugs, language)
    related = {slug: links[slug] for slug in slugs if slug in links}
    tags = {tag.name for tag in article.tags.all()}
    for hit in find.similar_questions(text.title, language=language, exclude=article.slug, limit=2 * LIMIT):
        if _overlap(tags, set(hit.tags)) if tags and hit.tags else _overlap(_words(text.title), _words(hit.title)):
            related.setdefault(hit.slug, {"slug": hit.slug, "title": hit.title, "url": hit.url})
    return list(related.values())[:LIMIT]


def _overlap(ours: set[str], theirs: set[str]) -> bool:
    return 2 * len(ours & theirs) >= max(min(len(ours), len(theirs)), 1)


def _words(title: str) -> set[str]:
    return {token.term for token in tokenize(title) if token.kind in (Kind.WORD, Kind.CHARACTER_PAIR)}
