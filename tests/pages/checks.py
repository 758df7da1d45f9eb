"""What can be wrong with the page in a tab. Each check returns its faults, in words."""

import re

from tests.pages.tour import PHONE, WIDE

SHORT = {"height": 240}
"""No check depends on the height, and a short window is less to paint."""

NAMES = {
    *("firstapply", "terraform", "opentofu", "aws", "azure", "gcp", "sqlite", "postgresql", "redis"),
    *("api", "json", "toml", "hcl", "sarif", "html", "markdown", "junit", "checkstyle", "github", "gitlab"),
}
CHINESE = re.compile("[一-鿿]")
QUOTED = re.compile(r'^Error: .*|“.*?”|".*?"|`.*?`')
# Letters that are no part of an id, a path or an address.
WORD = re.compile(r"(?<![\w./@:#-])[A-Za-z]{2,}(?![\w/@(-]|[.:]\w)", re.ASCII)
GRAMMAR = {"the", "is", "are", "was", "of", "to", "this", "that", "with", "and", "has", "you", "your"}

_passed = set()
"""The colourings of text whose contrast is known to be enough."""


def faults_at(tour, stop):
    """A line for each. The markup is the same in both languages, so axe-core reads it in English only."""
    in_english = tour.site.language == "en"
    tour.look((WIDE if in_english else PHONE) | SHORT)
    page = tour.open(stop)
    faults = inaccessible(page) if in_english else left_in_english(page, tour.site.tags)
    page.set_viewport_size(PHONE | SHORT)
    return "\n".join(faults + overflowing(page) + tour.complaints)


def inaccessible(page):
    """What axe-core rates serious or critical. Only contrast can differ between light and dark."""
    faults = page.evaluate("pageChecks.markupFaults()") + _poor_contrast(page)
    page.emulate_media(color_scheme="dark")
    return faults + [f"in the dark, {fault}" for fault in _poor_contrast(page)]


def _poor_contrast(page):
    faults, tried = page.evaluate("(passed) => pageChecks.contrastFaults(passed.split('|'))", "|".join(_passed))
    if not faults:
        _passed.update(tried)
    return faults


def overflowing(page):
    return [f"overflows: {fault}" for fault in page.evaluate("pageChecks.overflowing()")]


def left_in_english(page, data=()):
    """`data` are words that are the same in every language, such as tags."""
    texts = {" ".join(text.split()) for text in page.evaluate("pageChecks.interfaceTexts()")}
    return [f"in English: {text}" for text in sorted(texts) if is_english(text, data)]


def is_english(text, data=()):
    """A Chinese sentence may borrow English terms and quote an error, but has no English grammar."""
    words = {word.lower() for word in WORD.findall(QUOTED.sub("", text))}
    return bool(words & GRAMMAR if CHINESE.search(text) else words - NAMES - set(data))
