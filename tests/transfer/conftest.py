import shutil
from pathlib import Path

import pytest

from knowledge import code_checks
from knowledge.transfer.files import from_disk
from knowledge.transfer.importing import import_files


@pytest.fixture
def samples(tmp_path):
    """A copy that a test may change."""
    return Path(shutil.copytree(Path(__file__).parent / "samples", tmp_path / "notes"))


@pytest.fixture
def run_import(db, monkeypatch):
    """Imports without the reviewer, and gives each file's result."""
    monkeypatch.setattr(code_checks, "checkers", [])

    def run(*paths, **options):
        outcomes = import_files(from_disk(paths), user=None, **options)
        return {Path(outcome.name).name: outcome.result for outcome in outcomes}

    return run
