"""The OpenAPI schema and its browser."""

from __future__ import annotations

from typing import Any

from django.contrib.auth.views import redirect_to_login
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView
from rest_framework.exceptions import NotAuthenticated
from rest_framework.renderers import JSONRenderer
from rest_framework.views import APIView


class ReferenceView(APIView):
    def handle_exception(self, exc: Exception) -> Any:
        """People open these by their address. Programs get JSON as elsewhere, though the content is YAML or HTML."""
        if isinstance(exc, NotAuthenticated) and "text/html" in self.request.headers.get("Accept", ""):
            return redirect_to_login(self.request.get_full_path())
        self.request.accepted_renderer, self.request.accepted_media_type = JSONRenderer(), "application/json"
        return super().handle_exception(exc)


class SchemaView(ReferenceView, SpectacularAPIView):
    pass


class BrowserView(ReferenceView, SpectacularSwaggerSplitView):
    """Swagger UI from our own static files, with its script apart from the page, as the security policy requires."""

    template_name = "api_docs.html"
