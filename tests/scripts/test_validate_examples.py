"""The real program runs here, on configurations that need no provider."""

import shutil

import pytest

from knowledge.library import LibraryError
from scripts.validate_examples import main, write_examples

PROGRAM = shutil.which("terraform") or shutil.which("tofu")
needs_program = pytest.mark.skipif(not PROGRAM, reason="neither terraform nor tofu is installed")

VALID = 'variable "size" {\n  type = number\n}\nresource "terraform_data" "a" {\n  input = var.size\n}\n'
UNKNOWN_ARGUMENT = 'resource "terraform_data" "a" {\n  colour = 1\n}\n'
LOOP = "locals {\n  a = local.b\n  b = local.a\n}\n"


@pytest.fixture
def validate(tmp_path, capsys):
    def run(files, *options):
        mirror, folder = tmp_path / "mirror", tmp_path / "my stacks"
        mirror.mkdir()
        folder.mkdir()
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)
        before = sorted(folder.rglob("*"))
        status = main(["--plugin-dir", str(mirror), "--program", PROGRAM, "--folder", str(folder), *options])
        assert sorted(folder.rglob("*")) == before
        return status, capsys.readouterr().out

    return run


def failed(output):
    return {line.rpartition("/")[2] for line in output.splitlines() if line.startswith("FAILED")}


@needs_program
@pytest.mark.parametrize(("options", "runs"), [((), 1), (("--separately",), 2)])
def test_valid_roots_share_a_run_and_called_modules_are_not_roots(validate, options, runs):
    caller = 'module "m" {\n  source = "../part"\n  size   = 1\n}\n'
    status, output = validate({"a/main.tf": VALID, "b/main.tf": caller, "part/main.tf": VALID}, *options)
    assert (status, output) == (0, f"2 valid, 0 failed, 0 skipped; runs of validate: {runs}\n")


@needs_program
def test_it_finds_faults_that_hide_behind_one_another(validate):
    status, output = validate(
        {"good/main.tf": VALID, "cut/main.tf": "locals {", "loop/main.tf": LOOP, "typo/main.tf": UNKNOWN_ARGUMENT}
    )
    assert (status, failed(output)) == (1, {"cut", "loop", "typo"})
    assert "colour" in output


@needs_program
def test_what_only_a_root_may_do_is_no_failure(validate):
    importing = 'import {\n  to = terraform_data.a\n  id = "a"\n}\n' + VALID
    status, output = validate({"a/main.tf": importing, "b/main.tf": VALID})
    assert status == 0
    assert "2 valid" in output


@needs_program
def test_a_remote_module_is_not_downloaded_and_checking_nothing_is_a_failure(validate):
    status, output = validate({"main.tf": 'module "m" {\n  source = "example.invalid/a/b/c"\n}\n'})
    assert status == 1
    assert "needs example.invalid/a/b/c" in output
    assert "0 valid, 0 failed, 1 skipped; runs of validate: 0" in output


def write_article(folder, language, *infos):
    fences = "".join(f"```{info}\n# {info}\n```\n\n" for info in infos)
    (folder / f"a.{language}.md").write_text(f"---\ntitle: A\n---\nWhy?\n\n## Fix\n\n{fences}")


def test_each_distinct_fixed_hcl_example_is_written_once(tmp_path):
    write_article(tmp_path, "en", "hcl failing", "hcl", "go fixed:go", "hcl fixed", "hcl fixed file=m/x.tf")
    write_article(tmp_path, "zh", "hcl fixed", "hcl fixed file=m/x.tf", "hcl fixed:more")
    write_examples(["a"], tmp_path / "out", tmp_path)
    written = {path.relative_to(tmp_path / "out").as_posix() for path in tmp_path.glob("out/**/*.*/**/*.*")}
    assert written == {"a.en/main.tf", "a.en/m/x.tf", "a.zh.more/main.tf"}


def test_an_example_cannot_write_outside_its_folder(tmp_path):
    write_article(tmp_path, "en", "hcl fixed file=../../x.tf")
    with pytest.raises(LibraryError, match="outside its example"):
        write_examples(["a"], tmp_path / "out", tmp_path)
    assert not (tmp_path / "x.tf").exists()
