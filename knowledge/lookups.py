"""Finds what an address names, for pages and the API. What a member may not see is not found."""

from django.shortcuts import get_object_or_404

from accounts.models import User
from knowledge.fields import tag_name
from knowledge.models import Answer, Article, ArticleQuerySet, Comment


def find_article(user: User, slug: str) -> Article:
    return get_object_or_404(with_people(Article.objects.visible_to(user)), slug=slug)


def find_answer(user: User, slug: str, answer_id: int) -> Answer:
    return get_object_or_404(find_article(user, slug).answers, pk=answer_id)


def find_comment(user: User, slug: str, comment_id: int) -> Comment:
    return get_object_or_404(find_article(user, slug).comments, pk=comment_id)


def with_people(articles: ArticleQuerySet) -> ArticleQuerySet:
    return articles.with_texts().select_related("author", "owner", "merged_into")


def tagged(articles: ArticleQuerySet, tag: str) -> ArticleQuerySet:
    # PostgreSQL refuses a null character, and no tag has one.
    return articles.filter(tags__name=tag_name(tag).replace("\0", " ")) if tag else articles
