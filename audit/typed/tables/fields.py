"""The cells beside a board: its size, its goal, a person's own working, and what a report recorded."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from math import isqrt

from audit.messages import AuditError, Message, joined, verbatim
from audit.puzzle.board import BLANK, Board, Size
from audit.readings.claims import Authority
from audit.readings.found import RowGoals
from audit.readings.values import PICTURE_GUESSES, SHAPE_GUESSES, Detail, Doubt, Guess, OwnWorking
from audit.typed.boards import assemble, not_a_board, with_extras
from audit.typed.goals import is_no_goal, stated_goals
from audit.typed.labels import yes_or_no
from audit.typed.ledger import TITLES, Ledger
from audit.typed.scanner.grids import Block
from audit.typed.scanner.lines import Line, TextCell
from audit.typed.scanner.runs import tiles_in
from audit.typed.sizes import sizes_in
from audit.typed.spelling import NO_SAVED_VALUE, SHEET_ERROR, normalise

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


class Fields:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._goals: dict[tuple[object, ...], RowGoals] = {}

    def read(
        self, block: Block, beside: tuple[Size | None, bool]
    ) -> tuple[Board | Doubt, Detail, RowGoals, bool]:
        """Read a block. Return its board, its detail, its goals, and whether its size was stated.

        `beside` is the size that the words on its line give it, and whether that may give the width first.
        """
        cell, hints = block.first.cell, self._ledger.hints
        fields, is_marked = cell.column.fields, cell.is_marked
        detail = detail_of(fields, is_marked)
        try:
            size, either_way = _size_of(cell, len(block.tiles), beside)
        except AuditError as error:
            return Doubt(error.message), detail, (), False
        goals, guesses = self._goals_in(fields, size, block.first.line), recorded_guesses(fields)
        for shape in sizes_in(normalise(cell.column.name)):
            hints = hints.with_shape(shape, either_way=True)
        hints = hints.with_shape(next((claim.shape for claim in goals or () if claim.shape), None))
        hints, wanted = hints.with_shape(size, either_way), hints.size or size
        grid = tiles_in(block.rows, wanted.cells) if wanted and len(block.rows) == 1 else block.grid
        if guesses & SHAPE_GUESSES:  # drop the row breaks, so that the same question is asked
            hints = self._ledger.hints.with_shape(size if Guess.ROWS_FIRST in guesses else None, True)
            grid, size = [block.tiles], None
        if "read_by" in fields and Guess.NUMBERING not in guesses:
            hints = replace(hints, blank=BLANK)
        result, own = assemble(grid, hints, size)
        if is_marked and isinstance(result, Doubt) and (reason := _reason(fields)):
            result = replace(result, reason=reason)
        if shown := fields.get("as_shown"):
            detail = replace(detail, as_shown=_labels_in_order(cell.text, shown))
        return result, with_extras(detail, own), goals, bool(size) or hints.has_stated(result.size)

    def read_empty_cells(self, line: Line) -> None:
        """Flag each cell that should hold a board and has no tiles, or read a record that is only a goal."""
        ledger, fields = self._ledger, line.cells[-1].column.fields
        expected = [cell for cell in line.cells if cell.column.holds_boards]
        is_empty = not (_reason(fields) or any(cell.written.strip() for cell in expected))
        is_a_trial = (expected and fields.get("trial")) or any(
            one.cell.column.fields for one in line.tile_runs
        )
        if (is_empty and not is_a_trial and self._state_goals(line.number, fields)) or not expected:
            return
        if (is_empty or line.is_first) and not (
            line.tile_runs or re.search(r"\d", line.text + "".join(fields.values()))
        ):
            ledger.notices[TITLES].append(line.number)  # a remark, or the header's second line
            return
        # One column of boards may be shorter than another, unless it has trial numbers of its own.
        has_own_numbers = len({cell.column.fields.get("trial") for cell in expected}) > 1
        for cell in (cell for cell in expected if not any(one.cell is cell for one in line.tile_runs)):
            own, text = cell.column.fields, cell.written.strip()
            if (
                text
                or _reason(own)
                or (is_empty and cell is expected[0])
                or (has_own_numbers and own["trial"])
            ):
                hint = _AS_TEXT if _MANGLED.fullmatch(text[:99]) else None
                reason = joined(": ", not_a_board(text), hint) if text else _reason(own) or _EMPTY
                ledger.flag(
                    line.number, reason, detail_of(own, not text), self._goals_in(own, None, line.number)
                )

    def _state_goals(self, line: int, fields: Mapping[str, str]) -> bool:
        """Apply a boardless record's size and goal to the records below. Return whether it has a goal."""
        ledger, size = self._ledger, None
        with suppress(AuditError):
            size, either_way = _stated_size(fields)
            ledger.hints = ledger.hints.with_shape(size, either_way)
        authority = Authority.PAGE if fields.get("goal_source") == "given" else Authority.INPUT
        for goal in (goals := self._goals_in(fields, size, line) or ()):
            goal = replace(
                goal, source=ledger.source(line), detail=with_extras(detail_of(fields), goal.detail)
            )
            ledger.state(line, [replace(goal, authority=authority, logged="time" in fields)])
        return bool(goals)

    def _goals_in(self, fields: Mapping[str, str], size: Size | None, line: int) -> RowGoals:
        if "goal" not in fields:
            return ()
        key = fields["goal"], fields.get("goal_source"), size, fields.get("guesses")
        if key not in self._goals:
            self._goals[key] = self._new_goals(fields, size, line)
        return self._goals[key]

    def _new_goals(self, fields: Mapping[str, str], size: Size | None, line: int) -> RowGoals:
        text, source, guesses = fields["goal"], fields.get("goal_source"), recorded_guesses(fields)
        hints, place = self._ledger.hints, self._ledger.source(line)
        if source == "assumed" and not guesses & PICTURE_GUESSES:
            return ()
        if is_no_goal(text):
            return None
        shape = next(iter(hints.folds.values()), hints.size or size)
        claims = stated_goals(text, place, shape, hints.blank)
        recorded = Detail("picture" if source == "assumed" else "typed", guesses=guesses)
        if guesses and (name := re.search(r"\bpicture-(\w+)", fields.get("guesses", ""))):
            recorded = replace(recorded, picture=name[1])
        if "read_by" in fields:  # its goal may have been a name, which no numbering changes
            recorded = replace(recorded, input="")
            if Guess.NUMBERING not in guesses or any(claim.is_shuffled for claim in claims):
                claims = stated_goals(text, place, shape)
        return tuple(replace(claim, detail=with_extras(recorded, claim.detail)) for claim in claims)


def _reason(fields: Mapping[str, str]) -> Message | None:
    """Why a report flagged a row."""
    return verbatim(fields["reason"]) if fields.get("verdict") in _FLAGGED and fields.get("reason") else None


def _size_of(cell: TextCell, cells: int, beside: tuple[Size | None, bool]) -> tuple[Size | None, bool]:
    """The size that a cell's board must have, and whether it may be width first. Error cells raise."""
    if cell.is_marked and (
        NO_SAVED_VALUE in cell.written[:999] or SHEET_ERROR.fullmatch(cell.written[:99].strip())
    ):
        raise AuditError(_FORMULA if NO_SAVED_VALUE in cell.written else not_a_board(cell.written))
    stated, side = _stated_size(cell.column.fields), isqrt(cell.column.width)
    if not stated[0] and cells <= 4 < side * side == cell.column.width:
        return Size(side, side), False  # this is what is left of a board, and no 2x2 one
    return stated if stated[0] else beside


def whole_number(text: str) -> int | None:
    match = re.fullmatch(r"\s*([0-9]{1,12})(?:[.,]0*)?\s*", normalise(text[:99]))
    return int(match[1]) if match else None


def _stated_size(fields: Mapping[str, str]) -> tuple[Size | None, bool]:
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
        first_reading=_without_apostrophe(fields.get("first_reading", "")),
        note=_without_apostrophe(fields.get("note", "")),
        set_aside=bool(yes_or_no(fields.get("set_aside", ""))),
        before_trials=bool(yes_or_no(fields.get("before_trials", ""))),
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
    origin = _without_apostrophe(fields["input"]) if "input" in fields else None
    return replace(detail, read_by=read_by, guesses=guesses, working=working, input=origin)


def recorded_guesses(fields: Mapping[str, str]) -> frozenset[Guess]:
    """The guesses that a row of a report records. Format 1 recorded none, so they are inferred."""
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
    return tuple(label_of.get(str(tile), "?") for tile in range(1, len(tiles)))


def _without_apostrophe(text: str) -> str:
    """Text without the apostrophe that keeps a spreadsheet from running it."""
    return re.sub(r"^'(?=[=+\-@＝＋－＠])", "", text)
