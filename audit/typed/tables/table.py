"""Records under a header, from CSV, a sheet or JSON: their boards in bulk, with what other columns say."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import isqrt
from typing import NamedTuple

import numpy as np

from audit.messages import AuditError, Message, joined, quoted, verbatim
from audit.puzzle.arrays import Counts
from audit.puzzle.board import Board, Size
from audit.readings.values import Authority, Detail, Doubt, Labels, Reading
from audit.typed.bulk import lots_of, numbered_kinds, rows_by_kind
from audit.typed.ledger import SHUFFLED, TITLES, Block, Entry, Goals, Ledger, ShapeFrom
from audit.typed.tables.columns import Header, Slot
from audit.typed.tables.fields import detail_of, labels_in_order, stated_size
from audit.typed.tables.slots import Cells, Plan, cells_in, resembles_a_board, texts_in
from audit.typed.tiles.assemble import assemble, not_a_board, with_extras
from audit.typed.tiles.goals import is_no_goal, stated_goals
from audit.typed.tiles.labels import SIZE, TOTAL, Meaning, meaning, size_of
from audit.typed.tiles.strips import as_one, find_strips, may_quote_a_board
from audit.typed.tiles.tokens import is_square, normalise

_MANGLED = re.compile(r"\d{4}[-/]\d\d?[-/]\d\d?.*|\d\.\d+e\+?\d+", re.IGNORECASE)
_A_NUMBER = re.compile(r"\D{0,6}\d+\D{0,2}")  # a row with one was meant for a trial
_AS_TEXT = Message(
    "typed-mangled", "a spreadsheet turned it into a date or a number, so format the column as text"
)
_EMPTY = Message("typed-empty-board", "the board is empty")
_NOT_SHARED = ("trial", "time", "other", "reason")  # these differ in every row, and change no board's reading
_NOT_A_PERSONS = ("inversions", "blank_row")  # in a report of ours


def passed_over(name: str) -> Message:
    return Message(
        "typed-solution", "the boards under {name} were passed over as a solution", name=quoted(name)
    )


@dataclass(frozen=True, slots=True)
class _Kind:
    """What rows have in common, when all their columns but the board's and the trial's are the same."""

    fields: dict[str, str]
    size: Size | Message | None  # the message says why a stated size is none
    detail: Detail
    goals: Goals


class _Cell(NamedTuple):
    result: Board | Doubt
    note: str
    labels: Labels
    shape_from: ShapeFrom


class Table:
    def __init__(self, header: Header, plan: Plan, ledger: Ledger) -> None:
        self.header, self.plan, self.ledger = header, plan, ledger
        self.is_a_report = "read_by" in header.roles
        self._goals: dict[tuple[object, ...], Goals] = {}

    def read(self, rows: Sequence[Cells], lines: Counts, columns: Counts) -> None:
        """`columns` order the records that share a line."""
        texts = [texts_in(slot, rows) for slot in self.plan.boards]
        for number, slot in enumerate(self.plan.boards or [Slot((), "")]):
            _Column(self, number, slot, rows, texts).read(lines, columns + number)
        for slot in self.plan.passed_over:
            self.ledger.notices[passed_over(slot.name)].append(int(lines[0]))
        if not self.is_a_report:
            self._flag_quoted(rows, lines, columns + len(texts), texts[0] if texts else [""] * len(rows))

    def _flag_quoted(self, rows: Sequence[Cells], lines: Counts, columns: Counts, boards: list[str]) -> None:
        """No other column may hide a board. One word that is a whole set of digits is an id or a count."""
        slots = (*self.plan.boards, *self.plan.goals, *self.plan.passed_over)
        used = {at for slot in slots for at in slot.columns} | {*self.header.roles.get("first_reading", ())}
        for at, name in enumerate(self.header.names):
            cells = [] if at in used or meaning(name) is Meaning.MOVES else cells_in(at, rows)
            quoting = {
                cell
                for cell in set(cells)
                if len(cell) > 9 and not cell.isalnum() and may_quote_a_board(normalise(cell))
            }
            for row in (row for row, cell in enumerate(cells if quoting else ()) if cell in quoting):
                own = self.board_in(boards[row], None)
                self.ledger.flag_quoted(
                    int(lines[row]), normalise(cells[row]), own and own.result, int(columns[row])
                )

    def board_in(self, text: str, size: Size | None, shape: Size | None = None) -> _Cell | None:
        """The careful reading of one cell."""
        if not (strips := find_strips(text)):
            return None
        strip, hints = as_one(strips), self.ledger.hints.with_shape(shape)
        result, labels = assemble(strip.lines, replace(hints, blank=0) if self.is_a_report else hints, size)
        vouched = size or hints.vouch_for(result.size)
        return _Cell(result, strip.note, labels, ShapeFrom.STATEMENT if vouched else ShapeFrom.of_line(strip))

    def kind(self, fields: dict[str, str], line: int) -> _Kind:
        try:
            size = stated_size(fields)
        except AuditError as error:
            return _Kind(fields, error.message, detail_of(fields), None)
        text, source, hints = fields.get("goal", ""), fields.get("goal_source"), self.ledger.hints
        if (key := (text, source, size)) not in self._goals:
            blank = None if self.is_a_report else hints.blank
            stated = (
                [] if is_no_goal(text) else stated_goals(text, hints.source(line), size or hints.size, blank)
            )
            goals = tuple(replace(goal, implied=self.plan.implied) for goal in stated)
            self._goals[key] = () if source == "assumed" else goals or None
        return _Kind(fields, size, detail_of(fields), self._goals[key])


class _Column:
    """One slot's boards, in some of a table's rows."""

    def __init__(
        self, table: Table, number: int, slot: Slot, rows: Sequence[Cells], texts: list[list[str]]
    ) -> None:
        self.table, self.ledger, self.number, self.slot, self.rows = table, table.ledger, number, slot, rows
        self.texts, self.all_texts = texts[number] if texts else [""] * len(rows), texts
        self.roles = table.plan.fields_of(number, table.header)
        in_name = re.search(SIZE, normalise(slot.name))
        self.shape = size_of(in_name[1], in_name[2]) if in_name else None

    def read(self, lines: Counts, columns: Counts) -> None:
        which, kinds = self._kinds(lines)
        folds = [(kind.size, self._shape(kind), kind.detail.set_aside) for kind in kinds]
        goals = [kind.goals for kind in kinds]
        left = np.ones(len(self.rows), dtype=np.bool_)
        for row, text in enumerate(self.texts):
            if not text:  # first, since a goal in a row of its own shapes the boards below it
                left[row] = False
                self._read_one(row, kinds[which[row]], int(lines[row]), int(columns[row]))
        for group in rows_by_kind(numbered_kinds(folds)[0][which]):
            size, shape, set_aside = folds[which[group[0]]]
            if set_aside or isinstance(size, Message):
                continue  # a stack holds only sound trials
            for lot in lots_of([self.texts[row] for row in group.tolist()]):
                if len(rows := group[lot.rows]) < 2:
                    continue
                cell = self.table.board_in(self.texts[rows[0]], size or self._least(rows[0]), shape)
                if (
                    cell
                    and isinstance(cell.result, Board)
                    and (boards := lot.read_like(0, cell.result)) is not None
                ):
                    details = [with_extras(kind.detail, cell.note, cell.labels) for kind in kinds]
                    places = lines[rows], columns[rows]
                    self.ledger.blocks.append(
                        Block(*places, cell.result.size, boards, which[rows], details, goals)
                    )
                    left[rows] = False
        for row in np.flatnonzero(left).tolist():
            self._read_one(row, kinds[which[row]], int(lines[row]), int(columns[row]))
        if meaning(self.slot.name) is Meaning.LIKE_A_GOAL:
            self.ledger.notices[SHUFFLED].append(int(lines[0]))

    def _kinds(self, lines: Counts) -> tuple[Counts, list[_Kind]]:
        skipped = (*_NOT_SHARED, *_NOT_A_PERSONS * self.table.is_a_report)
        slots = {role: Slot.of(at) for role, at in self.roles.items() if role not in skipped}
        if goal := self.table.plan.goal_of(self.number):
            slots["goal"] = goal
        cells = {role: texts_in(slot, self.rows) for role, slot in slots.items()}
        if any(shown := cells.get("as_shown", ())):
            cells["as_shown"] = [
                one and labels_in_order(text, one) for text, one in zip(self.texts, shown, strict=True)
            ]
        values = list(zip(*cells.values(), strict=True)) or [()] * len(self.rows)
        which, _ = numbered_kinds(values)
        firsts = np.unique(which, return_index=True)[1].tolist()
        stripped = (dict(zip(cells, map(str.strip, values[row]), strict=True)) for row in firsts)
        return which, [
            self.table.kind(fields, int(lines[row])) for fields, row in zip(stripped, firsts, strict=True)
        ]

    def _shape(self, kind: _Kind) -> Size | None:
        return next((goal.size for goal in kind.goals or () if goal.size), self.shape)

    def _least(self, row: int) -> Size | None:
        """Four tiles under nine columns are what is left of a 3x3 board, and no 2x2 one."""
        cells = len(self.slot.columns)
        is_short = cells > 4 and is_square(cells) and len(self.texts[row].split()) <= 4
        return Size(isqrt(cells), isqrt(cells)) if is_short else None

    def _read_one(self, row: int, kind: _Kind, line: int, column: int) -> None:
        text, ledger = self.texts[row], self.ledger
        first = next((cell for cell in self.rows[row] if cell.strip(" -:")), None)
        if first is None or (TOTAL.match(first) and not resembles_a_board(text)):
            return
        reason = self._cell(row, "reason") if kind.fields.get("verdict") in ("misread", "unreadable") else ""
        if isinstance(kind.size, Message):
            ledger.flag(line, kind.size, column)
        elif cell := self.table.board_in(text, kind.size or self._least(row), self._shape(kind)):
            result, detail = (
                cell.result,
                with_extras(detail_of(kind.fields, "?" in text), cell.note, cell.labels),
            )
            if reason and isinstance(result, Doubt) and "?" in text:
                result = replace(result, reason=verbatim(reason))
            reading = Reading(ledger.hints.source(line), result, detail, kind.goals)
            ledger.entries.append(Entry(line, reading, cell.shape_from, column))
            ledger.flag_quoted(line, cell.note, result, column)
        elif row == 0 < len(self.rows) - 1 and text.strip() and not re.search(r"\d", "".join(self.rows[0])):
            ledger.notices[TITLES].append(line)  # the header's second line
        elif text.strip():
            hint = _AS_TEXT if _MANGLED.fullmatch(text.strip()) else None
            ledger.flag(line, joined(": ", not_a_board(text), hint), column, kind.detail)
        elif reason:
            ledger.flag(line, verbatim(reason), column, detail_of(kind.fields, marked_doubtful=True))
        else:
            self._read_empty(row, kind, line, column)

    def _read_empty(self, row: int, kind: _Kind, line: int, column: int) -> None:
        ledger, numbered = self.ledger, bool(self.slot.rows and self._cell(row, "trial"))
        has_its_own_number = numbered and len(self.table.header.roles["trial"]) > 1
        if any(texts[row].strip() for texts in self.all_texts) and not has_its_own_number:
            return  # one column of boards is shorter than another
        if kind.goals and not numbered:
            authority = Authority.PAGE if kind.fields.get("goal_source") == "given" else Authority.INPUT
            origin = ledger.hints.source(line)
            goals = [
                replace(one, origin=origin, authority=authority, detail=kind.detail) for one in kind.goals
            ]
            ledger.state(line, goals if self.number == 0 else (), column)
        elif self.slot.rows and any(_A_NUMBER.fullmatch(cell.strip()) for cell in self.rows[row]):
            ledger.flag(line, _EMPTY, column, kind.detail)
        elif self.slot.rows:
            ledger.notices[TITLES].append(line)

    def _cell(self, row: int, role: str) -> str:
        at = self.roles.get(role, len(self.rows[row]))
        return self.rows[row][at].strip() if at < len(self.rows[row]) else ""
