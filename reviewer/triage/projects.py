"""Which reviews belong together. A project is one member's, so nobody else can add to its history."""

from __future__ import annotations

import posixpath

from django.db import transaction
from django.db.models import Q

from accounts.models import User
from reviewer import storage
from reviewer.intake import ARCHIVE_SUFFIXES, Bundle
from reviewer.models import Mark, Project, Review

LONGEST_NAME = 200


def named(owner: User, name: str) -> Project:
    return Project.objects.get_or_create(owner=owner, name=tidy(name))[0]


def tidy(name: str) -> str:
    return str(storage.storable(" ".join(name.split())[:LONGEST_NAME]))


def for_new_review(review: Review, bundle: Bundle, name: str, follows: Review | None) -> Project | None:
    """The project that was named, else that of the review it follows, else one named for the folder or archive."""
    if tidy(name):
        return named(review.owner, name)
    if follows and follows.owner_id == review.owner_id:
        return of(follows)
    own = tidy(_own_name(review.title, bundle)) if bundle.complete and not review.paste else ""
    return named(review.owner, own) if own else None


def _own_name(title: str, bundle: Bundle) -> str:
    """The title of a lone archive is its file name."""
    if suffixes := [suffix for suffix in ARCHIVE_SUFFIXES if title.lower().endswith(suffix)]:
        return "" if ", " in title else title[: -max(map(len, suffixes))]
    return posixpath.commonpath([posixpath.dirname(path) for path in bundle.files] or [""])


@transaction.atomic
def of(review: Review) -> Project:
    """A review without a project gets one without a name."""
    if review.project is None:
        stored = Review.objects.select_for_update().only("project").get(pk=review.pk)
        review.project = stored.project or Project.objects.create(owner_id=review.owner_id)
        Review.objects.filter(pk=review.pk).update(project=review.project)
    return review.project


@transaction.atomic
def move(review: Review, name: str) -> None:
    """The marks made on it come along. A project without a name moves whole; no name takes the review out."""
    old = review.project
    if (old.name if old else "") == tidy(name):
        return
    new = named(review.owner, name) if tidy(name) else Project.objects.create(owner_id=review.owner_id)
    moving = old.reviews.all() if old and not old.name else Review.objects.filter(pk=review.pk)
    marks = Mark.objects.filter(project=old)
    if old and old.name:
        marks = marks.filter(review=review)
    marks.exclude(fingerprint__in=new.marks.values("fingerprint")).update(project=new)
    moving.update(project=new)
    review.project = new
    drop_if_idle(old.pk if old else None)


def drop_if_idle(project_id: int | None) -> None:
    """A named project keeps its marks for the next review, even when none is left."""
    if project_id:
        Project.objects.filter(Q(name="") | Q(marks=None), pk=project_id, reviews=None).delete()


def review_deleted(instance: Review, **signal: object) -> None:
    drop_if_idle(instance.project_id)
