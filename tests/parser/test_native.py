from pathlib import Path

import pytest

from tests.support.trees import parsed, sketch

VALID = sorted((Path(__file__).parents[1] / "syntax" / "valid").glob("*.tf"))


def value(expression):
    return parsed(f"x = {expression}\n").attributes["x"].value


@pytest.mark.parametrize("path", VALID, ids=lambda path: path.stem)
def test_hard_but_valid_files_parse(path):
    assert parsed(path.read_bytes().decode("utf-8-sig")).blocks


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("1 + 2 * 3 - 4", "((1 + (2 * 3)) - 4)"),
        ("a || b && c == d < e", "(a || (b && (c == (d < e))))"),
        ("!a.b == -c % 2", "((! a.b) == ((- c) % 2))"),
        ("a ? b : c ? d : e", "(if a b (if c d e))"),
        ("a-1 -0.5", "(a-1 - 0.5)"),
        ("(a).b", "(wrap a).b"),
        ("[1e3, 1.5E-3, 007, true, null,]", "[1000 0.0015 7 true null]"),
        ("a.0.b.for.true", "a[0].b.for.true"),
        ("a[*].b[0].c", "a<.b[0].c>"),
        ("a.*.b[0].c", "a<.b>[0].c"),
        ("a.*.b.0", "a<.b[0]>"),
        ("a[*].b[*].c", "a<.b<.c>>"),
        ("a.*.b[*].c", "a<.b><.c>"),
        ("f(a)[0].id", "f(a)[0].id"),
        ("provider::aws::arn_parse(a, b...)", "provider::aws::arn_parse(a b...)"),
        ("core::f()", "core::f()"),
        ('{ a = 1, (b) : 2\n null = 3\n\n "c" = 4, aws.x = 5, }', '{"a"=1 (wrap b)=2 "null"=3 "c"=4 aws.x=5}'),
        ("[for if in in : if if if]", "(for _ if in _ if if)"),
        ("{\n for k, v in m :\n k => v... if v\n}", "(for k v m k v v grouped)"),
        ("{ for v in m : v => 1 if v }", "(for _ v m v 1 v)"),
        (r'"\u4e2d\t\"\\ $${a} %%{b} 5% $"', r'"中\t\"\\ ${a} %{b} 5% $"'),
        ('"${a}"', "(wrap a)"),
        ('"$${A:-${a}}"', '(text "${A:-" a "}")'),
        ('"a  ${~ b ~} \\n c"', '(text "a" b "c")'),
        ('"%{ if a }b%{ endif }"', '(text (if a (text "b") ""))'),
        (
            '"%{for k, v in m}${v}%{if v}%{else}-%{endif}%{endfor}"',
            '(text (join (for k v m _ (text v (if v "" (text "-"))) _)))',
        ),
    ],
)
def test_expressions(expression, expected):
    assert sketch(value(expression)) == expected


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("heredoc", "expected"),
    [
        ("<<-E\n  E", '""'),
        ("<<E\n  ${a}\nE", r'(text "  " a "\n")'),
        ("<<-E\n    a\n  b ${a}\n\n   c\\n\n  E", r'(text "  a\nb " a "\n\n c\\n\n")'),
        ("<<-E\n  a\n${a}\n  E", r'(text "  a\n" a "\n")'),
        ("<<E\n${a}E\nE x\n# E\nE", r'(text a "E\nE x\n# E\n")'),
        # As in Terraform, ~ takes only one line's white space, and the line after it escapes the dedent.
        ("<<-E\n  %{ if a ~}\n  b\n  %{ endif ~}\n  c\n  E", r'(text (if a (text "  b\n") "") "  c\n")'),
    ],
)
def test_heredocs(heredoc, expected, line_end):
    assert sketch(value(heredoc.replace("\n", line_end) + line_end)) == expected


def test_spans_cover_exactly_their_source():
    text = '# 网络\nresource "a" b { # why\n  x = f(y.z[0]) + 1 /* two */\n\n  inner {}\n  s = <<E\n${v.w}\nE\n}\n'
    document = parsed(text)
    [block] = document.blocks
    assert (block.labels, block.header.source, block.source[-3:]) == (["a", "b"], 'resource "a" b', "E\n}")
    assert block.attributes["x"].source == "x = f(y.z[0]) + 1"
    assert [step.source for step in block.attributes["x"].value.left.arguments[0].steps] == [".z", "[0]"]
    assert block.attributes["s"].value.source == "<<E\n${v.w}\nE"
    assert block.attributes["s"].value.parts[0].source == "v.w"
    assert block.children("inner")[0].source == "inner {}"
    assert [comment.source for comment in document.comments] == ["# 网络", "# why", "/* two */"]


def test_a_huge_number_stays_finite():
    assert 1e300 < value("9" * 5000).value == value("1e99999").value < float("inf")
