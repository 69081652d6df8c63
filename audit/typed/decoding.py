"""Bytes as text, a block at a time, and the limits that every kind of text keeps."""

import codecs
import csv
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice

from audit.messages import AuditError, Message
from audit.puzzle.board import MAX_SIDE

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

    # Encodings of one byte or two differ only in the words that are not ASCII, so chardet is shown those.
    odd = () if data.isascii() else islice(re.finditer(rb"[\x80-\xff][\x40-\xff]*", data), HEAD_BYTES)
    words = (re.sub(rb"(?s).*[^a-zA-Z]", b"", data[max(m.start() - 9, 0) : m.start()]) + m[0] for m in odd)
    sample = data[:HEAD_BYTES] if b"\0" in data[:HEAD_BYTES] else b" ".join(words) + b" "
    found = chardet.detect(sample, include_encodings=_ENCODINGS, no_match_encoding="cp932")["encoding"]
    return codecs.lookup(found or "utf-8").name


def decode(data: bytes) -> str:
    """The text, with every line ending as a line feed."""
    return "".join(text for _, text in blocks_of(data))


def blocks_of(data: bytes) -> Iterator[tuple[int, str]]:
    """The text in blocks of whole lines, each with its first line's number. None ends inside quotes."""
    file = io.TextIOWrapper(io.BytesIO(data.replace(b"\r\r\n", b"\n")), encoding_of(data), errors="replace")
    line = 1
    while text := file.read(_BLOCK_CHARACTERS) + file.readline():
        rest, quotes = "", text.count('"')
        for _ in range(MAX_SIDE * (quotes % 2)):
            if (quotes + (rest := rest + file.readline()).count('"')) % 2 == 0:
                break
        yield line, text + rest
        line += text.count("\n") + rest.count("\n")


@contextmanager
def long_cells() -> Iterator[None]:
    """Let `csv` take a cell as long as a line. Its limit belongs to the whole process, so it is put back."""
    before = csv.field_size_limit(MAX_LINE_CHARACTERS)
    try:
        yield
    finally:
        csv.field_size_limit(before)


def refuse_binary(head: bytes) -> None:
    """Judge a file by its first bytes, so that a large one is refused before it is read."""
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        raise AuditError(
            Message(
                "typed-old-office",
                "this is an old or password-protected Office file: save it as plain .xlsx or .csv",
            )
        )
    text = head.decode(encoding_of(head), errors="replace")
    if head.startswith(b"%PDF") or len(_CONTROL.findall(text)) > max(1, _MOST_CONTROL_SHARE * len(text)):
        raise AuditError(Message("typed-binary", "this is a binary file, not an image, a workbook or text"))
