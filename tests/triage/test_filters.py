from tests.support.triage import RACE, UNKNOWN, reviewed


def test_filters_narrow_each_other_and_count_what_they_would_show(reader, api_for, client_for):
    api, client = api_for(reader), client_for(reader)
    reviewed(api, {"dev/main.tf": RACE, "prod/main.tf": RACE}, project="shop", complete=True)
    report = reviewed(api, {"dev/main.tf": RACE, "prod/main.tf": RACE + UNKNOWN}, project="shop", complete=True)

    def shown(query):
        filters = client.get(f"/reviews/{report['id']}/?{query}").context["filters"]
        counts = {name: [(one.value, one.count) for one in options] for name, options in filters.options.items()}
        return [(finding.root, finding.rule) for finding in filters.shown], counts

    assert [root for root, _ in shown("")[0]] == ["prod", "prod", "dev"]
    assert shown("")[1]["root"] == [("prod", 2), ("dev", 1)]
    findings, counts = shown("root=prod&severity=warning")
    assert findings == [("prod", "missing-dependency")]
    assert counts["severity"] == [("error", 1), ("warning", 1)]
    assert shown("change=new")[0] == shown("q=PROD+terraform_data")[0] == [("prod", "unknown-for-each")]
    assert shown("fix=yes&root=dev")[0] == [("dev", "missing-dependency")]
    assert shown("root=nowhere")[0] == []
