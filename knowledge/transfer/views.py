from __future__ import annotations

import datetime
import tempfile
from collections import Counter
from itertools import islice
from typing import Any

from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from accounts.access import member, role_required
from accounts.models import Role
from kbsite.language import requested_language
from knowledge import rendering
from knowledge.lookups import find_article
from knowledge.models import Article
from knowledge.transfer.exporting import write_zip
from knowledge.transfer.files import NoteFile, from_uploads, printable
from knowledge.transfer.importing import Outcome, Result, import_files
from knowledge.transfer.links import linked_article
from knowledge.transfer.models import PendingImport
from knowledge.views.navigation import back_to

MOST_FILES = 500
MOST_CHARACTERS = 20_000_000
KEPT_FOR = datetime.timedelta(days=1)

_TONES = {Result.CREATED: "success", Result.UPDATED: "info", Result.FAILED: "error"}


@role_required(Role.EDITOR)
def choose_files(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return render(request, "transfer/choose.html")
    files, problem = _uploaded_files(request)
    if problem:
        return render(request, "transfer/choose.html", {"problem": problem}, status=400)
    PendingImport.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()
    return redirect("transfer:preview", PendingImport.objects.create(user=member(request), files=files).pk)


@role_required(Role.EDITOR)
def preview(request: HttpRequest, pk: int) -> HttpResponse:
    """GET shows what would happen; POST does it."""
    stored = PendingImport.objects.filter(pk=pk, user=member(request))
    pending, confirmed = stored.first(), request.method == "POST"
    # Deleting it first means that a double click imports once.
    if pending is None or (confirmed and not stored.delete()[0]):
        messages.warning(request, _("That upload has been imported already, or has expired."))
        return redirect("transfer:import")
    left_out = set(request.POST.getlist("offered")) - set(request.POST.getlist("chosen"))
    files = [file for file in map(NoteFile._make, pending.files) if file.name not in left_out]
    outcomes = list(import_files(files, user=member(request), publish="publish" in request.POST, preview=not confirmed))
    outcomes.sort(key=_needs_a_look)
    counts = Counter(outcome.result for outcome in outcomes)
    context = {
        "confirmed": confirmed,
        "rows": [_row(outcome, with_text=not confirmed) for outcome in outcomes],
        "counts": [(result, _TONES.get(result, ""), counts[result]) for result in Result if counts[result]],
        "importable": any(outcome.note for outcome in outcomes),
    }
    return render(request, "transfer/outcomes.html", context)


@role_required(Role.EDITOR)
def export(request: HttpRequest) -> FileResponse:
    archive = tempfile.TemporaryFile()  # noqa: SIM115 - the response closes it
    write_zip(archive, team_only="team" in request.GET)
    archive.seek(0)
    return FileResponse(archive, as_attachment=True, filename=f"firstapply-articles-{timezone.localdate()}.zip")


@require_safe
def follow_link(request: HttpRequest, slug: str) -> HttpResponse:
    user, language = member(request), requested_language(request)
    origin, link = find_article(user, slug), printable(request.GET.get("to", "")[:500])
    if target := linked_article(origin, link, Article.objects.visible_to(user)):
        return back_to(target, language)
    messages.warning(request, _("That link leads to %(file)s, which is not an article here.") % {"file": link})
    return back_to(origin, language)


def _uploaded_files(request: HttpRequest) -> tuple[list[NoteFile], str]:
    uploads = request.FILES.getlist("files") + request.FILES.getlist("folder")
    # Django drops the folders from a file's name, so the page's script sends them separately.
    paths = request.POST.getlist("paths")
    names = paths if len(paths) == len(uploads) else [upload.name or "" for upload in uploads]
    in_order = sorted(zip(names, uploads, strict=True), key=lambda pair: pair[0])
    found = from_uploads((name, upload.read()) for name, upload in in_order)
    files: list[NoteFile] = []
    notes = characters = 0
    for file in islice(found, MOST_FILES * 20):
        files.append(file)
        notes, characters = notes + (not file.skipped), characters + len(file.text)
        if notes > MOST_FILES or characters > MOST_CHARACTERS or len(files) == MOST_FILES * 20:
            message = _("This page takes %(files)d notes or %(size)d MB at a time. The import command takes more.")
            return [], message % {"files": MOST_FILES, "size": MOST_CHARACTERS // 10**6}
    return files, "" if files else _("Choose at least one file.")


def _needs_a_look(outcome: Outcome) -> tuple[bool, bool, bool]:
    """Failures, then warnings, then the rest. A wiki's hundreds of skipped images come last."""
    return outcome.result != Result.FAILED, outcome.result == Result.SKIPPED, not outcome.messages


def _row(outcome: Outcome, *, with_text: bool) -> dict[str, Any]:
    row: dict[str, Any] = {"outcome": outcome, "tone": _TONES.get(outcome.result, "")}
    if with_text and (note := outcome.note):
        bodies = [body for answer in note.answers for body in answer.bodies.values()]
        row["question"] = rendering.render(note.fields["question"], note.language)
        row["answers"] = [rendering.render(body, note.language) for body in bodies]
        row["source"] = rendering.render(note.fields.get("source", ""), note.language)
    return row
