from __future__ import annotations

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from accounts.access import member
from kbsite.language import requested_language
from knowledge import services
from knowledge.builtin import review_upgrade, team_edits
from knowledge.history.diff import diff_states
from knowledge.history.state import State, read_state
from knowledge.lookups import find_article
from knowledge.models import Upstream
from knowledge.views.navigation import back_to


@require_safe
def revisions(request: HttpRequest, slug: str) -> HttpResponse:
    article = find_article(member(request), slug)
    page = Paginator(article.revisions.select_related("author").defer("state"), 50).get_page(request.GET.get("page"))
    context = {"article": article, "text": article.text(requested_language(request)), "page": page}
    return render(request, "knowledge/history.html", context)


@require_safe
def revision(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    """What this revision changed, or with `?since`, all that has changed after it."""
    article = find_article(member(request), slug)
    shown = get_object_or_404(article.revisions.select_related("author"), number=number)
    since = "since" in request.GET
    other = article.revisions.filter(number=article.revision if since else number - 1).first()
    states: list[State] = [other.state if other else {}, shown.state]
    context = {
        "article": article,
        "text": article.text(requested_language(request)),
        "revision": shown,
        "since": since,
        "diffs": diff_states(*(reversed(states) if since else states)),
    }
    return render(request, "knowledge/revision.html", context)


@require_POST
def restore(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    article = find_article(member(request), slug)
    services.restore_revision(article, get_object_or_404(article.revisions, number=number).number, user=member(request))
    messages.success(request, _("Revision %(number)d is restored.") % {"number": number})
    return back_to(article, requested_language(request))


def upgrade(request: HttpRequest, slug: str) -> HttpResponse:
    """How the team's copy of a built-in article differs from the shipped one, and what the last upgrade changed."""
    article, language = find_article(member(request), slug), requested_language(request)
    upstream = get_object_or_404(Upstream, article=article)
    if request.method == "POST":
        review_upgrade(article, user=member(request), take_shipped="take_shipped" in request.POST)
        return back_to(article, language)
    state = read_state(article)
    context = {
        "article": article,
        "text": article.text(language),
        "upstream": upstream,
        "shipped": diff_states(upstream.unreviewed_since or upstream.state, upstream.state),
        "ours": diff_states(upstream.state, state, team_edits(upstream, state)),
    }
    return render(request, "knowledge/upgrade.html", context)
