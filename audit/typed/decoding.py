"""Decode bytes to text a block at a time, and set the limits that apply to every text format."""

import codecs
import csv
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager

from audit.messages import AuditError, Message

HEAD_BYTES = 4096
MAX_LINE_CHARACTERS = 2_000_000  # room for the largest board and its goal in one row
LINE_TOO_LONG = Message(
    "typed-long-line", "the line is longer than the limit of {n:,} characters", n=MAX_LINE_CHARACTERS
)

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp932", "windows-1252")
_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
_MOST_CONTROL_SHARE = 0.03  # random bytes are 9% control characters; text has none, or a stray one
_BLOCK_CHARACTERS = 2_000_000


def encoding_of(data: bytes) -> str:
    import chardet

    found = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS, no_match_encoding="cp932"
    )
    return codecs.lookup(found["encoding"] or "utf-8").name


def decode(data: bytes) -> str:
    """The text, with every line ending as a line feed."""
    return "".join(text for _, text in blocks_of(data, encoding_of(data)))


def blocks_of(data: bytes, encoding: str) -> Iterator[tuple[int, str]]:
    """The text in blocks of whole lines, each with its first line's number."""
    file, line = io.TextIOWrapper(io.BytesIO(data.replace(b"\r\r\n", b"\n")), encoding, errors="replace"), 1
    while text := file.read(_BLOCK_CHARACTERS) + file.readline():
        yield line, text
        line += text.count("\n")


@contextmanager
def long_cells() -> Iterator[None]:
    """Let `csv` take a cell as long as a line. Its limit belongs to the whole process, so it is put back."""
    before = csv.field_size_limit(MAX_LINE_CHARACTERS)
    try:
        yield
    finally:
        csv.field_size_limit(before)


def refuse_binary(head: bytes) -> None:
    """Raise an error if a file's first bytes are binary, so that a large file is refused unread."""
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        raise AuditError(
            Message(
                "typed-old-office",
                "this is an old .xls file or a password-protected workbook: save it as plain .xlsx or .csv",
            )
        )
    text = head.decode(encoding_of(head), errors="replace")
    if head.startswith(b"%PDF") or len(_CONTROL.findall(text)) > max(1, _MOST_CONTROL_SHARE * len(text)):
        raise AuditError(Message("typed-binary", "this is a binary file, not an image, a workbook or text"))
