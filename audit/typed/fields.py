"""The columns beside a board: its size, a person's own working, and notes."""

import re

from audit.errors import AuditError
from audit.puzzle.board import Size
from audit.readings.values import TYPED, Claim, Detail
from audit.typed.strips import Strip
from audit.typed.tokens import normalise

_YES = re.compile(r"solvable|s|yes|y|true|1|ok|pass|[○〇◯✓✔]|解ける|可解|可能?|はい|済み?")
_NO = re.compile(r"(un|not ?|in)solvable|u|no|n|false|0|ng|fail|[x×✕✗]|解けない|非可解|不可(能|解)?|いいえ")
_READERS = ("ocr", "picture", "corrected")


def yes_or_no(text: str) -> bool | None:
    word = normalise(text).strip(" .。").lower()
    return True if _YES.fullmatch(word) else False if _NO.fullmatch(word) else None


def whole_number(text: str) -> int | None:
    match = re.fullmatch(r"\s*([0-9]{1,12})(?:[.,]0*)?\s*", normalise(text))
    return int(match[1]) if match else None


def stated_size(fields: dict[str, str]) -> Size | None:
    rows, cols = whole_number(fields.get("rows", "")), whole_number(fields.get("cols", ""))
    if rows and cols:
        return Size(rows, cols)
    try:
        return Size.parse(re.sub(r"^\[(\d+), (\d+)\]$", r"\1x\2", fields["size"]))
    except (KeyError, AuditError):
        return None  # a bare 4 may be a width, and 15 a count of tiles: the board itself says more


def detail_of(fields: dict[str, str], strip: Strip) -> Detail:
    verdict = fields.get("verdict", "")
    confirmed = bool(yes_or_no(fields.get("confirmed", ""))) or verdict == "malformed"
    note = _without_guard(fields.get("note", ""))
    if "read_by" in fields:  # a report of ours, whose counts and verdicts are no person's
        read_by = fields["read_by"] if fields["read_by"] in _READERS else "typed"
        if verdict in ("misread", "unreadable") and read_by != "typed" and "?" not in "".join(strip.tokens):
            read_by = "corrected"
        detail = Detail(
            read_by, confirmed=confirmed, first_reading=fields.get("first_reading", ""), note=note
        )
    else:
        counts = (whole_number(fields.get(role, "")) for role in ("inversions", "blank_row"))
        claim = Claim(next(counts), next(counts), yes_or_no(verdict))
        detail = Detail(
            confirmed=confirmed,
            claim=claim if claim != Claim() else None,
            note=note,
            first_reading=fields.get("first_reading", ""),
            set_aside=bool(yes_or_no(fields.get("set_aside", ""))),
        )
    return TYPED if detail == TYPED else detail


def _without_guard(text: str) -> str:
    """Text without the apostrophe that keeps a spreadsheet from running it."""
    return re.sub(r"^'(?=[=+\-@＝＋－＠])", "", text)
