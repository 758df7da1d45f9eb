"""Marking a finding false or accepted, and who gets to see that."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from datetime import date

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from reviewer import storage
from reviewer.models import Mark, Review, Sharing, StoredFinding
from reviewer.triage import projects

LONGEST_REASON = 1_000


def may_mark(review: Review, member: User) -> bool:
    """Of those who can open the review."""
    return review.owner_id == member.pk or member.is_editor


def require_marker(review: Review, member: User) -> None:
    if not may_mark(review, member):
        raise PermissionDenied(_("Only the submitter and editors may mark a finding."))


def not_past(day: date) -> None:
    if day < timezone.localdate():
        raise ValidationError(_("This day has passed."))


def on_review(review: Review, viewer: User) -> dict[str, Mark]:
    """By fingerprint, expired ones too."""
    if review.project_id is None:
        return {}
    found = _seen_by(viewer, review).filter(project=review.project_id).select_related("author")
    return {mark.fingerprint: mark for mark in found}


def in_force(marks: dict[str, Mark]) -> set[str]:
    return {fingerprint for fingerprint, mark in marks.items() if not mark.expired}


@transaction.atomic
def put(review: Review, fingerprint: str, author: User, kind: str, reason: str, expires_on: date | None) -> Mark:
    """Raises StoredFinding.DoesNotExist if the review has no such finding."""
    rule = review.findings.values_list("rule", flat=True).get(fingerprint=storage.storable(fingerprint))
    project = projects.of(review)
    if project.marks.filter(fingerprint=fingerprint).exclude(pk__in=_seen_by(author, review).values("pk")).exists():
        raise PermissionDenied(_("The submitter has to change this finding's mark."))
    fields = {
        "rule": rule,
        "kind": kind,
        "reason": storage.storable(storage.secrets_of(review).mask(reason)),
        "expires_on": expires_on,
        "author": author,
        "created_at": timezone.now(),
        "review": review,
        "was_shared": review.sharing == Sharing.TEAM,
    }
    return Mark.objects.update_or_create(project=project, fingerprint=fingerprint, defaults=fields)[0]


def remove(review: Review, fingerprint: str, member: User) -> bool:
    """False if there was none."""
    own = review.findings.filter(fingerprint=storage.storable(fingerprint)).values("fingerprint")
    return bool(_seen_by(member, review).filter(project=review.project_id, fingerprint__in=own).delete()[0])


def discount(reviews: Iterable[Review], viewer: User) -> list[Review]:
    """Takes marked findings out of the counts of these objects, which are then not to be saved."""
    reviews = list(reviews)
    if filed := [review for review in reviews if review.project_id]:
        holding = _seen_by(viewer, OuterRef("review")).filter(
            Q(expires_on=None) | Q(expires_on__gte=timezone.localdate()),
            project=OuterRef("review__project"),
            fingerprint=OuterRef("fingerprint"),
        )
        marked = Counter(
            StoredFinding.objects.filter(Exists(holding), review__in=filed).values_list("review", "severity")
        )
        for review in filed:
            review.error_count -= marked[review.pk, "error"]
            review.warning_count -= marked[review.pk, "warning"]
            review.info_count -= marked[review.pk, "info"]
    return reviews


def _seen_by(viewer: User, opened: Review | OuterRef) -> QuerySet[Mark]:
    """A mark is as private as the review on which it was made. `opened` is one that the viewer has before them."""
    if viewer.is_admin:
        return Mark.objects.all()
    for_the_team = Q(review__sharing=Sharing.TEAM) | Q(review=None, was_shared=True)
    return Mark.objects.filter(Q(project__owner=viewer) | Q(author=viewer) | Q(review=opened) | for_the_team)
