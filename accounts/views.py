from __future__ import annotations

from django.contrib import auth
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LoginView
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts import first_admin
from accounts.forms import NewMemberForm
from accounts.models import Role
from kbsite.error_pages import error_response


class SignIn(LoginView):
    template_name = "accounts/sign_in.html"
    redirect_authenticated_user = True

    def needs_first_admin(self) -> bool:
        return first_admin.link() is not None


@login_not_required
@transaction.atomic
def create_first_admin(request: HttpRequest, key: str) -> HttpResponse:
    if not first_admin.accepts(key):
        return error_response(request, 404, _("That set-up link is no longer valid."))
    form = NewMemberForm(request.POST or None)
    if form.is_valid():
        form.instance.role = Role.ADMIN
        auth.login(request, form.save(), backend="django.contrib.auth.backends.ModelBackend")
        return redirect("home")
    return render(request, "accounts/first_admin.html", {"form": form})
