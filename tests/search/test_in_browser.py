import re

import pytest

expect = pytest.importorskip("playwright.sync_api").expect

PASTE = """(input, text) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text", text);
  input.dispatchEvent(new ClipboardEvent("paste", { clipboardData, cancelable: true }));
}"""


def test_suggestions_appear_while_typing_and_open_by_keyboard(server, page):
    server.sign_in(page)
    page.fill("[data-search] [name=q]", "postgres flexible serv")
    expect(page.get_by_role("option").first.locator("mark").first).to_be_visible()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("/articles/azure-postgres-zone-drift/"))


def test_the_results_page_follows_typing_and_takes_a_pasted_log(server, page):
    server.sign_in(page)
    page.goto("/search/")
    page.fill("[name=q]", "安全組互相引用")
    expect(page.locator("#search-results a").first).to_have_attribute("href", re.compile("aws-security-group-cycle"))

    log = '│ Error: namespaces "web" not found\n╵\n│ Error: Cycle: aws_eip.a, aws_instance.b\n╵'
    page.locator("[name=q]").evaluate(PASTE, log)
    links = page.locator(".log-error .title")
    expect(links).to_have_count(2)
    expect(links.nth(0)).to_have_attribute("href", "/articles/k8s-namespace-literal/")
    expect(links.nth(1)).to_have_attribute("href", "/articles/aws-user-data-cycle/")
    assert "Error" not in page.url
