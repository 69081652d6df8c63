"""The columns beside a board: its size, a person's own working, and notes."""

import re
from collections.abc import Mapping

from audit.messages import AuditError
from audit.puzzle.board import Size
from audit.readings.values import TYPED, Claim, Detail
from audit.typed.tiles.tokens import normalise

_YES = re.compile(r"solvable|s|yes|y|true|1|ok|pass|[○〇◯✓✔]|解ける(配置)?|可解|可能?|はい|済み?")
_NO = re.compile(
    r"(un|not ?|in)solvable|u|no|n|false|0|ng|fail|[x×✕✗]|解けない(配置)?|非可解|不可(能|解)?|いいえ"
)
_READERS = ("ocr", "picture", "corrected")


def yes_or_no(text: str) -> bool | None:
    word = normalise(text).strip(" .。").lower()
    return True if _YES.fullmatch(word) else False if _NO.fullmatch(word) else None


def whole_number(text: str) -> int | None:
    match = re.fullmatch(r"\s*([0-9]{1,12})(?:[.,]0*)?\s*", normalise(text))
    return int(match[1]) if match else None


def stated_size(fields: Mapping[str, str]) -> Size | None:
    rows, cols = whole_number(fields.get("rows", "")), whole_number(fields.get("cols", ""))
    if rows and cols:
        return Size(rows, cols)
    try:
        return Size.parse(re.sub(r"^\[(\d+), (\d+)\]$", r"\1x\2", fields["size"]))
    except (KeyError, AuditError):
        return None  # a bare 4 may be a width, and 15 a count of tiles: the board itself says more


def detail_of(fields: Mapping[str, str], marked_doubtful: bool = False) -> Detail:
    verdict, read_by, claim = fields.get("verdict", ""), "typed", Claim()
    if "read_by" not in fields:
        counts = (whole_number(fields.get(role, "")) for role in ("inversions", "blank_row"))
        claim = Claim(next(counts), next(counts), yes_or_no(verdict))
    elif fields["read_by"] in _READERS:  # a report of ours, whose counts and verdicts are no person's
        edited = verdict in ("misread", "unreadable") and not marked_doubtful
        read_by = "corrected" if edited else fields["read_by"]
    detail = Detail(
        read_by,
        confirmed=bool(yes_or_no(fields.get("confirmed", ""))) or verdict == "malformed",
        first_reading=_without_guard(fields.get("first_reading", "")),
        claim=claim if claim != Claim() else None,
        note=_without_guard(fields.get("note", "")),
        as_shown=tuple(fields.get("as_shown", "").split()),
        set_aside=bool(yes_or_no(fields.get("set_aside", ""))),
    )
    return TYPED if detail == TYPED else detail


def labels_in_order(board: str, shown: str) -> str:
    """A report's `as_shown` cell, as the label of each tile in turn."""
    tiles, labels = (text.replace("/", " ").replace("?", "").split() for text in (board, shown))
    label_of = dict(zip(tiles, labels, strict=False))
    return " ".join(label_of.get(str(tile), "?") for tile in range(1, len(tiles)))


def _without_guard(text: str) -> str:
    """Text without the apostrophe that keeps a spreadsheet from running it."""
    return re.sub(r"^'(?=[=+\-@＝＋－＠])", "", text)
