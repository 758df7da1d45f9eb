import pytest

from kbsite.highlighting import highlight, tokens
from tests.support.server import ROOT


def test_tokens_add_up_to_the_source():
    for path in (ROOT / "tests/syntax").rglob("*.tf"):
        code = path.read_bytes().decode(errors="replace")
        assert "".join(text for _, text in tokens(code, "terraform")) == code, path


@pytest.mark.parametrize("language", ["terraform", "go", "no-such-language"])
def test_markup_stays_text(language):
    assert "<b>" not in highlight('name = "<b>"\n<b>', language)
