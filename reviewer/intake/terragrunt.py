"""Terragrunt generates providers, backends and variables, so its modules are not whole as they stand."""

from __future__ import annotations

import posixpath
import re

from reviewer.engine.findings import Unchecked
from reviewer.engine.text import Text

_SOURCE = re.compile(rb'\bsource"?[ \t]*[=:][ \t]*"(?:\$\{get_terragrunt_dir\(\)\}/)?(\.[^"$\n]*)"')
_NOTE = Text(
    "Terragrunt files are not read, so the inputs and the files that they generate were not checked.",
    "不会读取 Terragrunt 文件，因此其中的 inputs 和生成的文件未经检查。",
)

LARGEST_FILE = 100_000


def affected_folders(path: str, data: bytes) -> set[str]:
    """The file's own folder, and the local module that it deploys."""
    folder = posixpath.dirname(path)
    sources = {
        posixpath.normpath(posixpath.join(folder, found.decode(errors="replace"))) for found in _SOURCE.findall(data)
    }
    return {folder, *("" if source == "." else source for source in sources)}


def note(path: str) -> Unchecked:
    return Unchecked(path, None, _NOTE)
