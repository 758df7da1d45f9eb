"""Its findings come from the pipeline, which knows what each comment silenced."""

from __future__ import annotations

from reviewer.engine.findings import Severity
from reviewer.engine.root import Root
from reviewer.engine.text import Text
from reviewer.rules.rule import Rule

RULE: Rule[Root] = Rule(
    "unused-ignore",
    Severity.INFO,
    Text("An ignore comment is misspelt or silences nothing.", "忽略注释写错了，或者没有可忽略的问题。"),
    lambda root: (),
)
