"""Describes the report for OpenAPI. `reviewer.reports.json_report` builds the data."""

from __future__ import annotations

from typing import Any

from rest_framework import serializers

from reviewer.api.serializers import ArticleLinkSerializer, ReviewSerializer
from reviewer.engine.findings import Severity
from reviewer.reports import FORMATS


class PlaceSerializer(serializers.Serializer[Any]):
    file = serializers.CharField()
    line = serializers.IntegerField()
    address = serializers.CharField(allow_blank=True)
    message = serializers.CharField()


class FixSerializer(serializers.Serializer[Any]):
    summary = serializers.CharField()
    safe = serializers.BooleanField()
    risk = serializers.CharField(allow_null=True, help_text="Why it is not safe.")
    diff = serializers.CharField()


class FindingSerializer(PlaceSerializer):
    rule = serializers.CharField()
    severity = serializers.ChoiceField([severity.value for severity in Severity])
    column = serializers.IntegerField()
    end_line = serializers.IntegerField()
    end_column = serializers.IntegerField()
    related = PlaceSerializer(many=True, help_text="The proof, in reading order.")
    article = ArticleLinkSerializer(allow_null=True)
    fix = FixSerializer(allow_null=True)
    fix_pending = serializers.BooleanField(help_text="There may be a fix, which a large review left unchecked.")
    roots = serializers.ListField(child=serializers.CharField(), help_text="The root modules that show it.")
    fingerprint = serializers.CharField(help_text="Stays the same when lines move.")


class UncheckedSerializer(serializers.Serializer[Any]):
    file = serializers.CharField(allow_blank=True)
    line = serializers.IntegerField(allow_null=True)
    reason = serializers.CharField()


class ReportSerializer(ReviewSerializer):
    """The lists are empty until `status` is `done`."""

    title = serializers.CharField(required=False, help_text="Not in a download.")
    created_at = serializers.DateTimeField(required=False, help_text="Not in a download.")
    findings = FindingSerializer(many=True)
    unchecked = UncheckedSerializer(many=True)
    nearest = ArticleLinkSerializer(many=True, help_text="Articles close to a paste that has no finding.")
    notice = serializers.CharField(required=False, help_text="Why the review is still waiting, if no worker runs.")


_GITLAB = {"type": "array", "items": {"type": "object"}, "description": "With `format=gitlab`."}
REPORT_OR_DOWNLOAD: dict[Any, Any] = {
    (200, "application/json"): {"oneOf": [{"$ref": "#/components/schemas/Report"}, _GITLAB]},
    **{
        (200, output.media_type.partition(";")[0]): {"type": "object" if "json" in output.media_type else "string"}
        for output in FORMATS.values()
        if output.media_type != "application/json"
    },
}
