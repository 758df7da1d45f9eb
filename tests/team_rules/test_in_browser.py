from playwright.sync_api import expect

from tests.support.team_rules import ARTICLE, FAILING, MESSAGE, TITLE


def test_write_a_team_rule_and_the_next_paste_is_flagged_with_a_link_to_its_article(server, page):
    status, article = server.api("POST", "articles/", "editor", ARTICLE)
    assert status == 201, article
    server.sign_in(page, "editor")
    page.goto("/rules/")
    page.get_by_label("Filter the rules").fill("AWS user-data")
    expect(page.locator(".rules tbody tr:visible")).to_contain_text(["aws-user-data-cycle"])
    expect(page.locator("#dependency-cycle")).to_be_hidden()
    page.get_by_role("link", name="New rule").click()
    page.get_by_role("link", name=TITLE).click()
    page.get_by_role("link", name="Flow").click()
    expect(page.get_by_label("Failing example")).to_have_value(FAILING)
    page.get_by_label("This attribute").fill("aws_instance.public_")
    expect(page.locator("#id_from-names option")).to_have_text(["aws_instance.public_dns", "aws_instance.public_ip"])
    page.get_by_label("This attribute").fill("aws_instance.public_ip")
    page.get_by_label("Must not feed").fill("aws_route53_record.records")
    page.get_by_label("Message in English").fill(MESSAGE)
    page.get_by_role("button", name="Save and check").click()
    expect(page.locator(".verdict.success")).to_have_count(2)
    page.get_by_role("button", name="Publish").click()
    expect(page.get_by_role("status")).to_contain_text("The rule is live")
    rule_page = page.url

    page.goto("/")
    page.get_by_label("Review a configuration").fill(FAILING.replace("web", "shop"))
    page.keyboard.press("Control+Enter")
    finding = page.locator(".finding", has_text=MESSAGE)
    finding.get_by_role("link", name=TITLE).click()
    expect(page.locator("h1")).to_contain_text(TITLE)

    # Other tests share this server.
    page.goto(rule_page)
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Retire").click()
    expect(page.get_by_role("status")).to_contain_text("The rule is retired")
