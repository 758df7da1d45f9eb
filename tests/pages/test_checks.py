"""The checks find the faults that they are there for."""

import pytest

from tests.pages import checks
from tests.pages.tour import PHONE, new_context


@pytest.fixture(scope="module")
def tab(browser):
    with new_context(browser) as context:
        page = context.new_page()
        page.set_viewport_size(PHONE)
        yield page


def showing(tab, body):
    tab.emulate_media(color_scheme="light")
    tab.set_content(f'<!doctype html><html lang="zh"><title>页面</title>{body}')
    return tab


@pytest.mark.parametrize("text", ["Save", "Dec 25, 2026", "3 errors", "密码 is too short", "Review."])
def test_english_is_noticed(text):
    assert checks.is_english(text)


@pytest.mark.parametrize(
    "text", ["aws_eip.web", "main.tf:10", "dns-outage", "JSON", "运行 plan", "报错“the key is unknown”"]
)
def test_ids_names_and_borrowed_terms_are_not_english(text):
    assert not checks.is_english(text)


def test_english_is_found_in_attributes_and_hidden_text_but_not_in_code(tab):
    page = showing(tab, '<input placeholder="Name"><p hidden data-done="Copied">Wait</p><code>the code</code>')
    assert checks.left_in_english(page) == ["in English: Copied", "in English: Name", "in English: Wait"]


@pytest.mark.parametrize(("overflow", "faults"), [("visible", 1), ("clip", 1), ("auto", 0)])
def test_what_is_too_wide_is_a_fault_unless_it_scrolls(tab, overflow, faults):
    page = showing(tab, f'<div style="overflow: {overflow}"><p style="width: 500px">宽</p></div>')
    assert len(checks.overflowing(page)) == faults


def test_poor_contrast_is_found_in_the_scheme_that_has_it(tab):
    style = "color-scheme: light dark; background: #fff; color: light-dark(#000, #eee)"
    body = f'<p>Fine</p><p style="{style}">Text</p>'
    for _ in range(2):  # Only what has passed is remembered.
        [fault] = checks.inaccessible(showing(tab, body))
        assert fault.startswith("in the dark, color-contrast")


def test_a_field_without_a_label_is_found(tab):
    [fault] = checks.inaccessible(showing(tab, "<input>"))
    assert fault.startswith("label at input")
