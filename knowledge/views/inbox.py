from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.access import member
from kbsite.language import page_language
from knowledge.models import Article


def show(request: HttpRequest) -> HttpResponse:
    user = member(request)
    if request.method == "POST":
        user.notifications.update(unread=False)
        return redirect("knowledge:notifications")
    notifications = user.notifications.filter(article__in=Article.objects.visible_to(user))
    notifications = notifications.select_related("actor", "article").prefetch_related("article__translations")
    page = Paginator(notifications, 50).get_page(request.GET.get("page"))
    rows = [(notification, notification.sentence(page_language())) for notification in page]
    maybe_unread = page.has_other_pages() or any(notification.unread for notification in page)
    return render(request, "knowledge/notifications.html", {"page": page, "rows": rows, "maybe_unread": maybe_unread})
