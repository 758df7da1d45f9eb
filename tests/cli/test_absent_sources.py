"""A checkout may lack a source, or hold it only encrypted. A folder and its archive are treated alike."""

import json

import pytest

from tests.support.archives import zip_of

USES = b'output "a" {\n  value = local.generated\n}\n'


@pytest.fixture(params=["folder", "archive"])
def reviewed(request, write, run):
    def findings_and_notes(files):
        write(files if request.param == "folder" else {"a.zip": zip_of(files)})
        report = json.loads(run("review", "." if request.param == "folder" else "a.zip", "--format", "json")[1])
        notes = [note for note in report["unchecked"] if not note["file"].endswith("main.tf")]
        return [(f["rule"], f["file"]) for f in report["findings"]], notes

    return findings_and_notes


@pytest.mark.parametrize(
    ("pattern", "still_reported"),
    [
        ("generated.tf", []),
        ("aws/*/gen_*.tf.json", ["infra/aws"]),
        ("/aws/generated.tf", ["infra/aws/prod"]),
        ("**/prod/generated.tf", ["infra/aws"]),
    ],
)
def test_a_folder_may_lack_a_source_that_git_ignores(reviewed, pattern, still_reported):
    sources = {f"{folder}/main.tf": USES for folder in ("infra/aws", "infra/aws/prod", "other")}
    findings, [note] = reviewed(sources | {"infra/.gitignore": f"*.tfstate\r\n{pattern}\r\n".encode()})
    assert findings == [("undeclared-reference", f"{folder}/main.tf") for folder in (*still_reported, "other")]
    assert (note["file"], note["line"], pattern in note["reason"]) == ("infra/.gitignore", 2, True)


def test_the_usual_patterns_and_a_file_that_is_there_change_nothing(reviewed):
    patterns = b"override.tf\n*_override.tf.json\nbackend.tf\n# a.tf\n!b.tf\n*.tfvars\nmade.tf\n"
    files = {"main.tf": USES, "made.tf": b"", ".gitignore": patterns}
    assert reviewed(files) == ([("undeclared-reference", "main.tf")], [])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\0GITCRYPT\0\x8f\x01", "git-crypt"),
        (b"$ANSIBLE_VAULT;1.1;AES256\n6231\n", "Ansible Vault"),
        (b'{\n"data": "ENC[AES256_GCM,data:x,type:str]",\n"sops": {}\n}', "SOPS"),
        (b"version https://git-lfs.github.com/spec/v1\nsize 3\n", "Git LFS"),
    ],
)
def test_an_encrypted_source_is_listed_and_is_no_fault(reviewed, content, cause):
    findings, notes = reviewed({"main.tf": USES, "secrets.tf": content, "terraform.tfvars": content})
    assert (findings, [cause in note["reason"] for note in notes]) == ([], [True, True])


def test_an_encrypted_variable_file_stops_the_review_only_where_it_was_asked_for(write, run):
    settings = '[var_files]\n"prod" = ["../secret.tfvars"]\n'
    write({"prod/main.tf": "locals {}", "secret.tfvars": b"\0GITCRYPT\0", ".firstapply.toml": settings})
    status, output, _ = run("review", "prod")
    assert (status, "git-crypt" in output) == (0, True)
    status, _, errors = run("review", "prod", "--var-file", "secret.tfvars")
    assert (status, "git-crypt" in errors) == (2, True)
