"""The list of reviews, and deleting one."""

from __future__ import annotations

from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from accounts.access import member
from reviewer.models import Review


@require_safe
def review_list(request: HttpRequest) -> HttpResponse:
    user = member(request)
    everyone = user.is_admin and "everyone" in request.GET
    reviews = Review.objects.visible_to(user) if everyone else Review.objects.filter(owner=user)
    page = Paginator(reviews.brief().select_related("owner"), 50).get_page(request.GET.get("page"))
    return render(request, "reviewer/list.html", {"page": page, "everyone": everyone})


@require_POST
def delete(request: HttpRequest, id: UUID) -> HttpResponse:
    get_object_or_404(Review.objects.visible_to(member(request)), pk=id).delete()
    messages.success(request, _("The review was deleted, with its files and findings."))
    return redirect("reviewer:list")
