"""A short run of what benchmarks/differential.py does at length."""

import os

import pytest

from tests.support.differential.comparing import Verdict, compare
from tests.support.differential.configurations import generate
from tests.support.differential.planning import Planner


def test_reviews_agree_with_the_real_plan(tofu, tmp_path):
    if not os.environ.get("TF_CLI_CONFIG_FILE"):
        pytest.skip("TF_CLI_CONFIG_FILE does not name a mirror of the random and null providers")
    configurations = [generate("quick", number) for number in range(24)]
    plans = Planner(tofu, tmp_path).plan(configurations)
    results = [compare(*pair, tofu=True) for pair in zip(configurations, plans, strict=True)]
    assert [result for result in results if result.verdict is Verdict.FALSE_ALARM] == []
    verdicts = [result.verdict for result in results]
    # The one that is missed sorts a set made from an unknown tuple, whose length we don't follow that far.
    assert verdicts.count(Verdict.MISSED) <= 1
    assert min(verdicts.count(Verdict.PASSES), verdicts.count(Verdict.FORESEEN)) >= 6
