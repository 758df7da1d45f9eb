import io
import json
import sys

import pytest

from reviewer.cli import main


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write_files(files):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())

    return write_files


@pytest.fixture
def run(capsys, monkeypatch):
    def run_command(*argv, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        return main(argv), *capsys.readouterr()

    return run_command


@pytest.fixture
def found(run):
    def rules_and_files(*argv, **options):
        _, output, _ = run("review", *argv, "--format", "json", **options)
        return [(finding["rule"], finding["file"]) for finding in json.loads(output)["findings"]]

    return rules_and_files
