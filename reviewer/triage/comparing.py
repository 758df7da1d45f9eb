"""Two reviews of one project: what is new, fixed and unchanged."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from posixpath import dirname

from accounts.models import User
from reviewer import storage
from reviewer.engine.findings import Finding
from reviewer.models import Review, ReviewQuerySet, Status


@dataclass(frozen=True, slots=True)
class Comparison:
    earlier: Review
    new: frozenset[str]
    """Fingerprints. A finding that has got worse, or shows in another root, counts as new."""
    unchanged: int
    fixed: list[Finding]
    """Their places are in the earlier review."""
    not_reviewed: int
    """Earlier findings in files that were left out this time or could not be parsed."""

    def change_of(self, fingerprint: str) -> str:
        return "new" if fingerprint in self.new else "unchanged"


def earlier_reviews(review: Review, viewer: User) -> ReviewQuerySet:
    """Newest first."""
    if review.project_id is None:
        return Review.objects.none()
    others = Review.objects.listed_for(viewer).filter(project=review.project_id, status=Status.DONE, has_code=True)
    return others.filter(created_at__lte=review.created_at).exclude(pk=review.pk).defer("paste", "secrets")


def compare(review: Review, findings: Sequence[Finding], earlier: Review) -> Comparison:
    before = {finding.fingerprint: finding for finding in storage.load_report(earlier).findings}
    new = frozenset(f.fingerprint for f in findings if _is_new(f, before.get(f.fingerprint)))
    present = {finding.fingerprint for finding in findings}
    gone = [finding for fingerprint, finding in before.items() if fingerprint not in present]
    fixed = _looked_at(review, findings, gone) if gone else []
    return Comparison(earlier, new, len(findings) - len(new), fixed, len(gone) - len(fixed))


def _is_new(finding: Finding, old: Finding | None) -> bool:
    return old is None or finding.severity.rank > old.severity.rank or not set(finding.roots) <= set(old.roots)


def _looked_at(review: Review, findings: Sequence[Finding], gone: list[Finding]) -> list[Finding]:
    """Those that the review would have found again, had they still been there."""
    paths = set(review.files.values_list("path", flat=True))
    broken = {dirname(finding.place.file) for finding in findings if finding.rule == "syntax-error"}
    folders = {dirname(path) for path in paths}
    skipped = set(review.layout["context_only"])

    def was_read(path: str) -> bool:
        deleted = review.complete and dirname(path) in folders
        return (path in paths or deleted) and path not in skipped and dirname(path) not in broken

    def had_its_root(finding: Finding) -> bool:
        return any(root in folders and root not in broken for root in finding.roots) or finding.roots == ("",)

    return [finding for finding in gone if was_read(finding.place.file) and had_its_root(finding)]
