"""Recognise the files that an audit wrote, so that they are not read by accident, and may be replaced."""

import re
from pathlib import Path

HEAD_BYTES = 512
TABLE_NAME = "trials.csv"

# Any report but the two below names its generator as it begins, as the HTML does.
_MARK = re.compile(rb"generator\W+(content\W+)?slide-audit")
_SUMMARY = re.compile(rb'\{\s*"format_version": \d+,\s*"conclusion"')
_TABLE = re.compile(rb'"?trial\W+source\W+rows\W+cols\W+board\W+goal\W+goal_source\W')


def head_of(path: Path) -> bytes:
    try:
        if not path.is_file():  # reading a pipe would use it up
            return b""
        with path.open("rb") as file:
            return file.read(HEAD_BYTES)
    except OSError:
        return b""


def is_report(path: Path, head: bytes | None = None) -> bool:
    head = (head_of(path) if head is None else head).removeprefix(b"\xef\xbb\xbf")
    return bool(is_table(head) or _SUMMARY.match(head) or _MARK.search(head))


def is_table(head: bytes) -> bool:
    """Whether it is the report that holds trials."""
    return _TABLE.match(head.removeprefix(b"\xef\xbb\xbf")) is not None
