"""What is waiting for an editor."""

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.access import role_required
from accounts.models import Role
from knowledge.models import Answer, Article, Status, Translation, Upstream
from knowledge.models.articles import VERIFY_EVERY
from knowledge.views.lists import Tab, listing


@role_required(Role.EDITOR)
def show(request: HttpRequest) -> HttpResponse:
    answered = Q(pk__in=Answer.objects.values("article"))
    has_new_answer = Q(pk__in=Answer.objects.filter(reviewed=False).values("article"))
    overdue = Q(verified_on=None) | Q(verified_on__lt=timezone.localdate() - VERIFY_EVERY)
    tabs = {
        "answers": Tab(_("New answers"), has_new_answer, _("No answer is waiting for an editor.")),
        "drafts": Tab(
            _("To publish"),
            Q(status=Status.DRAFT) & (Q(accepted__isnull=False) | Q(asked=False)),
            _("No draft is waiting to be published."),
        ),
        "unanswered": Tab(_("Unanswered"), Q(asked=True) & ~answered, _("Every question has an answer.")),
        "code": Tab(
            _("Code warnings"),
            Q(pk__in=Answer.objects.exclude(code_warnings=[]).values("article")),
            _("The reviewer finds nothing in the code that answers recommend."),
        ),
        "upgrades": Tab(
            _("Upgraded"),
            Q(pk__in=Upstream.objects.filter(unreviewed_since__isnull=False).values("article")),
            _("No upgrade has changed an article that the team edited."),
        ),
        "translations": Tab(
            _("Translations behind"),
            Q(pk__in=Translation.objects.filter(behind_since__isnull=False).values("article")),
            _("Every translation is up to date."),
        ),
        "overdue": Tab(
            _("To verify"),
            Q(status=Status.PUBLISHED, builtin=False) & overdue,
            _("Every article was verified within the last year."),
        ),
    }
    return render(
        request, "knowledge/queue.html", listing(request, Article.objects.exclude(status=Status.ARCHIVED), tabs)
    )
