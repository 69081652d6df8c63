"""The cells beside a board: its size, its goal, a person's own working, and what a report recorded."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from math import isqrt

from audit.messages import AuditError, Message, joined, verbatim
from audit.puzzle.board import BLANK, Board, Size
from audit.readings.claims import Authority
from audit.readings.found import RowGoals
from audit.readings.values import SHAPE_GUESSES, Detail, Doubt, Guess, OwnWorking
from audit.typed.boards import Rows, not_a_board, with_extras
from audit.typed.goals import is_no_goal, stated_goals
from audit.typed.hints import Hints
from audit.typed.labels import yes_or_no
from audit.typed.ledger import TITLES, Ledger
from audit.typed.scanner.lines import Cell, Line
from audit.typed.sizes import sizes_in
from audit.typed.spelling import NO_SAVED_VALUE, SHEET_ERROR, is_square, normalise

_RECORDED = frozenset({Guess.DEAL, Guess.BY_HAND, Guess.RETYPED, Guess.PAIRED, Guess.UNPAIRED, Guess.HIGHEST})
_FLAGGED = ("misread", "unreadable")
_MANGLED = re.compile(r"\d{4}[-/]\d\d?[-/]\d\d?.*|\d\.\d+e\+?\d+", re.IGNORECASE)
_AS_TEXT = Message(
    "typed-mangled", "a spreadsheet turned it into a date or a number, so format the column as text"
)
_FORMULA = Message(
    "typed-formula",
    "the cell is a formula with no saved value: open the workbook in a spreadsheet, and save it",
)
_EMPTY = Message("typed-empty-board", "the board is empty")
_READERS = ("ocr", "picture", "corrected")


@dataclass(frozen=True)
class Context:
    """How the cells beside a board say that it is to be read."""

    hints: Hints
    detail: Detail
    goals: RowGoals = ()
    size: tuple[Size, bool] | None = None  # that it must have, and whether that may give the width first
    fault: Message | None = None  # why the stated size is none
    is_refolded: bool = False  # a report guessed its shape, so that the same question has the same answers
    reason: str = ""  # why a report flagged it

    def unfolded(self, grid: Rows) -> Rows:
        return [[tile for row in grid for tile in row]] if self.is_refolded else grid

    def explained(self, result: Board | Doubt) -> Board | Doubt:
        return (
            replace(result, reason=verbatim(self.reason))
            if self.reason and isinstance(result, Doubt)
            else result
        )


class Fields:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._goals: dict[tuple[object, ...], RowGoals] = {}

    def context(self, cell: Cell, line: int, label: str, cells: int) -> Context:
        fields, hints, width = cell.column.fields, self._ledger.hints, cell.column.width
        is_marked = "?" in cell.text
        detail = replace(detail_of(fields, is_marked), label=label)
        if is_marked and (NO_SAVED_VALUE in cell.written or SHEET_ERROR.fullmatch(cell.written.strip())):
            return Context(
                hints, detail, fault=_FORMULA if NO_SAVED_VALUE in cell.written else not_a_board(cell.written)
            )
        if not fields and not cell.column.name:
            return Context(hints, detail)
        try:
            size, either_way = stated_size(fields)
        except AuditError as error:
            return Context(hints, detail, fault=error.message)
        if not size and width > 4 and is_square(width) and cells <= 4:
            size = Size(isqrt(width), isqrt(width))  # this is what is left of a board, and no 2x2 one
        goals = self._goals_in(fields, size, line)
        for shape in sizes_in(normalise(cell.column.name)):
            hints = hints.with_shape(shape, either_way=True)
        hints = hints.with_shape(next((claim.shape for claim in goals or () if claim.shape), None))
        guesses = recorded_guesses(fields)
        if "read_by" in fields and Guess.NUMBERING not in guesses:
            hints = replace(hints, blank=BLANK)
        if is_refolded := bool(guesses & SHAPE_GUESSES):
            hints, size = (
                self._ledger.hints.with_shape(size if Guess.ROWS_FIRST in guesses else None, True),
                None,
            )
        detail = replace(detail, as_shown=_labels_in_order(cell.text, fields.get("as_shown", "")))
        reason = _reason(fields) if is_marked else ""
        return Context(hints, detail, goals, (size, either_way) if size else None, None, is_refolded, reason)

    def read_empty_cells(self, line: Line) -> None:
        """The cells that should hold a board and hold no tiles, or the goal of a record with no board."""
        expected = [cell for cell in line.cells if cell.column.holds_boards]
        has_a_number = re.search(r"\d", line.text + "".join(line.fields.values()))
        if not any(cell.written.strip() or _reason(line.fields) for cell in expected):
            is_a_trial = (expected and line.fields.get("trial")) or any(
                one.cell.column.fields for one in line.stretches
            )
            if (not is_a_trial and self._state_goals(line)) or not expected:
                return
            if not has_a_number:
                self._ledger.notices[TITLES].append(line.number)
                return
            expected = expected[:1]
        elif line.is_first and not (has_a_number or line.stretches):
            self._ledger.notices[TITLES].append(line.number)  # the header's second line
            return
        for cell in (cell for cell in expected if not any(one.cell is cell for one in line.stretches)):
            fields, text = cell.column.fields, cell.written.strip()
            # One column of boards may be shorter than another, unless it has trial numbers of its own.
            numbers = {other.column.fields.get("trial") for other in expected}
            if text or len(expected) == 1 or (fields.get("trial") and len(numbers) > 1):
                hint = _AS_TEXT if _MANGLED.fullmatch(text[:99]) else None
                recorded = verbatim(_reason(fields)) if _reason(fields) else _EMPTY
                reason = joined(": ", not_a_board(text), hint) if text else recorded
                self._ledger.flag(
                    line.number,
                    reason,
                    detail_of(fields, not text),
                    self._goals_in(fields, None, line.number),
                )

    def _state_goals(self, line: Line) -> bool:
        fields = line.fields
        try:
            size, either_way = stated_size(fields)
        except AuditError:
            size, either_way = None, False
        if not any(cell.column.holds_boards for cell in line.cells):
            self._ledger.hints = self._ledger.hints.with_shape(size, either_way)
        authority = Authority.PAGE if fields.get("goal_source") == "given" else Authority.INPUT
        source, goals = self._ledger.source(line.number), self._goals_in(fields, size, line.number) or ()
        for goal in goals:
            detail = with_extras(detail_of(fields), goal.detail)
            stated = replace(goal, source=source, authority=authority, logged="time" in fields, detail=detail)
            self._ledger.state(line.number, [stated])
        return bool(goals)

    def _goals_in(self, fields: Mapping[str, str], size: Size | None, line: int) -> RowGoals:
        if "goal" not in fields:
            return ()
        key = fields["goal"], fields.get("goal_source"), size, recorded_guesses(fields)
        if key not in self._goals:
            self._goals[key] = self._new_goals(*key, line, is_a_report="read_by" in fields)
        return self._goals[key]

    def _new_goals(
        self,
        text: str,
        source: str | None,
        size: Size | None,
        guesses: frozenset[Guess],
        line: int,
        is_a_report: bool,
    ) -> RowGoals:
        hints, place = self._ledger.hints, self._ledger.source(line)
        if source == "assumed" and not guesses & {Guess.PICTURE, Guess.BLANK}:
            return ()
        if is_no_goal(text):
            return None
        shape = next(iter(hints.folds.values()), hints.size or size)
        claims = stated_goals(text, place, shape, hints.blank)
        recorded = Detail("picture" if source == "assumed" else "typed", guesses=guesses)
        if is_a_report:  # its goal may have been a name, which no numbering changes
            recorded = replace(recorded, input="")
            if Guess.NUMBERING not in guesses or any(claim.is_shuffled for claim in claims):
                claims = stated_goals(text, place, shape)
        return tuple(replace(claim, detail=with_extras(recorded, claim.detail)) for claim in claims)


def _reason(fields: Mapping[str, str]) -> str:
    return fields.get("reason", "") if fields.get("verdict") in _FLAGGED else ""


def whole_number(text: str) -> int | None:
    match = re.fullmatch(r"\s*([0-9]{1,12})(?:[.,]0*)?\s*", normalise(text[:99]))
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
        set_aside=bool(yes_or_no(fields.get("set_aside", ""))),
    )
    if "read_by" not in fields:
        own = OwnWorking(inversions, blank_row, yes_or_no(verdict))
        return detail if own == OwnWorking() else replace(detail, own_working=own)
    # This is a report of ours, whose counts and verdicts are no person's.
    read_by = fields["read_by"] if fields["read_by"] in _READERS else "typed"
    guesses = recorded_guesses(fields) & _RECORDED
    if verdict in _FLAGGED and not marked_doubtful:
        read_by, guesses = "typed" if read_by == "typed" else "corrected", guesses | {Guess.RETYPED}
    working = None if inversions is None or blank_row is None else (inversions, blank_row)
    origin = _without_guard(fields["input"]) if "input" in fields else None
    return replace(detail, read_by=read_by, guesses=guesses, working=working, input=origin)


def recorded_guesses(fields: Mapping[str, str]) -> frozenset[Guess]:
    """What a row of a report rests on. Format 1 did not record that."""
    if "read_by" not in fields:
        return frozenset()
    if "guesses" in fields:
        return frozenset(guess for guess in Guess if guess in fields["guesses"].split())
    is_typed = fields.get("read_by") == "typed" and fields.get("verdict") in ("solvable", "unsolvable")
    return frozenset([Guess.NUMBERING] * is_typed)


def _labels_in_order(board: str, shown: str) -> tuple[str, ...]:
    """A report's `as_shown` cell, as the label of each tile in turn."""
    tiles, labels = (text.replace("/", " ").replace("?", "").split() for text in (board, shown))
    label_of = dict(zip(tiles, labels, strict=False))
    return tuple(label_of.get(str(tile), "?") for tile in range(1, len(tiles))) if labels else ()


def _without_guard(text: str) -> str:
    """Text without the apostrophe that keeps a spreadsheet from running it."""
    return re.sub(r"^'(?=[=+\-@＝＋－＠])", "", text)
