import os
import random
from collections import Counter

from tests.support.archives import zip_of
from tests.support.damage import damaged

ROUNDS = int(os.environ.get("FUZZ_SCALE", "1")) * 40
PIECES = [*"\n\r\t\0#>*[]{}:&!|'\"`-\ufeff答", "```", "---\n", "\n## ", "\n    ", "<!--", "*a", "&a ", "!!binary "]
KEYS = ["title", "tags", "rules", "errors", "symptoms", "date", "verified", "language", "slug", "status", "source"]
VALUES = ["[]", "{a: 1}", "[[1]]", "~", "2026-13-45", "0000-01-01", "1e999", '"\\0\\ud800"', "x" * 400, "&a [*a]"]


def test_any_note_or_archive_is_imported_or_refused(samples, tmp_path, run_import):
    chance = random.Random(13)
    seeds = {path.name: path.read_text(encoding="utf-8") for path in sorted(samples.iterdir())}
    results = Counter()
    for number in range(ROUNDS):
        name = chance.choice(list(seeds))
        front = f"---\n{chance.choice(KEYS)}: {chance.choice(VALUES)}\n---\n" if number % 4 == 0 else ""
        data = bytearray((front + damaged(seeds[name], PIECES, chance)).encode(chance.choice(["utf-8", "utf-16"])))
        if number % 4 == 1:
            name, data = "notes.zip", bytearray(zip_of({name: bytes(data)}))
        if number % 2:
            data[-chance.randint(1, min(120, len(data)))] = chance.randrange(256)
        (path := tmp_path / name).write_bytes(data)
        results.update(run_import(path, preview=True).values())
    assert results["created"] > ROUNDS / 4
    assert results.total() > results["created"]
