import random

import pytest

from knowledge.history.diff import diff_lines
from knowledge.history.merge import Overlap, merge


@pytest.mark.parametrize(
    ("ours", "theirs", "merged"),
    [
        ("A b c", "a b C", "A b C"),
        ("A b c", "a B c", "A B c"),
        ("b c", "a b c d", "b c d"),
        ("A b C", "A b c", "A b C"),
        ("x a b c", "a b c y", "x a b c y"),
    ],
)
def test_changes_to_different_lines_are_both_kept(ours, theirs, merged):
    base, ours, theirs, merged = (text.replace(" ", "\n") for text in ("a b c", ours, theirs, merged))
    assert merge(base, ours, theirs) == merge(base, theirs, ours) == (merged, [])


def test_an_overlap_keeps_ours_reports_both_and_merges_the_rest():
    assert merge("a\nb\nc", "ours\nb\nc", "theirs\nb\nC") == ("ours\nb\nC", [Overlap("ours", "theirs")])


def test_two_additions_at_one_place_overlap_and_so_does_an_edit_of_a_removed_line():
    assert merge("a", "a\nx", "a\ny").overlaps == [Overlap("x", "y")]
    assert merge("a\nb", "a", "a\nB").overlaps == [Overlap("", "B")]


def test_lists_merge_item_by_item():
    assert merge(["a", "b"], ["b", "x"], ["a", "b", "y"]) == (["b", "x", "y"], [])
    assert merge("", ["x"], ["y"]) == (["x", "y"], [])


def test_no_line_that_either_side_wrote_is_ever_lost():
    chance = random.Random(1)

    def edit(lines, name):
        lines = list(lines)
        for number in range(chance.randint(1, 3)):
            at = chance.randint(0, len(lines))
            lines[at : at + chance.randint(0, 2)] = [f"{name}{number}"] * chance.randint(0, 1)
        return lines

    for _ in range(1000):
        base = [chance.choice(["", "}", f"line{n}"]) for n in range(chance.randint(1, 9))]
        ours, theirs = edit(base, "ours"), edit(base, "theirs")
        merged, overlaps = merge(*("\n".join(lines) for lines in (base, ours, theirs)))
        shown = "\n".join([merged, *(overlap.theirs for overlap in overlaps)])
        assert all(merged.count(line) == 1 for line in ours if line.startswith("ours"))
        assert all(shown.count(line) == 1 for line in theirs if line.startswith("theirs"))


def test_very_long_texts_still_merge_and_diff():
    base = [str(number % 150) for number in range(20_000)]
    ours, theirs = [*base[:5], "ours", *base[6:]], [*base, "theirs"]
    assert merge(*("\n".join(lines) for lines in (base, ours, theirs))) == ("\n".join([*ours, "theirs"]), [])
    assert [line.kind for line in diff_lines(base, ours)] == ["same", "same", "removed", "added", "same", "same"]


def test_a_diff_marks_the_words_or_characters_that_changed():
    removed, added = diff_lines(["先运行 plan 命令"], ["先运行 apply 命令"])
    assert [piece for piece, changed in removed.parts + added.parts if changed] == ["plan", "apply"]
