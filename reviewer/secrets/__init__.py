"""Masks passwords, keys and tokens. A masked text has the same length and line ends, so positions in it still hold."""

from reviewer.secrets.masking import Secrets, mask

__all__ = ["Secrets", "mask"]
