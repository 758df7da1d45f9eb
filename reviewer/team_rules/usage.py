"""How each rule fares in the stored reviews. Only counts leave here, since most reviews are private."""

from __future__ import annotations

from typing import NamedTuple

from django.db.models import Count

from reviewer.models import Mark, MarkKind, StoredFinding


class Usage(NamedTuple):
    reviews: int = 0
    findings: int = 0
    marked_false: int = 0


def usage_by_rule() -> dict[str, Usage]:
    fired = StoredFinding.objects.values_list("rule").annotate(Count("review", distinct=True), Count("pk")).order_by()
    usage = {rule: Usage(reviews, findings) for rule, reviews, findings in fired}
    for rule, marks in Mark.objects.filter(kind=MarkKind.FALSE).values_list("rule").annotate(Count("pk")).order_by():
        usage[rule] = usage.get(rule, Usage())._replace(marked_false=marks)
    return usage
