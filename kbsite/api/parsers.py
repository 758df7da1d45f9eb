from __future__ import annotations

from collections.abc import Mapping
from typing import IO, Any

from django.http.multipartparser import MultiPartParser, MultiPartParserError
from django.utils.translation import gettext as _
from rest_framework import parsers
from rest_framework.exceptions import ParseError


class JSONParser(parsers.JSONParser):
    """Every request body is an object; anything else is the caller's error."""

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> dict[str, Any]:
        try:
            data = super().parse(stream, media_type, parser_context)
        except RecursionError as error:
            raise ParseError(_("The JSON is nested too deeply.")) from error
        if not isinstance(data, dict):
            raise ParseError(_("The body must be a JSON object."))
        return data


class PathKeepingParser(parsers.MultiPartParser):
    """Multipart in which each file also has `.path`, its name as sent. Django itself keeps only the last part.

    The path is the client's word: it may be absolute or climb with `..`.
    """

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> parsers.DataAndFiles[Any, Any]:
        request = (parser_context or {})["request"]
        paths: list[str] = []

        class Numbering(MultiPartParser):
            def sanitize_file_name(self, file_name: str) -> str:
                paths.append(file_name)
                return str(len(paths) - 1)

        try:
            data, files = Numbering(request.META, request.stream, request.upload_handlers, "utf-8").parse()
        except MultiPartParserError as error:
            raise ParseError(_("The multipart body cannot be read: %(cause)s") % {"cause": error}) from error
        for _field, uploads in files.lists():
            for upload in uploads:
                upload.path = paths[int(upload.name)]
        return parsers.DataAndFiles(data, files)
