from __future__ import annotations

import time

from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.access import member
from accounts.models import Scope
from chatops.api.serializers import AskQuerySerializer, AskSerializer, BotAnswerSerializer
from chatops.asking import ask
from chatops.questions import language_of
from kbsite.api.errors import ErrorSerializer
from kbsite.language import page_language, parse_language
from reviewer.api.submitting import IDEMPOTENCY_KEY, idempotency_key, refusals_as_replies
from reviewer.api.views import LANGUAGE, validated
from reviewer.models import Sharing


class AskView(APIView):
    write_scope = Scope.REVIEW

    @extend_schema(
        operation_id="ask",
        summary="Answer anything, for a bot",
        description="Reviews code, and searches the published articles for anything else. "
        "202 if the review is still under way.",
        parameters=[AskQuerySerializer, LANGUAGE, IDEMPOTENCY_KEY],
        request=AskSerializer,
        responses={200: BotAnswerSerializer, 202: BotAnswerSerializer, 404: ErrorSerializer, 422: ErrorSerializer},
    )
    def post(self, request: Request) -> Response:
        query = validated(AskQuerySerializer(data=request.query_params))
        body = validated(AskSerializer(data=request.data))
        text = body["text"]
        language = body.get("lang") or parse_language(request.GET.get("lang", ""))
        with refusals_as_replies():
            answer = ask(
                text,
                member(request),
                language or language_of(text, page_language()),
                deadline=time.monotonic() + query["wait"],
                idempotency_key=idempotency_key(request),
                sharing=Sharing.LINK if body["share"] else Sharing.PRIVATE,
            )
        return Response(
            BotAnswerSerializer(answer).data, status.HTTP_202_ACCEPTED if answer.pending else status.HTTP_200_OK
        )
