"""An article as one flat dictionary, which is what a revision stores and what diffs and merges work on.

Keys are `en.title`, `zh.question`…, `answer.12.en`, `answer.12.source`…, and plain names such as `tags`.
A value is a string or a list of strings; an empty value is the same as an absent key.
"""

from __future__ import annotations

import datetime
from collections.abc import Iterable, Mapping

from django.utils import timezone

from accounts.models import User
from knowledge.languages import Language
from knowledge.models import Answer, Article, Status, Tag, Translation

Value = str | list[str]
State = dict[str, Value]

TEXT_KEYS = ("title", "question", "symptoms", "also_asked")


def answer_key(answer_id: object, part: str) -> str:
    return f"answer.{answer_id}.{part}"


def compact(state: Mapping[str, Value]) -> State:
    return {key: value for key, value in state.items() if value}


def changed_keys(before: Mapping[str, Value], after: Mapping[str, Value]) -> list[str]:
    return [key for key in {**before, **after} if (before.get(key) or "") != (after.get(key) or "")]


def answer_ids(keys: list[str]) -> set[str]:
    return {key.split(".")[1] for key in keys if key.startswith("answer.")}


def has_answer(state: Mapping[str, Value], answer_id: object) -> bool:
    return any(state.get(answer_key(answer_id, language)) for language in Language.values)


def field_key(state: Mapping[str, Value], field: str, language: str) -> str:
    """Where a field of the edit form or the API lives. `answer` is whichever answer is accepted."""
    if field in ("answer", "answer_source"):
        return answer_key(state.get("accepted", ""), language if field == "answer" else "source")
    return f"{language}.{field}" if field in TEXT_KEYS else field


def field_values(state: Mapping[str, Value], fields: Iterable[str], language: str) -> State:
    return {field: state.get(field_key(state, field, language), "") for field in fields}


def read_state(article: Article) -> State:
    state: State = {}
    for text in article.translations.all():
        state |= {f"{text.language}.{key}": getattr(text, key) for key in TEXT_KEYS}
    for answer in article.answers.all():
        parts = answer.bodies | {"source": answer.source}
        state |= {answer_key(answer.pk, part): value for part, value in parts.items()}
    state |= {
        "tags": sorted(tag.name for tag in article.tags.all()),
        "rules": article.rules,
        "errors": article.errors,
        "source": article.source,
        "status": article.status,
        "owner": article.owner.get_username() if article.owner else "",
        "verified_on": article.verified_on.isoformat() if article.verified_on else "",
        "accepted": str(article.accepted_id or ""),
        "merged_into": article.merged_into.slug if article.merged_into else "",
    }
    return compact(state)


def write_state(article: Article, before: State, after: State) -> None:
    """Saves the rows that differ. The rows of new answers must exist already."""
    changed = changed_keys(before, after)
    for language in Language.values:
        if any(key.startswith(f"{language}.") for key in changed):
            _write_text(article, language, after, is_new=f"{language}.title" not in before)
    for answer_id in answer_ids(changed):
        Answer._base_manager.filter(article=article, pk=answer_id).update(
            body_en=after.get(answer_key(answer_id, "en"), ""),
            body_zh=after.get(answer_key(answer_id, "zh"), ""),
            source=after.get(answer_key(answer_id, "source"), ""),
        )
    if "tags" in changed:
        names = after.get("tags", [])
        Tag.objects.bulk_create([Tag(name=name) for name in names], ignore_conflicts=True)
        article.tags.set(Tag.objects.filter(name__in=names))
    if "owner" in changed:
        article.owner = User.objects.filter(username=after.get("owner", "")).first()
    if "merged_into" in changed:
        article.merged_into = Article.objects.filter(slug=after.get("merged_into", "")).first()
    verified_on, accepted = str(after.get("verified_on", "")), str(after.get("accepted", ""))
    article.verified_on = datetime.date.fromisoformat(verified_on) if verified_on else None
    article.accepted_id = int(accepted) if accepted else None
    article.rules, article.errors = after.get("rules", []), after.get("errors", [])
    article.source, article.status = str(after.get("source", "")), str(after["status"])
    article.was_published |= article.status == Status.PUBLISHED
    article.updated_at = timezone.now()
    article.save()


def _write_text(article: Article, language: str, state: State, *, is_new: bool) -> None:
    values = {key: state.get(f"{language}.{key}", "" if key in ("title", "question") else []) for key in TEXT_KEYS}
    if is_new:
        Translation.objects.create(article=article, language=language, **values)
    else:
        Translation.objects.filter(article=article, language=language).update(**values)
