"""Reads naming rows from TOML, ours or a team's, and says exactly what is wrong with a bad one."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NoReturn

from reviewer.engine.text import Text
from reviewer.rules.conditions import Condition, RowError, read_conditions
from reviewer.rules.naming.forms import NAME
from reviewer.rules.naming.model import Form, Kind, Row

_PATH = r"[\w-]+(?:\.[\w-]+)*"
_ARGUMENT = re.compile(rf"((?:data\.)?[a-z][a-z0-9]*_[\w*]+)\.({_PATH}(?:\[[^]]+\])?)")
_TARGET = re.compile(rf"([a-z][a-z0-9]*_[\w*]+)(?:\.({_PATH}))?")
_ROW_KEYS = ("argument", "names", "reason", "source", "id", "forms", "scope", "but_not")
_ROW_CONDITIONS = ("when", "target_when", "unless")
_ROW_SWITCHES = ("anywhere", "policy", "retries")
_KIND_KEYS = ("name", "forms", "scope")
MAX_PAIRS = 500
MAX_FORM = 300

_NOT_TOML = Text("This is not valid TOML: {cause}", "这不是有效的 TOML：{cause}")
_UNKNOWN_KEY = Text("`{key}` is not a known key. The keys are: {keys}.", "`{key}` 不是已知的键。可用的键有：{keys}。")
_MISSING = Text("`{key}` is missing.", "缺少 `{key}`。")
_EXPECTED = Text("`{key}` must be {what}, not {value}.", "`{key}` 应为{what}，而不是 {value}。")
_TOO_MANY = Text("A row may pair at most {limit} arguments and types.", "一行最多包含 {limit} 对参数与类型。")
_TABLE = Text("a table", "表")
_TEXTS = Text("a string or a list of strings", "字符串或字符串列表")
_ARGUMENT_SHAPE = Text('TYPE.argument, such as "aws_instance.key_name"', '“类型.参数”（如 "aws_instance.key_name"）')
_TARGET_SHAPE = Text(
    'TYPE or TYPE.argument, such as "aws_key_pair.key_name"', '“类型”或“类型.参数”（如 "aws_key_pair.key_name"）'
)
_FORM_SHAPE = Text(
    f"a pattern of at most {MAX_FORM} characters that holds {NAME} once",
    f"恰好含一个 {NAME} 且不超过 {MAX_FORM} 个字符的模式",
)


class NamingRowError(RowError):
    def __init__(self, message: Text) -> None:
        super().__init__(message.en)
        self.message = message


@dataclass(frozen=True, slots=True)
class RowFile:
    rows: tuple[Row, ...] = ()
    kinds: tuple[Kind, ...] = ()


def load_rows(text: str, origin: str) -> RowFile:
    """The `[[naming]]` and `[kind.TYPE]` tables of a TOML text. `origin` names the text in errors."""
    try:
        document = tomllib.loads(text.removeprefix("\ufeff"))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        _Entry({}, origin).fail(_NOT_TOML.format(cause=error))
    return read_rows(document, origin)


def read_rows(document: Mapping[str, Any], origin: str) -> RowFile:
    """The same for data that is already parsed. Other top-level keys belong to other mechanisms."""
    top = _Entry(document, origin)
    tables = document.get("naming", [])
    if not isinstance(tables, list):
        top.expected("naming", Text("written as [[naming]]", " [[naming]] 形式"))
    entries = [_Entry(table, f"{origin}, [[naming]] {number}") for number, table in enumerate(tables, 1)]
    kinds = [_kind(name, _Entry(table, f"{origin}, [kind.{name}]")) for name, table in top.table("kind").items()]
    return RowFile(tuple(row for entry in entries for row in _rows(entry)), tuple(kinds))


def _rows(entry: _Entry) -> Iterator[Row]:
    entry.only(_ROW_KEYS + _ROW_CONDITIONS + _ROW_SWITCHES, required=4)
    arguments = entry.matches("argument", _ARGUMENT, _ARGUMENT_SHAPE)
    targets = entry.matches("names", _TARGET, _TARGET_SHAPE)
    if len(arguments) * len(targets) > MAX_PAIRS:
        entry.fail(_TOO_MANY.format(limit=MAX_PAIRS))
    source = entry.values["source"]
    if not isinstance(source, str) or not source.startswith(("https://", "http://")):
        entry.expected("source", Text("a URL", "网址"))
    if entry.switch("anywhere") and not entry.values.get("forms"):
        entry.fail(_MISSING.format(key="forms"))
    shared: dict[str, Any] = {
        "reason": entry.reason(),
        "forms": entry.forms() if "forms" in entry.values else None,
        "scope": entry.texts("scope"),
        "but_not": entry.texts("but_not"),
        **{key: entry.conditions(key) for key in _ROW_CONDITIONS},
        **{key: entry.switch(key) for key in _ROW_SWITCHES},
    }
    for argument in arguments:
        for target in targets:
            yield Row(argument[1], argument[2], target[1], source, name=target[2] or "", **shared)


def _kind(type_name: str, entry: _Entry) -> Kind:
    entry.only(_KIND_KEYS, required=1)
    name = entry.values["name"]
    if not isinstance(name, str) or not re.fullmatch(_PATH, name):
        entry.expected("name", Text("an argument's name", "参数名"))
    return Kind(type_name, name, entry.forms(), entry.texts("scope") if "scope" in entry.values else None)


class _Entry:
    """One TOML table, with its place for error messages."""

    def __init__(self, values: object, place: str) -> None:
        self.place = place
        if not isinstance(values, Mapping):
            self.fail(Text("This must be a table.", "此处应为表。"))
        self.values: Mapping[str, Any] = values

    def fail(self, problem: Text) -> NoReturn:
        raise NamingRowError(Text("{place}: {problem}", "{place}：{problem}").format(place=self.place, problem=problem))

    def expected(self, key: str, what: Text, value: object = None) -> NoReturn:
        self.fail(_EXPECTED.format(key=key, what=what, value=repr(self.values[key] if value is None else value)[:80]))

    def only(self, keys: tuple[str, ...], required: int) -> None:
        for key in self.values:
            if key not in keys:
                self.fail(_UNKNOWN_KEY.format(key=key, keys=", ".join(keys)))
        for key in keys[:required]:
            if not self.values.get(key):
                self.fail(_MISSING.format(key=key))

    def table(self, key: str) -> Mapping[str, Any]:
        found = self.values.get(key, {})
        if not isinstance(found, Mapping):
            self.expected(key, _TABLE)
        return found

    def texts(self, key: str) -> tuple[str, ...]:
        return self._texts(key, self.values.get(key, []))

    def matches(self, key: str, shape: re.Pattern[str], what: Text) -> list[re.Match[str]]:
        return [shape.fullmatch(text) or self.expected(key, what, text) for text in self.texts(key)]

    def switch(self, key: str) -> bool:
        found = self.values.get(key, False)
        if not isinstance(found, bool):
            self.expected(key, Text("true or false", " true 或 false"))
        return found

    def reason(self) -> Text:
        found = self.values["reason"]
        if isinstance(found, str):
            return Text(found, found)
        texts = found if isinstance(found, Mapping) else {}
        if not texts or set(texts) - {"en", "zh"} or not all(isinstance(text, str) for text in texts.values()):
            self.expected("reason", Text("a string, or a table of `en` and `zh`", "字符串，或含 `en` 和 `zh` 的表"))
        return Text(texts.get("en") or texts.get("zh", ""), texts.get("zh") or texts.get("en", ""))

    def conditions(self, key: str) -> tuple[Condition, ...]:
        try:
            return read_conditions(self.values.get(key))
        except RowError as error:
            self.fail(Text("`{key}`: {cause}.", "`{key}`：{cause}。").format(key=key, cause=error))

    def forms(self) -> tuple[Form, ...]:
        """Either patterns alone, or a table from the attribute that gives the string to its patterns."""
        found = self.values.get("forms", [])
        by_attribute = found if isinstance(found, Mapping) else {"other": found}
        forms = [
            Form(pattern, "" if attribute == "other" else attribute)
            for attribute, patterns in by_attribute.items()
            for pattern in self._texts("forms", patterns)
        ]
        for form in forms:
            if form.pattern.count(NAME) != 1 or len(form.pattern) > MAX_FORM:
                self.expected("forms", _FORM_SHAPE, form.pattern)
        return tuple(forms)

    def _texts(self, key: str, found: object) -> tuple[str, ...]:
        items = [found] if isinstance(found, str) else found
        if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
            self.expected(key, _TEXTS, found)
        return tuple(items)
