from collections.abc import Iterable
from difflib import Match, SequenceMatcher
from itertools import takewhile

MAX_PAIRS = 4_000_000


class LineMatcher(SequenceMatcher[str]):
    """Matching can take quadratic time, so texts of thousands of lines match only at their common start and end."""

    def __init__(self, old: list[str], new: list[str]) -> None:
        super().__init__(None, old, new)
        self.old, self.new = old, new

    def get_matching_blocks(self) -> list[Match]:
        old, new = self.old, self.new
        if len(old) * len(new) <= MAX_PAIRS:
            return super().get_matching_blocks()
        head = _common_start(old, new)
        tail = _common_start(reversed(old[head:]), reversed(new[head:]))
        return [Match(0, 0, head), Match(len(old) - tail, len(new) - tail, tail), Match(len(old), len(new), 0)]


def _common_start(old: Iterable[str], new: Iterable[str]) -> int:
    return sum(takewhile(bool, (a == b for a, b in zip(old, new, strict=False))))
