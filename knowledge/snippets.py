"""The code that an answer recommends, cut into the pieces that the reviewer reads."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from knowledge.library import fences

# A fence with no language may be HCL.
_SOURCE_LANGUAGES = ("hcl", "go", "")
_RESOURCE_START = re.compile(r'resource +"([\w-]+)" +"([\w-]+)" *\{[^}]*$')


@dataclass(slots=True)
class Snippet:
    """A fixed example with all its fences, or one excerpt."""

    is_example: bool
    codes: list[str] = field(default_factory=list)
    """Of each fence."""
    files: dict[str, str] = field(default_factory=dict)
    origins: dict[str, list[int]] = field(default_factory=dict)
    """For each line of each file, its line in the Markdown."""

    def resources(self) -> dict[str, str]:
        """The text of each resource block in main.tf, by address. It goes by the layout of `terraform fmt`."""
        blocks: dict[str, str] = {}
        address = ""
        lines: list[str] = []
        for line in self.files.get("main.tf", "").splitlines(keepends=True):
            if start := _RESOURCE_START.match(line):
                address, lines = f"{start[1]}.{start[2]}", []
            lines.append(line)
            if address and line.startswith("}"):
                blocks[address], address = "".join(lines), ""
        return blocks


def recommended(markdown: str) -> list[Snippet]:
    snippets: dict[str | int, Snippet] = {}
    for fence in fences(markdown):
        info = fence.info
        if info.kind != "failing" and (info.language in _SOURCE_LANGUAGES or (info.kind and info.file)):
            snippet = snippets.setdefault(info.name if info.kind else fence.line, Snippet(is_example=bool(info.kind)))
            code = fence.code.removesuffix("\n") + "\n"
            snippet.codes.append(code)
            snippet.files[info.path] = snippet.files.get(info.path, "") + code
            first = fence.line + 1
            snippet.origins.setdefault(info.path, []).extend(range(first, first + code.count("\n")))
    return list(snippets.values())
