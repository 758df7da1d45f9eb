"""Keeps the database's copy of the built-in articles up to date, without undoing what a team has done to them."""

from __future__ import annotations

import logging
from collections.abc import Iterable
from pathlib import Path

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction

from accounts.models import User
from knowledge import library, permissions
from knowledge.fields import clean_fields
from knowledge.history.merge import merge
from knowledge.history.revising import revising
from knowledge.history.state import TEXT_KEYS, State, answer_key, changed_keys, compact, field_key
from knowledge.languages import Language
from knowledge.models import Action, Answer, Article, Status, Upstream
from knowledge.signals import article_changed
from knowledge.slugs import free_slug

logger = logging.getLogger(__name__)


def load_library(slugs: Iterable[str] | None = None, folder: Path = library.FOLDER) -> int:
    """Loads the articles whose files changed, and says how many did. With none changed it costs one query."""
    loaded = dict(Upstream.objects.values_list("article__slug", "digest"))
    shipped = {slug: library.digest(slug, folder) for slug in (library.slugs(folder) if slugs is None else slugs)}
    count = 0
    for slug, digest in shipped.items():
        if loaded.get(slug) != digest:
            try:
                _load(slug, digest, folder)
                count += 1
            except (library.LibraryError, ValidationError) as error:
                logger.error("The built-in article %s was not loaded: %s", slug, error)
            except IntegrityError:
                # Another server that is starting may have been quicker.
                if not Upstream.objects.filter(article__slug=slug, digest=digest).exists():
                    raise
    if slugs is None:
        for slug in loaded.keys() - shipped.keys():
            if loaded[slug]:
                _withdraw(Article.objects.get(slug=slug))
    return count


def team_edits(upstream: Upstream, state: State) -> list[str]:
    """The keys in which `state` differs from the article as it was shipped."""
    shipped = upstream.state
    own_answer = answer_key(shipped.get("accepted", ""), "")
    return [
        key
        for key in changed_keys(shipped, state)
        if key.startswith(own_answer) or not key.startswith(("answer.", "owner", "verified_on", "status", "merged"))
    ]


def review_upgrade(article: Article, *, user: User, take_shipped: bool) -> None:
    """Closes the notice of an upgrade: keeps the merged text, or drops the team's edits for the shipped one."""
    permissions.require_editor(user)
    with revising(article, user, Action.RESTORED) as change:
        upstream = change.article.upstream
        if take_shipped:
            change.state |= {key: upstream.state.get(key, "") for key in team_edits(upstream, change.state)}
            change.in_step = True
        upstream.unreviewed_since, upstream.overlaps = None, []
        upstream.save()


@transaction.atomic
def _load(slug: str, digest: str, folder: Path) -> None:
    article = Article.objects.filter(slug=slug).first()
    if article and not article.builtin:
        _make_way(article)
    if article is None or not article.builtin:
        article = Article.objects.create(slug=slug, language="en", builtin=True)
        answer = Answer.objects.create(article=article, builtin=True)
        Upstream.objects.create(article=article, state={"accepted": str(answer.pk)})
    action = Action.UPGRADED if article.revision else Action.CREATED
    with revising(article, None, action, check_code=False) as change:
        upstream = change.article.upstream
        old, new = upstream.state, _shipped_state(slug, folder, upstream.state["accepted"])
        if not article.revision:
            change.state = dict(new)
        elif changed := [key for key in changed_keys(old, new) if key not in ("status", "verified_on")]:
            if team_edits(upstream, change.state):
                upstream.unreviewed_since = upstream.unreviewed_since or old
            else:
                change.in_step = True
            for key in changed:
                change.state[key], overlaps = merge(old.get(key, ""), change.state.get(key, ""), new.get(key, ""))
                if overlaps and key not in upstream.overlaps:
                    upstream.overlaps.append(key)
            change.in_step = bool(change.in_step)
        if old.get("status") == Status.ARCHIVED and not change.state.get("merged_into"):
            change.state["status"] = Status.PUBLISHED.value
        change.state["verified_on"] = max(str(state.get("verified_on", "")) for state in (change.state, new))
        upstream.state, upstream.digest = new, digest
        upstream.save()


def _shipped_state(slug: str, folder: Path, answer_id: str) -> State:
    state: State = {"accepted": answer_id, "status": Status.PUBLISHED.value}
    for language in Language.values:
        text = library.load(slug, language, folder)
        fields = {name: getattr(text, name) for name in (*TEXT_KEYS, "answer", "tags", "rules", "errors")}
        values = clean_fields(fields | {"verified_on": text.verified})
        state |= {field_key(state, name, text.language): value for name, value in values.items()}
    return compact(state)


def _make_way(article: Article) -> None:
    """Findings link to a rule's article by its slug, so a team's article that has that slug gets another."""
    old, article.slug = article.slug, free_slug(f"{article.slug[:60]}-team")
    article.save(update_fields=["slug"])
    article_changed.send(sender=Article, article=article)
    logger.warning("A new built-in article needs the slug %s; the team's article is now %s", old, article.slug)


def _withdraw(article: Article) -> None:
    """An article that is no longer shipped is archived, unless the team has put work into it."""
    with revising(article, None, Action.UPGRADED) as change:
        upstream = change.article.upstream
        untouched = not team_edits(upstream, change.state) and not article.answers.filter(builtin=False).exists()
        if untouched and change.state["status"] == Status.PUBLISHED:
            change.state["status"] = upstream.state["status"] = Status.ARCHIVED.value
        upstream.digest = ""
        upstream.save()
