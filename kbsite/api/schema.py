"""Adds to the OpenAPI schema the refusals that come from middleware and DRF, which no view names."""

from __future__ import annotations

from typing import Any

ANY_REQUEST = {
    400: "The request is not valid.",
    401: "The token is missing, unknown or expired.",
    403: "The role or the token's scope does not allow this.",
    406: "The Accept header does not allow JSON.",
    429: "The rate limit is used up.",
    503: "The database is out of reach.",
}
WITH_A_BODY = {
    411: "The request has no Content-Length.",
    413: "The request is past a limit.",
    415: "The Content-Type is not one that this route takes.",
}
RETRY_AFTER = {"description": "Seconds until the next request may be made.", "schema": {"type": "integer"}}


def add_common_refusals(result: dict[str, Any], **context: Any) -> dict[str, Any]:
    for operations in result["paths"].values():
        for operation in operations.values():
            replies = operation["responses"]
            for status, description in (ANY_REQUEST | (WITH_A_BODY if "requestBody" in operation else {})).items():
                content = {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}
                reply = replies.setdefault(str(status), {"content": content})
                reply["description"] = reply.get("description") or description
            replies["429"]["headers"] = {"Retry-After": dict(RETRY_AFTER)}
            operation["responses"] = dict(sorted(replies.items()))
    return result
