"""Who may do what, for pages and the API alike. No user at all is the command line, which may do anything."""

from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext as _

from accounts.models import User
from knowledge.models import Answer, Article, Comment, Status


def can_curate(user: User | None) -> bool:
    return user is None or user.is_editor


def can_edit(user: User | None, article: Article) -> bool:
    return can_curate(user) or (_wrote(user, article) and article.status == Status.DRAFT)


def can_edit_answer(user: User | None, answer: Answer) -> bool:
    """Once an editor has accepted an answer it speaks for the team, and its author alone can no longer change it."""
    article = answer.article
    if can_curate(user):
        return True
    own_draft = can_edit(user, article) and not article.asked
    return (
        _wrote(user, answer) and article.status != Status.ARCHIVED and (own_draft or article.accepted_id != answer.pk)
    )


def can_set_answer(user: User | None, article: Article) -> bool:
    """Whether the article's own `answer` field is theirs to write. Under an open question that would be accepting."""
    if article.accepted:
        return can_edit_answer(user, article.accepted)
    return can_curate(user) or (can_edit(user, article) and not article.asked)


def can_remove_comment(user: User, comment: Comment) -> bool:
    return can_curate(user) or _wrote(user, comment)


def require_editor(user: User | None) -> None:
    if not can_curate(user):
        raise PermissionDenied(_("This needs the editor role."))


def require_edit(user: User | None, article: Article) -> None:
    if not can_edit(user, article):
        raise PermissionDenied(_("Only editors can change this article. You can answer it or leave a comment."))


def require_edit_answer(user: User | None, answer: Answer) -> None:
    if not can_edit_answer(user, answer):
        raise PermissionDenied(_("Only editors can change an accepted answer, or someone else's."))


def _wrote(user: User | None, post: Article | Answer | Comment) -> bool:
    return user is not None and post.author_id == user.pk
