"""Bytes to text, for prose in the encodings that editors on Windows and in China save."""

from __future__ import annotations

import codecs
import re

from django.utils.translation import gettext as _

from knowledge.transfer.notes import NoteError

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    "\ufeff".encode("gb18030"): "gb18030",
}
_CONTROL = re.compile(r"[\0-\x08\x0e-\x19\x1c-\x1f]")


def decode(data: bytes) -> str:
    """The text, with no byte order mark, null or colour code, and with `\\n` for line ends."""
    encoding = next((name for mark, name in _MARKS.items() if data.startswith(mark)), None) or _guess(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        message = _("The file is damaged: line %(line)d is not valid %(encoding)s.")
        line = data.count(b"\n", 0, error.start) + 1
        raise NoteError(message % {"line": line, "encoding": encoding.upper()}) from None
    text = re.sub("\r+\n?" if "\n" in text else "\r", "\n", text.lstrip("\ufeff").rstrip("\0\x1a"))
    if len(_CONTROL.findall(text)) > 1 + len(text) / 50:
        raise NoteError(_("This is not a text file in UTF-8, UTF-16 or GB18030."))
    return re.sub(r"\0|\x1b\[[0-9;]*m", "", text)


def _guess(data: bytes) -> str:
    # In UTF-16 every line end and every ASCII character has a null. A stray one proves nothing.
    nulls = data.rstrip(b"\0").count(0)
    if nulls >= max(2, data.count(b"\n") / 2) and len(data) % 2 == 0:
        return "utf-16-le" if data[1::2].count(0) >= data[::2].count(0) else "utf-16-be"
    as_utf8 = data.decode(errors="replace")
    broken = as_utf8.count("\ufffd") - data.count("\ufffd".encode())
    if broken <= sum(not character.isascii() for character in as_utf8) / 10:
        return "utf-8"  # Perhaps with a few bad bytes, which another encoding would only hide.
    # Nearly any bytes are valid GB18030, but only Chinese comes out as the common characters.
    if _common_share(data, "gb18030", "gb2312") > 0.9:
        return "gb18030"
    if _common_share(data, "big5", "big5") > 0.9 and re.search(rb"[\xa4-\xc6][\x40-\x7e][\xa1-\xc6]", data):
        return "gb18030" if _common_share(data, "gb18030", "big5") > 0.9 else "cp950"
    high = re.findall(rb"[\x80-\xff]+", data)
    return "cp1252" if sum(map(len, high)) < 1.5 * len(high) else "gb18030"


def _common_share(data: bytes, encoding: str, repertoire: str) -> float:
    wide = "".join(character for character in data.decode(encoding, "replace") if not character.isascii())
    return len(wide.encode(repertoire, "ignore")) / 2 / len(wide)
