"""The columns beside a board: its size, a person's own working, and notes."""

import re
from collections.abc import Mapping
from dataclasses import replace

from audit.messages import AuditError
from audit.puzzle.board import Size
from audit.readings.values import Detail, Guess, OwnWorking
from audit.typed.tiles.labels import yes_or_no
from audit.typed.tiles.tokens import normalise

_READERS = ("ocr", "picture", "corrected")


def whole_number(text: str) -> int | None:
    match = re.fullmatch(r"\s*([0-9]{1,12})(?:[.,]0*)?\s*", normalise(text))
    return int(match[1]) if match else None


def stated_size(fields: Mapping[str, str]) -> tuple[Size | None, bool]:
    """A row's size, and whether it may be meant either way round."""
    rows, cols = whole_number(fields.get("rows", "")), whole_number(fields.get("cols", ""))
    if rows and cols:
        return Size(rows, cols), False
    try:
        return Size.parse(re.sub(r"^\[(\d+), (\d+)\]$", r"\1x\2", fields["size"])), True
    except (KeyError, AuditError):
        return None, False  # a bare 4 may be a width, and 15 a count of tiles: the board itself says more


def detail_of(fields: Mapping[str, str], marked_doubtful: bool = False) -> Detail:
    verdict = fields.get("verdict", "")
    inversions, blank_row = (whole_number(fields.get(role, "")) for role in ("inversions", "blank_row"))
    detail = Detail(
        label=fields.get("label", ""),
        guesses=frozenset({Guess.DEAL}),
        confirmed=bool(yes_or_no(fields.get("confirmed", ""))) or verdict == "malformed",
        first_reading=_without_guard(fields.get("first_reading", "")),
        note=_without_guard(fields.get("note", "")),
        as_shown=tuple(fields.get("as_shown", "").split()),
        set_aside=bool(yes_or_no(fields.get("set_aside", ""))),
    )
    if "read_by" not in fields:
        own = OwnWorking(inversions, blank_row, yes_or_no(verdict))
        return detail if own == OwnWorking() else replace(detail, own_working=own)
    # This is a report of ours, whose counts and verdicts are no person's.
    read_by = fields["read_by"] if fields["read_by"] in _READERS else "typed"
    guesses = recorded_guesses(fields) & {Guess.DEAL, Guess.BY_HAND, Guess.RETYPED}
    if verdict in ("misread", "unreadable") and not marked_doubtful:
        read_by, guesses = "typed" if read_by == "typed" else "corrected", guesses | {Guess.RETYPED}
    working = None if inversions is None or blank_row is None else (inversions, blank_row)
    origin = _without_guard(fields["input"]) if "input" in fields else None
    return replace(detail, read_by=read_by, guesses=guesses, working=working, input=origin)


def recorded_guesses(fields: Mapping[str, str]) -> frozenset[Guess]:
    """What a row of a report rests on. Format 1 did not record that."""
    if "guesses" in fields:
        return frozenset(guess for guess in Guess if guess in fields["guesses"].split())
    is_typed = fields.get("read_by") == "typed" and fields.get("verdict") in ("solvable", "unsolvable")
    return frozenset([Guess.NUMBERING] * is_typed)


def labels_in_order(board: str, shown: str) -> str:
    """A report's `as_shown` cell, as the label of each tile in turn."""
    tiles, labels = (text.replace("/", " ").replace("?", "").split() for text in (board, shown))
    label_of = dict(zip(tiles, labels, strict=False))
    return " ".join(label_of.get(str(tile), "?") for tile in range(1, len(tiles)))


def _without_guard(text: str) -> str:
    """Text without the apostrophe that keeps a spreadsheet from running it."""
    return re.sub(r"^'(?=[=+\-@＝＋－＠])", "", text)
