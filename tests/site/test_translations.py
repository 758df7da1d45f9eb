"""If one of these fails, run `python scripts/translations.py` and translate what it lists."""

import re

import polib
import pytest

from scripts import translations
from tests.support.services import program

each_app = pytest.mark.parametrize("app", translations.apps(), ids=lambda app: app.name)


def texts(catalogue):
    return {entry.msgid_with_context: entry.msgstr or entry.msgstr_plural.get(0, "") for entry in catalogue}


@each_app
def test_the_catalogue_has_exactly_the_strings_in_use(app):
    program("xgettext")
    assert texts(polib.pofile(str(translations.catalogue_path(app)))) == texts(translations.updated_catalogue(app))


@each_app
def test_every_string_is_translated_and_compiled(app):
    path = translations.catalogue_path(app)
    catalogue = polib.pofile(str(path))
    assert [entry.msgid for entry in catalogue.untranslated_entries()] == []
    assert texts(polib.mofile(str(path.with_suffix(".mo")))) == texts(catalogue)


@each_app
def test_translations_keep_their_placeholders(app):
    def placeholders(text):
        return set(re.findall(r"%\(\w+\)[sd]", text))

    for entry in polib.pofile(str(translations.catalogue_path(app))).translated_entries():
        assert placeholders(entry.msgstr or entry.msgstr_plural[0]) == placeholders(entry.msgid_plural or entry.msgid)


def test_the_apps_translate_a_string_alike():
    """Django merges the catalogues, so only one translation of a string is ever shown."""
    first = {}
    for app in translations.apps():
        for english, chinese in texts(polib.pofile(str(translations.catalogue_path(app)))).items():
            assert first.setdefault(english, chinese) == chinese, english
