"""Follows a link from one imported note to another, which still names the file."""

from __future__ import annotations

import posixpath

from knowledge.models import Article, ArticleQuerySet
from knowledge.transfer.files import SUFFIXES
from knowledge.transfer.models import ImportedFile
from knowledge.transfer.names import note_name, split_name


def linked_article(origin: Article, link: str, among: ArticleQuerySet) -> Article | None:
    """The note at that path from the origin's file, or else the only one of that name.

    Site generators let a link leave out `.md`, and name a folder for its README.
    """
    link = link.rstrip("/")
    if not link.lower().endswith(SUFFIXES):
        link += ".md"
    sources = ImportedFile.objects.filter(article=origin).values_list("path", flat=True)
    paths = [posixpath.normpath(posixpath.join(posixpath.dirname(source), link)) for source in sources] or [link]
    name = note_name(paths[0])
    files = ImportedFile.objects.filter(article__in=among, path__icontains=name).values_list("path", "article")
    named = [(split_name(path)[0], article) for path, article in files if note_name(path).lower() == name.lower()]
    stems = {split_name(path)[0] for path in paths}
    found = {article for stem, article in named if {stem, posixpath.dirname(stem)} & stems}
    found = found or {article for _stem, article in named}
    return among.get(pk=found.pop()) if len(found) == 1 else None
