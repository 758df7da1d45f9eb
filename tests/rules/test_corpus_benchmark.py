from benchmarks import corpus


def run_of(*findings):
    fields = {"file": "main.tf", "line": 1, "rule": "r", "message": "m"}
    found = [{**fields, "fingerprint": key, "severity": severity} for key, severity in findings]
    return {"repo": {"lines": 5_000, "findings": found, "unchecked": []}}


def test_a_change_of_severity_is_a_removal_and_an_addition():
    before, after = run_of(("a", "error"), ("b", "error")), run_of(("a", "error"), ("b", "info"))
    assert list(corpus.differences(before | {"other": before["repo"]}, after)) == [
        "- repo/main.tf:1: error r: m",
        "+ repo/main.tf:1: info r: m",
        "1 removed and 1 added, in 1 checkouts",
    ]


def test_rates_count_warnings_for_each_10000_lines():
    *_, total = corpus.rates(run_of(("a", "error"), ("b", "warning")))
    assert total == "| All | 5,000 | 1 | 1 | 0 | 2.0 |"


def test_a_sample_follows_its_seed_and_leaves_out_notes():
    run = run_of(*((str(number), "warning" if number % 2 else "info") for number in range(100)))
    assert corpus.sample(run, 10, seed=1) == corpus.sample(run, 10, seed=1) != corpus.sample(run, 10, seed=2)
    assert len(corpus.sample(run, 100, seed=1)) == 50
