from __future__ import annotations

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from knowledge.models import Status
from knowledge.search import find


class QueryField(forms.CharField):
    def to_python(self, value: Any) -> str:
        """Logs hold null characters, which Django would refuse."""
        return (super().to_python(value) or "").replace("\0", "").replace("\r\n", "\n")


class SearchForm(forms.Form):
    q = QueryField(required=False, strip=False, max_length=find.LONGEST_QUERY)
    tag = forms.CharField(required=False, max_length=50)
    status = forms.ChoiceField(
        required=False,
        choices=[("", _("Any status")), *Status.choices],
        widget=forms.Select({"aria-label": _("Status")}),
    )
    team = forms.BooleanField(required=False)

    @property
    def is_filtered(self) -> bool:
        return any(self.cleaned_data[name] for name in ("tag", "status", "team"))

    @property
    def is_long(self) -> bool:
        query = self.data.get("q", "").strip()
        return "\n" in query or len(query) > 300

    def search(self, viewer: User, language: str, *, typing: bool, limit: int) -> find.Results:
        data = self.cleaned_data
        filters = {"tag": data["tag"], "status": data["status"], "team_only": data["team"]}
        return find.search(data["q"], viewer=viewer, language=language, typing=typing, limit=limit, **filters)
