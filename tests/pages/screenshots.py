"""Saves a screenshot of each stop of the tour, as FOLDER/STOP.LANGUAGE.SIZE.SCHEME.png."""

import argparse
import os
import re
from itertools import product
from pathlib import Path

import django
from django.core.management import call_command
from playwright.sync_api import sync_playwright

from tests.support.services import program


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.pages.screenshots", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("pattern", nargs="?", default="", help="a regular expression; only file names that it matches")
    options = parser.parse_args()
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    call_command("migrate", verbosity=0)
    chromium = program("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        save_all(browser, options.folder, re.compile(options.pattern))


def save_all(browser, folder, pattern):
    # These import models, so they wait for Django.
    from tests.pages.seeds import CrowdedSite, EmptySite
    from tests.pages.stops import CROWDED, EMPTY
    from tests.pages.tour import PHONE, WIDE, touring

    sizes = {"wide": WIDE, "phone": PHONE}
    for (seed, stops), language in product([(EmptySite, EMPTY), (CrowdedSite, CROWDED)], ["en", "zh"]):
        shots = [
            (stop, sizes[size], scheme, folder / name)
            for stop, size, scheme in product(stops, sizes, ["light", "dark"])
            if pattern.search(name := f"{stop}.{language}.{size}.{scheme}.png")
        ]
        if not shots:
            continue
        with touring(browser, seed, language) as tour:
            for stop, size, scheme, path in shots:
                tour.look(size, scheme)
                page = tour.open(stop)
                page.wait_for_selector(stop.late or "main")
                page.screenshot(path=path, full_page=True)
                print(path)


if __name__ == "__main__":
    main()
