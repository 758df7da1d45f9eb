"""Role checks for views. Signing in is already required everywhere."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.utils.translation import gettext_lazy as _

from accounts.models import Role, User

Arguments = ParamSpec("Arguments")
Reply = TypeVar("Reply", bound=HttpResponseBase)
View = Callable[Concatenate[HttpRequest, Arguments], Reply]

REFUSALS = {Role.EDITOR: _("Only editors and admins may do this."), Role.ADMIN: _("Only admins may do this.")}


def member(request: HttpRequest) -> User:
    """The signed-in user."""
    if not isinstance(request.user, User):
        raise PermissionDenied
    return request.user


def role_required(role: Role) -> Callable[[View[Arguments, Reply]], View[Arguments, Reply]]:
    def decorate(view: View[Arguments, Reply]) -> View[Arguments, Reply]:
        @wraps(view)
        def guarded(request: HttpRequest, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Reply:
            if not member(request).has_role(role):
                raise PermissionDenied(REFUSALS[role])
            return view(request, *args, **kwargs)

        return guarded

    return decorate
