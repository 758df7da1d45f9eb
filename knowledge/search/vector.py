"""Terms as fixed-size keys, and an article's weights in a form that is quick to load."""

from __future__ import annotations

import struct
from bisect import bisect_left
from collections.abc import Iterable
from functools import lru_cache
from hashlib import blake2b

FULL_WEIGHT = 255
"""Weights are whole numbers, so that both databases add them up alike."""


@lru_cache(maxsize=50_000)
def term_key(term: str) -> int:
    """60 bits of hash. The two lowest bits are left for the shelf, which postings and counts add."""
    return int.from_bytes(blake2b(term.encode(errors="replace"), digest_size=8).digest()) >> 4 << 2


class Vector:
    """Sorted little-endian keys, then one byte of weight for each."""

    def __init__(self, packed: bytes | memoryview) -> None:
        self.packed = bytes(packed)
        size = len(self.packed) // 9
        self._keys = struct.unpack_from(f"<{size}q", self.packed)
        self._weights = self.packed[size * 8 :]

    @classmethod
    def of(cls, weights: dict[str, int]) -> Vector:
        by_key = {term_key(term): weight for term, weight in weights.items()}
        keys = sorted(by_key)
        return cls(struct.pack(f"<{len(keys)}q", *keys) + bytes(by_key[key] for key in keys))

    def weight(self, key: int) -> int:
        at = bisect_left(self._keys, key)
        return self._weights[at] if at < len(self._keys) and self._keys[at] == key else 0

    def items(self) -> Iterable[tuple[int, int]]:
        return zip(self._keys, self._weights, strict=True)
