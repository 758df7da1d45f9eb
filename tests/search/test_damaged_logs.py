import json
import os
import random

from knowledge.search.logs import clean_log, split_log
from tests.support.damage import damaged

ROUNDS = int(os.environ.get("FUZZ_SCALE", "1")) * 500
BOXED = """╷
│ Error: creating Queue: denied
│
│   with module.jobs["eu"].aws_sqs_queue.main,
│   on modules/jobs/main.tf line 12, in resource "aws_sqs_queue" "main":
│   12: resource "aws_sqs_queue" "main" {
│
│ The detail.
╵
"""
DIAGNOSTIC = {
    "severity": "error",
    "summary": "Cycle: a.b, c.d",
    "detail": "More.",
    "address": "a.b",
    "range": {"filename": "main.tf", "start": {"line": 3}},
    "snippet": {"context": 'resource "a" "b"', "code": "x = 1"},
}
PIECES = [*'│╷╵\n\r\0"{}[]:,9 \ud800²', "\x1b[31m", "\x1b[", "Error: ", "Warning: ", " on a.tf line ", "  with "]
ODD = [None, 1, -1.5, True, "", "x", [], [1], {}, {"start": 1}, {"start": {"line": "x"}}, {"context": 1}]


def test_any_log_gives_a_list_of_errors():
    chance = random.Random(11)
    found = 0
    for _ in range(ROUNDS):
        diagnostic = DIAGNOSTIC | {chance.choice(list(DIAGNOSTIC)): chance.choice(ODD)}
        lines = json.dumps({"@level": "error", "type": "diagnostic", "diagnostic": diagnostic})
        whole = json.dumps({"valid": False, "diagnostics": chance.choice([[diagnostic], diagnostic, ODD])}, indent=1)
        seed = chance.choice([BOXED, BOXED.replace("│ ", "2026-01-01T00:00:00Z "), f"{lines}\n{lines}", whole])
        for text in (seed, damaged(seed, PIECES, chance)):
            errors = split_log(text)
            assert all(isinstance(error.summary, str) and isinstance(error.detail, str) for error in errors), text
            assert isinstance(clean_log(text), str)
            found += bool(errors)
    assert found > ROUNDS / 2
