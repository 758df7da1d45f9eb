"""Updates and compiles the Chinese catalogue of each named app, or of all, and lists what is untranslated.

    python scripts/translations.py [knowledge/search ...]

Unlike `makemessages`, this gives each app the strings of its folder under the shared templates/. It needs xgettext.
"""

from __future__ import annotations

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import polib
from django.conf import settings
from django.utils.translation.template import templatize

ROOT = Path(__file__).resolve().parent.parent
KEYWORDS = [
    "gettext_noop",
    "gettext_lazy",
    "ngettext_lazy:1,2",
    "pgettext:1c,2",
    "pgettext_lazy:1c,2",
    "npgettext:1c,2,3",
]
METADATA = {
    "Language": "zh_Hans",
    "Content-Type": "text/plain; charset=UTF-8",
    "Content-Transfer-Encoding": "8bit",
    "Plural-Forms": "nplurals=1; plural=0;",
}


def apps() -> list[Path]:
    """The packages that have a catalogue."""
    folders = [*ROOT.glob("*/locale"), *ROOT.glob("*/*/locale")]
    return sorted(folder.parent for folder in folders if (folder.parent / "__init__.py").exists())


def catalogue_path(app: Path) -> Path:
    return app / "locale" / "zh_Hans" / "LC_MESSAGES" / "django.po"


def sources(app: Path) -> list[Path]:
    """An app's modules and templates, less those of an app inside it."""
    every_app = apps()
    packages = [package for top in every_app for package in (top, *top.iterdir()) if (package / "__init__.py").exists()]

    def owner(path: Path) -> Path:
        return next(folder for folder in (path, *path.parents) if folder in every_app)

    def template_owner(template: Path) -> Path:
        folder = template.relative_to(ROOT / "templates").parts[0]
        return next((owner(package) for package in packages if package.name == folder), ROOT / "kbsite")

    modules = [path for path in app.rglob("*.py") if owner(path) == app and "gettext" in path.read_text("utf-8")]
    templates = [path for path in (ROOT / "templates").rglob("*.*") if template_owner(path) == app]
    return sorted(modules + templates)


def extract(app: Path) -> polib.POFile:
    with tempfile.TemporaryDirectory() as folder:
        copies = []
        for number, path in enumerate(sources(app)):
            text = path.read_text("utf-8")
            copies.append(Path(folder, f"{number}.py"))
            copies[-1].write_text(text if path.suffix == ".py" else templatize(text, origin=str(path)), "utf-8")
        options = ["--language=Python", "--from-code=UTF-8", "--no-location", "--force-po", "--output=-"]
        command = ["xgettext", *options, *(f"--keyword={keyword}" for keyword in KEYWORDS), *map(str, copies)]
        return polib.pofile(subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout)


def updated_catalogue(app: Path) -> polib.POFile:
    """Today's strings, with the translations that the catalogue already has."""
    path = catalogue_path(app)
    known = {entry.msgid_with_context: entry for entry in polib.pofile(str(path))} if path.exists() else {}
    catalogue = polib.POFile(wrapwidth=0)
    catalogue.metadata = METADATA
    for entry in extract(app):
        old = known.get(entry.msgid_with_context)
        translation = (old.msgstr or old.msgstr_plural.get(0, "")) if old else ""
        if entry.msgid_plural:
            entry.msgstr_plural = {0: translation}
        else:
            entry.msgstr = translation
        catalogue.append(entry)
    return catalogue


def package(name: str) -> Path:
    if not (ROOT / name / "__init__.py").is_file():
        raise argparse.ArgumentTypeError(f"{name} is not a package of this project")
    return ROOT / name


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("apps", nargs="*", type=package, metavar="APP")
    named = parser.parse_args(argv).apps
    if not shutil.which("xgettext"):
        parser.error("xgettext is not installed; it comes with gettext")
    settings.configure(USE_I18N=True)
    missing = 0
    for app in named or apps():
        path = catalogue_path(app)
        path.parent.mkdir(parents=True, exist_ok=True)
        catalogue = updated_catalogue(app)
        catalogue.save(str(path))
        catalogue.save_as_mofile(str(path.with_suffix(".mo")))
        for entry in catalogue.untranslated_entries():
            print(f"{path.relative_to(ROOT)}: untranslated: {entry.msgid}")
            missing += 1
    return 1 if missing else 0


if __name__ == "__main__":
    sys.exit(main())
