import subprocess

from playwright.sync_api import expect

from tests.support.services import program
from tests.support.triage import RACE


def test_paste_see_the_picture_download_the_patch_and_review_again(server, page, tmp_path):
    server.sign_in(page)
    page.get_by_label("Review a configuration").fill(RACE)
    page.keyboard.press("Control+Enter")

    picture = page.get_by_role("group", name="The dependency graph around this finding")
    expect(picture.locator(".name")).to_have_text(["aws_s3_bucket_versioning.reports", "aws_s3_bucket.reports"])
    expect(picture.locator(".missing .route")).to_have_css("stroke-dasharray", "6px, 4px")
    picture.get_by_role("link").last.press("Enter")
    expect(page.locator(".line:target")).to_contain_text('resource "aws_s3_bucket" "reports"')
    expect(page.locator(".fix .gi").last).to_contain_text("bucket = aws_s3_bucket.reports.bucket")

    with page.expect_download() as download:
        page.get_by_role("button", name="Download the patch").click()
    (tmp_path / "main.tf").write_text(RACE)
    subprocess.run([program("git"), "apply", download.value.path()], cwd=tmp_path, check=True)

    page.get_by_role("button", name="Review again with it applied").click()
    expect(page.get_by_role("heading", name="No errors or warnings")).to_be_visible()
    expect(page.locator("#comparison")).to_contain_text("1 fixed")
    page.get_by_role("link", name="Edit and review again").click()
    expect(page.get_by_label("Review a configuration")).to_have_value((tmp_path / "main.tf").read_text())
