"""`--rules`: a team's rules from files."""

from __future__ import annotations

from pathlib import Path

from reviewer.cli.console import CommandError
from reviewer.cli.inputs import cannot_read
from reviewer.engine.root import Root
from reviewer.engine.text import Text
from reviewer.intake.decoding import DecodingError, decode
from reviewer.intake.errors import about
from reviewer.rules.rule import Rule
from reviewer.rules.team import MAX_CHARACTERS, parse_team_rule

_NO_RULES = Text("--rules {name} holds no .toml file.", "--rules {name} 中没有 .toml 文件。")
_TWICE = Text("{first} and {second} both have the id {id}.", "{first} 和 {second} 的 id 都是 {id}。")
_MOST_BYTES = 4 * (MAX_CHARACTERS + 2)


def read_team_rules(locations: list[str]) -> tuple[Rule[Root], ...]:
    rules: dict[str, tuple[Path, Rule[Root]]] = {}
    for file in dict.fromkeys(file for location in locations for file in _files(location)):
        rule = _read(file)
        if rule.id in rules:
            raise CommandError(_TWICE.format(first=rules[rule.id][0], second=file, id=rule.id))
        rules[rule.id] = file, rule
    return tuple(rule for _file, rule in rules.values())


def _files(location: str) -> list[Path]:
    folder = Path(location)
    if not folder.is_dir():
        return [folder]
    files = sorted(file for file in folder.rglob("*.toml") if not file.name.startswith(".") and file.is_file())
    if not files:
        raise CommandError(_NO_RULES.format(name=location))
    return files


def _read(file: Path) -> Rule[Root]:
    try:
        with file.open("rb") as stream:
            return parse_team_rule(decode(str(file), stream.read(_MOST_BYTES)).text, str(file))
    except OSError as error:
        raise cannot_read(str(file), error) from None
    except DecodingError as error:
        raise CommandError(about(file, error.message)) from None
