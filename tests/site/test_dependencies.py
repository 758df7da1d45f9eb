"""`pip install .` must be enough, though the tests run among many more packages."""

import subprocess
import sys
import tomllib
from importlib import metadata

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support.server import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
DECLARED = [Requirement(written) for written in PROJECT["project"]["dependencies"]]

IMPORT_EVERYTHING = """
import importlib, sys
sys.modules.update(dict.fromkeys({absent}))
import django
django.setup()
for name in {modules}:
    importlib.import_module(name)
"""


def installed_with(requirements):
    names = set()
    for requirement in requirements:
        extras = [{"extra": extra} for extra in ("", *requirement.extras)]
        needed = map(Requirement, metadata.requires(requirement.name) or [])
        names.add(canonicalize_name(requirement.name))
        names |= installed_with(one for one in needed if not one.marker or any(map(one.marker.evaluate, extras)))
    return names


def test_the_product_imports_with_only_what_it_declares(monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "")
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "kbsite.settings")
    packages = PROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    present = installed_with(DECLARED) | {"firstapply"}
    absent = [
        module
        for module, owners in metadata.packages_distributions().items()
        if present.isdisjoint(map(canonicalize_name, owners)) and module not in packages
    ]
    paths = [path.relative_to(ROOT) for package in packages for path in (ROOT / package).rglob("[!_]*.py")]
    ours = [".".join(path.with_suffix("").parts) for path in paths]
    imported_on_demand = ["kombu.transport.redis", "authlib.integrations.django_client"]
    script = IMPORT_EVERYTHING.format(absent=absent, modules=ours + imported_on_demand)
    result = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert "pytest" in absent
    assert result.returncode == 0, result.stderr


def test_every_dependency_is_pinned_within_its_range():
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    pins = {Requirement(line).name: line.partition("==")[2] for line in lines if line and not line.startswith("#")}
    for requirement in DECLARED:
        assert pins[requirement.name] in requirement.specifier
