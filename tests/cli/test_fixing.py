import json
import os
from pathlib import Path

import pytest

from reviewer.cli import saving
from tests.support.fixing import DYNAMIC, REFERRED, SPELLED, git_applied


def test_diff_prints_a_patch_and_changes_nothing(write, run, tmp_path):
    write({"a/main.tf": SPELLED + DYNAMIC})
    status, patch, errors = run("review", ".", "--diff")
    assert (status, Path("a/main.tf").read_text()) == (1, SPELLED + DYNAMIC)
    assert "--unsafe-fixes" in errors and "replaces an existing address" in errors
    assert git_applied(tmp_path, {}, patch.encode()) == {}
    assert Path("a/main.tf").read_text() == REFERRED + DYNAMIC


def test_fix_makes_unsafe_changes_only_on_request_and_reports_what_is_left(write, run):
    write({"main.tf": SPELLED + DYNAMIC})
    status, output, _ = run("review", ".", "--fix")
    assert (status, Path("main.tf").read_text()) == (1, REFERRED + DYNAMIC)
    assert "missing-dependency" not in output and "1 can be fixed with --fix --unsafe-fixes" in output
    status, output, errors = run("review", ".", "--fix", "--unsafe-fixes", "--format", "json")
    assert (status, json.loads(output)["findings"]) == (0, [])
    assert "Findings fixed: 1. Files changed: 1." in errors


def test_modes_and_links_are_kept(write, run):
    write({"shared/bucket.txt": SPELLED, "a/other.tf": "", "b/other.tf": "", "c/main.tf": SPELLED})
    Path("shared/bucket.txt").chmod(0o640)
    for root in "ab":
        Path(root, "main.tf").symlink_to("../shared/bucket.txt")
    os.link("c/main.tf", "twin")
    assert run("review", ".", "--fix")[0] == 0
    assert {Path(name).read_text() for name in ("shared/bucket.txt", "a/main.tf", "b/main.tf", "twin")} == {REFERRED}
    assert Path("a/main.tf").is_symlink() and Path("shared/bucket.txt").stat().st_mode & 0o777 == 0o640
    assert not list(Path().rglob(".firstapply-*"))


def test_a_full_disk_changes_no_file(write, run, monkeypatch):
    write({"a/main.tf": SPELLED, "b/main.tf": SPELLED})
    outcomes = iter([None, OSError(28, "No space left on device")])

    def fsync(handle):
        if error := next(outcomes):
            raise error

    monkeypatch.setattr(os, "fsync", fsync)
    status, _, errors = run("review", ".", "--fix")
    assert (status, "b/main.tf" in errors, "No space left" in errors) == (2, True, True)
    assert [file.read_text() for file in Path().glob("*/*")] == [SPELLED, SPELLED]


def test_an_edit_made_during_the_review_is_not_overwritten(write, run, monkeypatch):
    write({"main.tf": SPELLED})
    save = saving.save
    monkeypatch.setattr(saving, "save", lambda changes: (write({"main.tf": "# newer"}), save(changes)))
    status, _, errors = run("review", ".", "--fix")
    assert (status, "changed since" in errors, Path("main.tf").read_text()) == (2, True, "# newer")


@pytest.mark.parametrize(
    "options",
    [["-", "--fix"], [".", "--unsafe-fixes"], [".", "--fix", "--diff"], [".", "--diff", "--format", "json"]],
    ids=" ".join,
)
def test_options_that_make_no_sense_together_are_refused(write, run, options):
    write({"main.tf": SPELLED})
    status, output, errors = run("review", *options, stdin=SPELLED.encode())
    assert (status, output, options[1] in errors) == (2, "", True)


def test_a_baseline_hides_old_findings_root_by_root(write, run):
    call = 'module "m" {\n  source = "../m"\n}\n'
    write({"m/main.tf": DYNAMIC, "old/main.tf": call + SPELLED})
    write({"base.json": run("review", ".", "--format", "json")[1].encode("utf-16")})
    write({"old/main.tf": "# moved down\n" + call + SPELLED})
    status, output, _ = run("review", ".", "--baseline", "base.json")
    assert (status, "The baseline hides 2." in output) == (0, True)

    write({"new/main.tf": call + SPELLED})
    status, output, _ = run("review", ".", "--baseline", "base.json", "--format", "json", "--fix")
    assert (status, [(f["file"], f["roots"]) for f in json.loads(output)["findings"]]) == (1, [("m/main.tf", ["new"])])
    assert REFERRED in Path("new/main.tf").read_text() and SPELLED in Path("old/main.tf").read_text()


@pytest.mark.parametrize("content", ["", "[]", '{"findings": [{"rule": 1}]}', '{"runs": []}', "\0"])
def test_a_bad_baseline_is_refused(write, run, content):
    write({"main.tf": SPELLED, "base.json": content})
    status, _, errors = run("review", ".", "--baseline", "base.json")
    assert (status, "base.json is not a JSON report" in errors) == (2, True)
