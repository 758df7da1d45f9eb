"""`.firstapply.toml` and `.terraform/modules`."""

import json
import os
from pathlib import Path

import pytest

from tests.support.archives import zip_of
from tests.support.fixing import DYNAMIC, SPELLED

SKU, NAMES = "azure-public-ip-sku", "missing-dependency"
FROM_VARIABLE = 'variable "how" {}\n' + DYNAMIC.replace('"Dynamic"', "var.how")
COUNTING = 'variable "id" {}\n\nresource "terraform_data" "x" {\n  count = var.id == "" ? 0 : 1\n}\n'


def calling(source, more=""):
    return f'resource "aws_vpc" "v" {{}}\n\nmodule "m" {{\n  source = "{source}"\n  id = aws_vpc.v.id\n  {more}\n}}\n'


@pytest.fixture(params=["folder", "archive"])
def reviewed(request, write, run):
    """The same from disk and as an upload."""

    def report(files):
        files = {f"repo/{path}": text.encode() for path, text in files.items()}
        write(files if request.param == "folder" else {"repo.zip": zip_of(files)})
        status, output, errors = run("review", "repo" if request.param == "folder" else "repo.zip", "--format", "json")
        return errors if status == 2 else json.loads(output)

    return report


def brief(report):
    return [(f["rule"], f["severity"], f["file"].removeprefix("repo/")) for f in report["findings"]]


def test_rules_are_turned_off_or_graded_by_the_nearest_file(reviewed):
    top = f'\ufeff[rules]\r\n{SKU} = "off"\r\n{NAMES} = "error"\r\nteam-not-loaded = "off"\r\n'
    files = {".firstapply.toml": top, "a/main.tf": SPELLED + DYNAMIC, "b/main.tf": DYNAMIC, "b/.firstapply.toml": ""}
    report = reviewed(files)
    assert brief(report) == [(NAMES, "error", "a/main.tf"), (SKU, "error", "b/main.tf")]
    assert report["summary"]["files"] == 2


def test_excluded_paths_are_read_only_for_those_that_need_them(reviewed):
    report = reviewed(
        {
            ".firstapply.toml": 'exclude = ["examples", "/vendor/", "*.gen.tf"]',
            "lib/main.tf": DYNAMIC + 'module "v" {\n  source = "../vendor/v"\n}\nlocals { a = local.made }\n',
            "lib/x.gen.tf": SPELLED + "locals { made = 1 }\n",
            "lib/examples/one/main.tf": 'module "lib" {\n  source = "../.."\n  count = 0\n}\n',
            "lib/examples/broken.tf": "{",
            "vendor/v/main.tf": DYNAMIC,
        }
    )
    assert (brief(report), report["unchecked"], report["summary"]["files"]) == ([(SKU, "error", "lib/main.tf")], [], 1)


def test_each_root_gets_its_own_variable_files(reviewed):
    report = reviewed(
        {
            ".firstapply.toml": '[var_files]\n"envs/*" = ["../../all.tfvars"]\n"envs/b" = ["b.tfvars", "gone.tfvars"]',
            "all.tfvars": 'how = "Dynamic"',
            "envs/a/main.tf": FROM_VARIABLE,
            "envs/b/main.tf": FROM_VARIABLE,
            "envs/b/b.tfvars": 'how = "Static"',
        }
    )
    assert brief(report) == [(SKU, "error", "envs/a/main.tf")]
    assert [note["file"] for note in report["unchecked"]] == ["repo/envs/b/gone.tfvars"]


@pytest.mark.parametrize(
    "source", ["git::https://example.com/ops/modules.git//net?ref=v1", "git@example.com:ops/modules.git//net"]
)
def test_a_remote_source_is_read_from_its_local_folder(reviewed, source):
    settings = '[modules]\n"example.com/ops/modules" = "lib"\n"example.com/ops/modules?ref=v0" = "old"'
    report = reviewed({".firstapply.toml": settings, "app/main.tf": calling(source), "lib/net/main.tf": COUNTING})
    assert (brief(report), report["unchecked"]) == ([("unknown-count", "error", "lib/net/main.tf")], [])


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ("exclude = [", "not valid TOML"),
        ("exclud = []", "`exclud` is not a known key"),
        ("exclude = 3", "`exclude` must be a string or a list"),
        ('exclude = ["../x"]', "below this file's folder"),
        ('[rules]\nfixed-slep = "off"', "Did you mean `fixed-sleep`?"),
        ("[rules]\nfixed-sleep = false", '[rules]: `fixed-sleep` must be "off"'),
        ('[rules]\nsyntax-error = "off"', "cannot be changed"),
        ('[var_files]\na = ["prod.env"]', ".tfvars"),
        ('[modules]\n"a/b/c" = "/opt/c"', "a relative path"),
        ("#" * 60_000, "larger than the limit"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_file_is_refused_with_its_cause(reviewed, settings, words):
    errors = reviewed({".firstapply.toml": settings, "main.tf": DYNAMIC})
    assert "repo/.firstapply.toml" in errors and words in errors


def test_the_file_is_found_above_the_working_folder_but_not_above_the_repository(write, found):
    settings = '[var_files]\n"envs/a" = ["../../all.tfvars"]\n[modules]\n"ops/net/aws" = "lib"'
    write(
        {
            ".firstapply.toml": "not toml",
            "repo/.git": "",
            "repo/.firstapply.toml": settings,
            "repo/lib/main.tf": COUNTING,
        }
    )
    write({"repo/all.tfvars": 'how = "Dynamic"', "repo/envs/a/main.tf": FROM_VARIABLE + calling("ops/net/aws")})
    os.chdir("repo/envs/a")
    assert found(".") == [("unknown-count", "../../lib/main.tf"), (SKU, "main.tf")]


def test_downloaded_modules_are_read_while_they_match_and_are_never_changed(write, found, run):
    entries = [
        {"Key": "", "Source": "", "Dir": "."},
        {"Key": "m", "Source": "registry.terraform.io/ops/net/aws", "Version": "1.2.0", "Dir": ".terraform/modules/m"},
    ]
    inside = "app/.terraform/modules/m/main.tf"
    write(
        {"app/.terraform/modules/modules.json": json.dumps({"Modules": entries}), inside: COUNTING + DYNAMIC + SPELLED}
    )
    write({"app/main.tf": calling("ops/net/aws", 'version = "~> 1.0"')})
    assert ("unknown-count", inside) in found("app") and (SKU, inside) not in found("app")
    run("review", "app", "--fix", "--unsafe-fixes")
    assert Path(inside).read_text() == COUNTING + DYNAMIC + SPELLED

    for stale in (calling("ops/net/aws", 'version = "2.0.0"'), calling("ops/other/aws")):
        write({"app/main.tf": stale})
        assert found("app") == []
    write({"app/.terraform/modules/modules.json": '{"Modules": [3]}'})
    assert "could not be read, so none of them was used" in run("review", "app")[1]
