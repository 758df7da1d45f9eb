from reviewer.models import FailedRun, Review, Sharing
from reviewer.pages import home
from tests.support.reviews import run_queued_reviews
from tests.support.triage import RACE, UNKNOWN, UNKNOWN_LOG, reviewed, route


def test_an_error_leads_to_its_article_and_its_block_after_lines_moved(api, editor, api_for):
    error = 'Error: Invalid for_each argument\nThe "for_each" set includes values derived from resource attributes'
    article = {"title": "Keys unknown at plan", "answer": "Use fixed keys.", "errors": [error], "status": "published"}
    slug = api_for(editor).post("/api/v1/articles/", article, format="json").json()["slug"]
    report = reviewed(api, "\n\n" + UNKNOWN, log=UNKNOWN_LOG)
    [trace] = report["log"]["errors"]
    assert trace["article"]["slug"] == slug
    assert [(place["address"], place["line"]) for place in trace["places"]] == [("terraform_data.bucket", 11)]
    assert trace["findings"] == [report["findings"][0]["fingerprint"]]


def test_a_log_can_be_added_later_and_removed(api, other_reader, api_for):
    report = reviewed(api, RACE)
    assert report["log"] is None
    [trace] = api.put(route(report, "log/"), {"log": UNKNOWN_LOG}, format="json").json()["log"]["errors"]
    assert (trace["places"], trace["article"], trace["certain"]) == ([], None, False)
    Review.objects.update(sharing=Sharing.TEAM)
    assert api_for(other_reader).delete(route(report, "log/")).status_code == 404
    assert api.delete(route(report, "log/")).status_code == 204
    assert api.get(route(report)).json()["log"] is None


def test_an_error_pasted_under_the_code_is_traced_but_one_that_a_script_prints_is_not(api):
    assert reviewed(api, UNKNOWN + UNKNOWN_LOG)["log"]["errors"][0]["certain"]
    assert reviewed(api, "locals {\n  script = <<-EOT\n    Error: no disk\n  EOT\n}\n")["log"] is None


def test_a_log_without_an_error_is_refused_and_the_form_keeps_its_text(reader, client_for):
    response = client_for(reader).post("/", {"text": RACE, "log": "Apply complete!", "project": "shop"})
    assert response.status_code == 400
    for kept in "holds no Terraform error", "Apply complete!", "Keep every version", 'value="shop"':
        assert kept in response.text
    assert not Review.objects.exists()


def test_the_page_shows_errors_as_masked_text_and_the_rest_is_not_kept(reader, client_for, monkeypatch):
    monkeypatch.setattr(home, "WAIT_SECONDS", 0)
    text = UNKNOWN + 'resource "aws_db_instance" "db" {\n  password = "hunter2-Xy9q"\n}\n'
    log = "preamble-of-the-job\n" + UNKNOWN_LOG.replace("full set", "<b>hunter2-Xy9q</b> full set")
    client = client_for(reader)
    url = client.post("/", {"text": text, "log": log}).url
    run_queued_reviews()
    html = client.get(url).text
    assert "the error is about this block" in html
    assert "&lt;b&gt;" in html
    assert "hunter2" not in html + str(FailedRun.objects.get().errors)
    assert "preamble" not in str(FailedRun.objects.get().errors)
