import subprocess
import sys

import pytest

from knowledge import library


def test_every_shipped_article_loads_in_both_languages_with_the_title_that_is_read_cheaply():
    assert library.slugs()
    for slug in library.slugs():
        for language in ("en", "zh"):
            article = library.load(slug, language)
            assert (article.language, article.title) == (language, library.title(slug, language))
            assert article.question and article.answer.startswith("## ")


def test_a_title_needs_no_django_yaml_or_markdown():
    code = (
        "import sys; from knowledge import library; library.title(library.slugs()[0]);"
        "print({'django', 'yaml', 'markdown_it'} & set(sys.modules))"
    )
    result = subprocess.run([sys.executable, "-c", code], cwd=library.FOLDER.parents[1], capture_output=True, text=True)
    assert result.stdout == "set()\n"


@pytest.mark.parametrize(
    ("written", "title"),
    [
        ("Plain one", "Plain one"),
        ('"A: \\"b\\""', 'A: "b"'),
        ("'It''s'", "It's"),
        ("Two\n  lines", "Two lines"),
        ("Commented # remark", "Commented"),
    ],
)
def test_titles_in_any_yaml_spelling(tmp_path, written, title):
    (tmp_path / "a.en.md").write_text(f"---\ntitle: {written}\n---\nQ")
    assert library.title("a", "en", tmp_path) == library.load("a", "en", tmp_path).title == title


def test_a_translation_inherits_and_a_bom_or_crlf_changes_nothing(tmp_path):
    (tmp_path / "a.en.md").write_text("---\ntitle: T\ntags: [x]\nsymptoms: [slow]\n---\nQ\n## A\n")
    assert library.load("a", "zh", tmp_path).language == "en"
    (tmp_path / "a.zh.md").write_bytes("\ufeff---\r\ntitle: 题\r\n---\r\n问\r\n\r\n## 答\r\n".encode())
    article = library.load("a", "zh-hans", tmp_path)
    assert (article.title, article.question, article.answer) == ("题", "问", "## 答")
    assert (article.tags, article.symptoms) == (("x",), ())


@pytest.mark.parametrize(
    "text", ["no front matter", "---\ntags: []\n---\n", "---\ntitle: T\nerrors:\n- Error: x\n---\n"]
)
def test_a_malformed_file_is_named(tmp_path, text):
    (tmp_path / "a.en.md").write_text(text)
    with pytest.raises(library.LibraryError, match=r"a\.en\.md"):
        library.load("a", "en", tmp_path)


@pytest.mark.parametrize("slug", ["missing", "../library/x", "", "a" * 300])
def test_an_unknown_slug_is_a_key_error(slug):
    with pytest.raises(KeyError):
        library.title(slug)


def test_a_heading_inside_a_fence_does_not_start_the_answer():
    assert library.split_body("Q\n```sh\n## not yet\n```\n\n## Cause\nA") == (
        "Q\n```sh\n## not yet\n```",
        "## Cause\nA",
    )


def test_fences_with_one_mark_form_one_upload():
    markdown = (
        "```hcl failing\na\n```\n```hcl failing file=m/main.tf\nb\n```\n```hcl\nexcerpt\n```\n"
        "1. Step\n\n   ```go fixed:other\n   c\n   ```\n"
    )
    assert [(e.kind, e.name, e.files) for e in library.examples(markdown)] == [
        ("failing", "", {"main.tf": "a\n", "m/main.tf": "b\n"}),
        ("fixed", "other", {"main.go": "c\n"}),
    ]
