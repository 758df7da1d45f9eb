"""Has the reviewer look at the code that an answer recommends. `reviewer` registers itself here when it starts."""

from __future__ import annotations

import logging
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import TypedDict

from django.utils.translation import gettext as _

from knowledge.history.state import answer_key
from knowledge.languages import content_language
from knowledge.library import Fence, fences
from knowledge.models import Answer, Article, Upstream

logger = logging.getLogger(__name__)

MAX_SECONDS = 10
"""For one answer. Its author is waiting, so snippets that come later go unchecked."""


@dataclass(frozen=True, slots=True)
class Problem:
    rule: str
    severity: str
    file: str
    line: int
    message: Mapping[str, str]
    """By language."""


class CodeWarning(TypedDict):
    rule: str
    severity: str
    language: str
    line: int
    """In the answer's Markdown."""
    code: str
    """That line."""
    message: dict[str, str]


Checker = Callable[[dict[str, str]], Iterable[Problem]]
"""Takes source text by path, and reviews it as a fragment."""

checkers: list[Checker] = []


def register(checker: Checker) -> None:
    if checker not in checkers:
        checkers.append(checker)


def check_answer(markdown: str, language: str = "en", shipped: str = "") -> list[CodeWarning]:
    """Snippets that also stand in `shipped`, the built-in text, are tested with each release and are skipped."""
    trusted = {fence.code for fence in fences(shipped)}
    snippets = [snippet for snippet in _recommended(markdown) if any(f.code not in trusted for f in snippet)]
    lines = markdown.split("\n")
    deadline = time.monotonic() + MAX_SECONDS
    return [
        CodeWarning(
            rule=problem.rule,
            severity=problem.severity,
            language=language,
            line=line,
            code=lines[min(line, len(lines)) - 1].strip()[:200],
            message=dict(problem.message),
        )
        for snippet in snippets
        if time.monotonic() < deadline
        for problem, line in _problems(snippet)
    ]


def check_answers(article: Article, answer_ids: Iterable[str]) -> None:
    upstream = Upstream.objects.filter(article=article).first() if article.builtin else None
    shipped = upstream.state if upstream else {}
    for answer in article.answers.filter(pk__in=answer_ids):
        warnings = [
            warning
            for language, body in answer.bodies.items()
            for warning in check_answer(body, language, shipped.get(answer_key(answer.pk, language), ""))
        ]
        if warnings != answer.code_warnings:
            # A later edit, checked meanwhile, keeps its own warnings.
            unchanged = Answer.objects.filter(pk=answer.pk, body_en=answer.body_en, body_zh=answer.body_zh)
            unchanged.update(code_warnings=warnings)


def describe(warning: CodeWarning, language: str) -> str:
    message = warning["message"][content_language(language)]
    return _("Line %(line)d of the answer: %(message)s (%(rule)s)") % {**warning, "message": message}


def warnings_for(article: Article, language: str) -> list[str]:
    answers = Answer.objects.filter(article=article)
    return [describe(warning, language) for answer in answers for warning in answer.code_warnings]


def _recommended(markdown: str) -> list[list[Fence]]:
    """Each fixed example with all its fences, and each excerpt by itself. A fence with no language may be HCL."""
    snippets: dict[str | int, list[Fence]] = {}
    for fence in fences(markdown):
        if fence.info.kind != "failing" and (fence.info.language in ("hcl", "go", "") or fence.info.kind):
            snippets.setdefault(fence.info.name if fence.info.kind else fence.line, []).append(fence)
    return list(snippets.values())


def _problems(snippet: list[Fence]) -> Iterable[tuple[Problem, int]]:
    files: dict[str, str] = {}
    origins: dict[str, list[int]] = {}
    for fence in snippet:
        if fence.info.file or fence.info.language in ("hcl", "go", ""):
            path = fence.info.path
            files[path] = files.get(path, "") + fence.code
            origins.setdefault(path, []).extend(range(fence.line + 1, fence.line + 1 + fence.code.count("\n")))
    for checker in checkers if files else ():
        try:
            problems = list(checker(files))
        except Exception:
            # The text is saved by now; a fault in the reviewer must not make it look lost.
            logger.exception("Checking an article's code failed")
            continue
        for problem in problems:
            # Excerpts leave things out with "..."; only a fixed example promises to parse.
            if problem.severity != "info" and (problem.rule != "syntax-error" or snippet[0].info.kind):
                lines = origins.get(problem.file) or [snippet[0].line]
                yield problem, lines[min(problem.line, len(lines)) - 1]
