"""The built-in articles and the reviewer must agree: what an article calls failing is found, and its fix is clean."""

import re

import pytest

from knowledge import library
from reviewer.engine.findings import Severity
from reviewer.pipeline import rule_catalogue
from tests.support.reviewing import findings_of, report_of


def body(slug, language):
    article = library.load(slug, language)
    return f"{article.question}\n\n{article.answer}"


def examples(slug, kind):
    """Those of both languages, each once."""
    found = [example for language in ("en", "zh") for example in library.examples(body(slug, language))]
    return [example for i, example in enumerate(found) if example.kind == kind and example not in found[:i]]


@pytest.mark.parametrize("rule", sorted(rule_catalogue()))
def test_a_rules_failing_examples_fire_it(rule):
    failing = examples(rule, "failing")
    assert failing
    for example in failing:
        assert findings_of(example.files, rule), example.name


@pytest.mark.parametrize("slug", library.slugs())
def test_fixed_examples_are_clean(slug):
    fixed = examples(slug, "fixed")
    assert fixed
    for example in fixed:
        findings = report_of(example.files).findings
        assert not [f.rule for f in findings if f.rule == slug or f.severity is not Severity.INFO], example.name


@pytest.mark.parametrize("language", ["en", "zh"])
def test_links_lead_to_articles_in_the_same_language(language):
    files = {f"{slug}.{language}.md" for slug in library.slugs()}
    links = {link for slug in library.slugs() for link in re.findall(r"\]\(([\w.-]+\.md)[#)]", body(slug, language))}
    assert links
    assert links <= files
