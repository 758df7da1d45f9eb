"""Judges search on labelled queries, for the tests and the benchmarks."""

import json
from collections import defaultdict
from pathlib import Path

from knowledge.search import find

FOLDER = Path(__file__).parent.parent / "search"
SETS = ("queries", "queries-tuning", "queries-held-out", "queries-second-held-out")


def labelled(name):
    return [json.loads(line) for line in (FOLDER / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()]


def is_right(query):
    """An error's article comes first, a question's within three; what no article is about gets none."""
    results = find.search(query["q"], limit=1 if query["kind"] == "error" else 3)
    if query["kind"] == "off-topic":
        return not results.hits
    if query["kind"] == "uncovered":
        return not any(match.hit for match in results.errors)
    return any(hit.slug in (query["rule"], *query.get("also", [])) for hit in results.hits)


def judge(queries):
    """For each kind of query: how many there are, and those that went wrong."""
    totals, wrong = defaultdict(int), defaultdict(list)
    for query in queries:
        totals[query["kind"]] += 1
        if not is_right(query):
            wrong[query["kind"]].append(query["q"])
    return {kind: (total, wrong[kind]) for kind, total in sorted(totals.items())}
