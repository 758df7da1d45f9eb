"""What site.js and theme.js do on every page."""

import pytest
from playwright.sync_api import expect

from tests.pages import checks
from tests.pages.seeds import EmptySite
from tests.pages.stops import Stop
from tests.pages.tour import PHONE, WIDE

pytestmark = [pytest.mark.django_db, pytest.mark.parametrize("tour", [(EmptySite, "en")], indirect=True, ids=["en"])]


def opened(tour, route, size=WIDE):
    tour.look(size)
    return tour.open(Stop(route, route))


def test_a_chosen_theme_is_kept_until_it_equals_the_systems(tour):
    page = opened(tour, "knowledge:tags")
    root, switch = page.locator("html"), page.get_by_role("button", name="Switch between light and dark")
    switch.click()
    page.reload()
    expect(root).to_have_css("color-scheme", "dark")
    switch.click()
    expect(root).to_have_css("color-scheme", "light dark")
    page.emulate_media(color_scheme="dark")
    expect(root).to_have_css("color-scheme", "dark")


def test_escape_closes_a_menu_and_returns_to_its_button(tour):
    page = opened(tour, "knowledge:tags")
    button, first = page.locator(".site-header summary"), page.get_by_role("link", name="Profile")
    button.press("Enter")
    page.keyboard.press("Tab")
    expect(first).to_be_focused()
    page.keyboard.press("Escape")
    expect(first).to_be_hidden()
    expect(button).to_be_focused()


def test_a_menu_at_the_left_of_a_phone_opens_to_the_right(tour):
    page = opened(tour, "knowledge:tags", PHONE)
    menu = '<div class="row"><details class="menu"><summary>More</summary><p class="popover">One</p></details></div>'
    page.locator("main").evaluate("(main, menu) => main.innerHTML = menu", menu)
    page.get_by_text("More").click()
    expect(page.get_by_text("One", exact=True)).to_be_in_viewport(ratio=1)
    assert checks.overflowing(page) == []


def test_a_page_under_another_address_marks_its_section(tour):
    expect(opened(tour, "search:misses").locator(".site-nav [aria-current]")).to_have_text("Queue")


def test_the_current_tab_is_in_view_on_a_phone(tour):
    expect(opened(tour, "operations:status", PHONE).locator(".tabs [aria-current]")).to_be_in_viewport(ratio=0.99)
