"""The home page, where a review starts. With JavaScript, uploads go to the API instead, which keeps their paths."""

from __future__ import annotations

from pathlib import Path

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from accounts.access import member
from kbsite.language import page_language
from reviewer import intake, limits, services, storage
from reviewer.models import Review
from reviewer.triage import marks

# By the rule that each one trips; the code is examples/<rule>.tf.
EXAMPLES = {
    "aws-user-data-cycle": _("An instance that needs its own Elastic IP"),
    "azure-dynamic-ip-read": _("An Azure address that is still empty"),
    "dependency-cycle": _("A cycle hidden in a local"),
    "deprecated-template-file": _("The archived template provider"),
}

# Most reviews finish within this, and their submitter never sees the progress page.
WAIT_SECONDS = 1


def example_text(name: str) -> str:
    return (Path(__file__).parent / "examples" / f"{name}.tf").read_text("utf-8")


def home(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return _page(request, _earlier_paste(request))
    try:
        review = _submit(request)
    except intake.IntakeError as error:
        refusal = error.message.get(page_language())
        return _page(request, request.POST.get("text", ""), refusal, status=413 if error.too_large else 400)
    return redirect(services.wait_for(review, WAIT_SECONDS))


def _earlier_paste(request: HttpRequest) -> str:
    """`?from=ID` starts with the masked text of that review."""
    review = _earlier(request)
    return storage.secrets_of(review).mask(review.paste) if review else ""


def _earlier(request: HttpRequest) -> Review | None:
    try:
        return Review.objects.visible_to(member(request)).get(pk=request.GET["from"])
    except (KeyError, ValidationError, Review.DoesNotExist):
        return None


def _submit(request: HttpRequest) -> Review:
    complete = forms.CheckboxInput().value_from_datadict(request.POST, request.FILES, "complete")
    if (example := request.POST.get("example")) in EXAMPLES:
        return services.submit_paste(member(request), example_text(example), complete=True)
    filing = services.Filing(request.POST.get("project", ""), _earlier(request), request.POST.get("log", ""))
    if files := [(file.name or "", file.read()) for file in request.FILES.getlist("files")]:
        return services.submit_files(member(request), files, complete=complete, filing=filing)
    # A browser sends every line end as CRLF, and a patch with those would not fit the file that was copied.
    text = request.POST.get("text", "").replace("\r\n", "\n")
    return services.submit_paste(member(request), text, complete=complete, filing=filing)


def _page(request: HttpRequest, text: str = "", refusal: str = "", status: int = 200) -> HttpResponse:
    context = {
        "text": text,
        "refusal": refusal,
        "examples": EXAMPLES,
        "recent": marks.discount(Review.objects.filter(owner=member(request)).brief()[:5], member(request)),
        "projects": member(request).projects.exclude(name="").order_by("-pk").values_list("name", flat=True)[:100],
        "complete": bool(
            request.POST.get("complete") if request.POST else (earlier := _earlier(request)) and earlier.complete
        ),
        "read_suffixes": " ".join([*intake.SOURCE_SUFFIXES, *intake.ARCHIVE_SUFFIXES]),
        "skipped_folders": " ".join(intake.SKIPPED_FOLDERS),
        "upload_megabytes": limits.UPLOAD_SIZE.setting,
    }
    return render(request, "reviewer/home.html", context, status=status)
