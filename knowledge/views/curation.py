from __future__ import annotations

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.access import member, role_required
from accounts.models import Role
from kbsite.language import requested_language
from knowledge import services
from knowledge.lookups import find_answer, find_article
from knowledge.models import Article, Status
from knowledge.search import find
from knowledge.slugs import SLUG
from knowledge.views.navigation import back_to


@require_POST
def accept(request: HttpRequest, slug: str, answer_id: int) -> HttpResponse:
    user = member(request)
    answer = find_answer(user, slug, answer_id)
    services.accept_answer(answer, user=user, accepted="undo" not in request.POST)
    if "publish" in request.POST:
        services.set_status(answer.article, Status.PUBLISHED, user=user)
    return back_to(answer.article, requested_language(request))


@require_POST
def set_status(request: HttpRequest, slug: str) -> HttpResponse:
    article = find_article(member(request), slug)
    try:
        services.set_status(article, request.POST.get("status", ""), user=member(request))
    except ValidationError as error:
        messages.error(request, error.messages[0])
    return back_to(article, requested_language(request))


@require_POST
def verify(request: HttpRequest, slug: str) -> HttpResponse:
    article = services.mark_verified(find_article(member(request), slug), user=member(request))
    return back_to(article, requested_language(request))


@role_required(Role.EDITOR)
def merge(request: HttpRequest, slug: str) -> HttpResponse:
    user, language = member(request), requested_language(request)
    article, problem = find_article(user, slug), ""
    if request.method == "POST":
        try:
            target = services.merge_duplicate(article, _named(request.POST.get("into", "")), user=user)
            messages.success(request, _("Merged. The duplicate's address now leads here."))
            return back_to(target, language)
        except ValidationError as error:
            problem = error.messages[0]
    text = article.text(language)
    candidates = find.similar_questions(text.title, text.question, language=language, viewer=user, exclude=slug)
    context = {"article": article, "text": text, "candidates": candidates, "problem": problem}
    return render(request, "knowledge/merge.html", context, status=400 if problem else 200)


def _named(address: str) -> Article:
    """By its slug, or by an address copied from the browser."""
    slug = address.strip().partition("#")[0].partition("?")[0].rstrip("/").rpartition("/")[2]
    article = Article.objects.filter(slug=slug).first() if SLUG.fullmatch(slug) else None
    if article is None:
        raise ValidationError(_("No article has that address."))
    return article
