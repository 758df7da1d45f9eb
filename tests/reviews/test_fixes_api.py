from tests.support.fixing import DYNAMIC, SPELLED
from tests.support.reviews import run_queued_reviews


def submit(api, files):
    return api.post("/api/v1/reviews/", {"files": [{"path": path, "content": text} for path, text in files.items()]})


def test_a_stored_report_has_its_fixes_and_honours_the_configuration(reader, api_for):
    api = api_for(reader)
    response = submit(api, {"main.tf": SPELLED + DYNAMIC, ".firstapply.toml": '[rules]\nazure-public-ip-sku = "off"'})
    run_queued_reviews()
    [finding] = api.get(response["Location"]).json()["findings"]
    assert finding["fix"]["safe"] and "+  bucket = aws_s3_bucket.logs.bucket" in finding["fix"]["diff"]


def test_a_bad_configuration_is_refused(reader, api_for):
    response = submit(api_for(reader), {"main.tf": SPELLED, ".firstapply.toml": "rules = 1"})
    assert (response.status_code, "`rules` must be a table" in response.json()["detail"]) == (400, True)
