"""Turn the bytes of a text file into text, whichever usual encoding they are in."""

import codecs
import re

from audit.typed.rows import Refused

HEAD_BYTES = 4096

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
# Random bytes are 9% control characters. Text has none, or a stray one.
_MOST_CONTROL_SHARE = 0.03


def refuse_binary(head: bytes) -> None:
    """Judge a file by its first bytes, so that a large one is refused before it is read."""
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        raise Refused("this is an old or password-protected Office file: save it as plain .xlsx or .csv")
    text = head.decode(_stated_encoding(head) or "latin-1", errors="replace")
    if head.startswith(b"%PDF") or len(_CONTROL.findall(text)) > max(1, _MOST_CONTROL_SHARE * len(text)):
        raise Refused("this is a binary file, not an image, a workbook or text")


def decode(data: bytes) -> str:
    """The text, with every line ending as a line feed."""
    text = data.decode(_stated_encoding(data[:HEAD_BYTES]) or _likely_encoding(data), errors="replace")
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def encoding_of(data: bytes) -> str:
    return _stated_encoding(data[:HEAD_BYTES]) or _likely_encoding(data)


def _stated_encoding(head: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    # With no mark, UTF-16 still shows: digits leave every other byte zero.
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 4 and min(even, odd) < len(head) / 16:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _likely_encoding(data: bytes) -> str:
    if data.isascii():
        return "utf-8"
    as_utf8 = data.decode("utf-8", errors="replace")
    damaged = as_utf8.count("\ufffd")
    if damaged * 4 <= len(as_utf8) - len(as_utf8.encode("ascii", errors="ignore")) - damaged:
        return "utf-8"
    try:
        japanese = data.decode("cp932")
    except UnicodeDecodeError:
        return "cp1252"
    # An accent before a letter is valid CP932 too, but gives a rare kanji or a private character.
    western = re.search("[\ue000-\uf8ff]", japanese) or not re.search(rb"[\x81-\x98]", data)
    return "cp1252" if western else "cp932"
