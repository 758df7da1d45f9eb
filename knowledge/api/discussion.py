from __future__ import annotations

from django.db.models import Q
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import status
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from kbsite.language import page_language
from knowledge import services
from knowledge.api.base import ERRORS, LANG, KnowledgeView
from knowledge.api.serializers import AnswerSerializer, CommentSerializer, ConflictSerializer
from knowledge.languages import guess_language
from knowledge.lookups import find_answer, find_article, find_comment
from knowledge.models import Answer


class AnswerList(KnowledgeView):
    serializer_class = AnswerSerializer

    @extend_schema(
        summary="List an article's answers", parameters=[LANG], responses={200: AnswerSerializer(many=True), **ERRORS}
    )
    def get(self, request: Request, slug: str) -> Response:
        return self.page_of(find_article(self.member, slug).answers.select_related("author").prefetch_related("votes"))

    @extend_schema(summary="Add an answer", parameters=[LANG], responses={201: AnswerSerializer, **ERRORS})
    def post(self, request: Request, slug: str) -> Response:
        article, data = find_article(self.member, slug), self.submitted()
        language = self.stated_language(data) or guess_language(data["body"], article.text(page_language()).language)
        answer = services.add_answer(article, {language: data["body"]}, user=self.member, source=data.get("source", ""))
        return self.reply(answer, language, status.HTTP_201_CREATED)


class AnswerDetail(KnowledgeView):
    serializer_class = AnswerSerializer

    @extend_schema(summary="Get an answer", parameters=[LANG], responses={200: AnswerSerializer, **ERRORS})
    def get(self, request: Request, slug: str, answer_id: int) -> Response:
        return self.reply(find_answer(self.member, slug, answer_id))

    @extend_schema(
        summary="Edit or translate an answer",
        parameters=[LANG],
        responses={200: AnswerSerializer, 409: ConflictSerializer, **ERRORS},
    )
    def patch(self, request: Request, slug: str, answer_id: int) -> Response:
        answer, data = find_answer(self.member, slug, answer_id), self.submitted(partial=True)
        language = self.stated_language(data) or answer.language_for(page_language())
        bodies = {language: data["body"]} if "body" in data else {}
        services.edit_answer(answer, bodies, user=self.member, source=data.get("source"), revision=data.get("revision"))
        return self.reply(answer, language)

    @extend_schema(summary="Remove an answer", responses={204: None, **ERRORS})
    def delete(self, request: Request, slug: str, answer_id: int) -> Response:
        services.remove_answer(find_answer(self.member, slug, answer_id), user=self.member)
        return Response(status=status.HTTP_204_NO_CONTENT)


class AnswerSwitch(KnowledgeView):
    """POST switches it on, and DELETE off."""

    serializer_class = AnswerSerializer

    def switch(self, answer: Answer, on: bool) -> None:
        raise NotImplementedError

    @extend_schema(request=None, responses={200: AnswerSerializer, **ERRORS})
    def post(self, request: Request, slug: str, answer_id: int) -> Response:
        answer = find_answer(self.member, slug, answer_id)
        self.switch(answer, True)
        return self.reply(answer)

    @extend_schema(responses={204: None, **ERRORS})
    def delete(self, request: Request, slug: str, answer_id: int) -> Response:
        self.switch(find_answer(self.member, slug, answer_id), False)
        return Response(status=status.HTTP_204_NO_CONTENT)


@extend_schema_view(post=extend_schema(summary="Accept an answer"), delete=extend_schema(summary="Withdraw acceptance"))
class AnswerAccept(AnswerSwitch):
    """POST makes this the accepted answer; DELETE takes that back."""

    def switch(self, answer: Answer, on: bool) -> None:
        services.accept_answer(answer, user=self.member, accepted=on)


@extend_schema_view(
    post=extend_schema(summary="Say that an answer helped"), delete=extend_schema(summary="Take back that it helped")
)
class AnswerHelped(AnswerSwitch):
    """POST says "this helped", once for each member; DELETE takes that back."""

    def switch(self, answer: Answer, on: bool) -> None:
        services.set_helped(answer, on, user=self.member)


class CommentList(KnowledgeView):
    serializer_class = CommentSerializer

    @extend_schema(summary="List an article's comments", responses={200: CommentSerializer(many=True), **ERRORS})
    def get(self, request: Request, slug: str) -> Response:
        article = find_article(self.member, slug)
        comments = article.comments.filter(Q(answer=None) | Q(answer__in=article.answers.all()))
        return self.page_of(comments.select_related("author"))

    @extend_schema(summary="Add a comment", responses={201: CommentSerializer, **ERRORS})
    def post(self, request: Request, slug: str) -> Response:
        article, data = find_article(self.member, slug), self.submitted()
        answer = None
        if data.get("answer") is not None and not (answer := article.answers.filter(pk=data["answer"]).first()):
            raise ValidationError({"answer": [_("This article has no such answer.")]})
        comment = services.add_comment(article, data["body"], user=self.member, answer=answer)
        return self.reply(comment, code=status.HTTP_201_CREATED)


class CommentDetail(KnowledgeView):
    serializer_class = CommentSerializer

    @extend_schema(summary="Remove a comment", responses={204: None, **ERRORS})
    def delete(self, request: Request, slug: str, comment_id: int) -> Response:
        services.remove_comment(find_comment(self.member, slug, comment_id), user=self.member)
        return Response(status=status.HTTP_204_NO_CONTENT)
