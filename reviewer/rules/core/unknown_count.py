from __future__ import annotations

from collections.abc import Iterator

from reviewer.engine.findings import Severity
from reviewer.engine.root import Root
from reviewer.engine.text import Text
from reviewer.engine.values.knownness import Found
from reviewer.engine.values.model import Value, options
from reviewer.rules.core.repetitions import unknown_repetitions
from reviewer.rules.rule import Fault, Rule

UNKNOWN = Text(
    "The count of {block} depends on {origin}, which is known only after apply.",
    "{block} 的 count 依赖 {origin}，而它要到 apply 之后才能确定。",
)


def check(root: Root) -> Iterator[Fault]:
    return unknown_repetitions(root, "count", UNKNOWN, _unknown_numbers)


def _unknown_numbers(count: Value) -> list[Found]:
    return [Found(option, conditions) for option, conditions in options(count) if option.is_unknown]


RULE = Rule(
    "unknown-count",
    Severity.ERROR,
    Text("count depends on a value that is known only after apply.", "count 依赖的值要到 apply 之后才能确定。"),
    check,
)
