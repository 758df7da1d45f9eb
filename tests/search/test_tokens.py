import random

import pytest

from knowledge.search.text.folding import fold
from knowledge.search.text.glossary import GLOSSARY_FILE, glossary
from knowledge.search.text.tokens import tokenize


def terms(text):
    return {token.term for token in tokenize(text)}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("ａｗｓ＿ｅｉｐ．ｉｐ", "aws_eip.ip"),
        ("循環依賴", "循环依赖"),
        ("policies attached", "Policy attaching"),
        ("doesn’t", "not"),
        ("overwritten", "overwrites"),
        ("café", "cafe"),
        ("re\u0301seau", "réseau"),
        ("IPs", "ip"),
        ("user_data", "UserData"),
        ("引用aws_eip.ip报错", "引用 aws_eip.ip 报错"),
    ],
)
def test_spellings_of_one_thing_give_the_same_terms(one, other):
    assert terms(one) == terms(other) != set()


def test_an_identifier_is_found_whole_and_by_its_parts():
    assert terms("ResourceGroupNotFound") > terms("resource group not found")
    assert terms("for_each") & terms("foreach")


@pytest.mark.parametrize(
    ("english", "chinese"),
    [("security groups", "安全组"), ("variable", "變數"), ("public IP", "公网IP"), ("loop", "迴圈")],
)
def test_the_glossary_joins_the_languages(english, chinese):
    assert any(term.startswith("=") for term in terms(english) & terms(chinese))


def test_filler_gives_no_terms():
    assert terms("How do I... 请问怎么办呢？") == set()


def test_every_line_of_the_glossary_is_its_own_concept():
    lines = [line for line in GLOSSARY_FILE.read_text(encoding="utf-8").splitlines() if line and line[0] != "#"]
    assert len(glossary().phrases) == len(lines)
    assert all(phrase for phrases in glossary().phrases.values() for phrase in phrases)


def test_any_text_keeps_its_offsets():
    generator = random.Random(1)
    alphabet = "aZ_9 .'ﬁİß①，依賴𠮷한\0\u0301\ud800\n"
    for _ in range(300):
        text = "".join(generator.choices(alphabet, k=20))
        assert len(fold(text)) == len(text)
        assert all(0 <= token.start < token.end <= len(text) + 1 for token in tokenize(text))
