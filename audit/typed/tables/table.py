"""Records under a header, from CSV, a sheet or JSON: their boards in bulk, with what other columns say."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from math import isqrt
from typing import NamedTuple

import numpy as np

from audit.messages import AuditError, Message, joined, verbatim
from audit.puzzle.arrays import Counts, groups, numbered_kinds
from audit.puzzle.board import BLANK, Board, Size
from audit.readings.chain import Places
from audit.readings.claims import Authority
from audit.readings.found import Reading, RowGoals, Stack
from audit.readings.values import SHAPE_GUESSES, Detail, Doubt, Guess
from audit.typed.bulk import lots_of
from audit.typed.ledger import SHUFFLED, TITLES, Block, Entry, Ledger, ShapeFrom
from audit.typed.tables.columns import LOG_ROLES, Header, Slot
from audit.typed.tables.fields import detail_of, labels_in_order, recorded_guesses, stated_size
from audit.typed.tables.slots import Cells, Plan, cells_in, resembles_a_board, texts_in
from audit.typed.tiles.assemble import assemble, not_a_board, with_extras
from audit.typed.tiles.goals import is_no_goal, stated_goals
from audit.typed.tiles.labels import SIZE, TOTAL, Meaning, label_of, meaning, size_of, yes_or_no
from audit.typed.tiles.strips import as_one, find_strips, may_quote_a_board
from audit.typed.tiles.tokens import is_square, normalise

_MANGLED = re.compile(r"\d{4}[-/]\d\d?[-/]\d\d?.*|\d\.\d+e\+?\d+", re.IGNORECASE)
_A_NUMBER = re.compile(r"\D{0,6}\d+\D{0,2}")  # a row with one was meant for a trial
_AS_TEXT = Message(
    "typed-mangled", "a spreadsheet turned it into a date or a number, so format the column as text"
)
_EMPTY = Message("typed-empty-board", "the board is empty")
_NOT_SHARED = ("trial", "time", "other", "reason", "label")  # these change no board's reading


class _Form(NamedTuple):
    """What a row says of how to read its board."""

    size: Size | None = None  # that it must have
    shape: Size | None = None  # that it has, if it is on one line
    either_way: bool = False  # that size or shape may give the width first
    guesses: frozenset[Guess] = frozenset()  # on which a report's own reading of it rested


@dataclass(frozen=True, slots=True)
class _Kind:
    """What rows have in common, when all their columns but the board's and the trial's are the same."""

    fields: dict[str, str]
    form: _Form | Message  # the message says why a stated size is none
    detail: Detail
    goals: RowGoals


class _Cell(NamedTuple):
    result: Board | Doubt
    detail: Detail
    note: str
    shape_from: ShapeFrom


class Table:
    def __init__(self, header: Header, plan: Plan, ledger: Ledger) -> None:
        self.header, self.plan, self.ledger = header, plan, ledger
        self.is_a_report = "read_by" in header.roles
        self._kinds: dict[tuple[object, ...], _Kind] = {}
        self._goals: dict[tuple[object, ...], RowGoals] = {}
        ledger.is_a_log |= header.roles.keys() >= LOG_ROLES
        ledger.is_printed |= self.is_a_report and "guesses" in header.roles  # they tell what was typed

    def read(self, rows: Sequence[Cells], lines: Counts, columns: Counts) -> None:
        """`columns` order the records that share a line."""
        texts = [texts_in(slot, rows) for slot in self.plan.boards]
        for number, slot in enumerate(self.plan.boards or [Slot((), "")]):
            _Column(self, number, slot, rows, texts).read(lines, columns + number)
        self._pass_over(rows, lines, columns + len(texts), texts[0] if texts else [""] * len(rows))

    def _pass_over(self, rows: Sequence[Cells], lines: Counts, columns: Counts, boards: list[str]) -> None:
        """No other column may hide a board."""
        for slot in self.plan.passed_over:
            for row, text in enumerate(texts_in(slot, rows)):
                if (cell := self.board_in(text)) and isinstance(cell.result, Board):
                    detail = replace(cell.detail, label=label_of(slot.name), passed_over=True)
                    reading = Reading(self.ledger.hints.source(lines[row]), cell.result, detail)
                    self.ledger.entries.append(Entry(int(lines[row]), reading, column=int(columns[row])))
        slots = (*self.plan.boards, *self.plan.goals, *self.plan.passed_over)
        used = {at for slot in slots for at in slot.columns} | {*self.header.roles.get("first_reading", ())}
        for at, name in enumerate(self.header.names):
            if at in used or meaning(name) is Meaning.MOVES or (self.is_a_report and name != "passed_over"):
                continue
            cells = cells_in(at, rows)
            # One word that is a whole set of digits is an id or a count.
            quoting = {
                c for c in set(cells) if len(c) > 6 and not c.isalnum() and may_quote_a_board(normalise(c))
            }
            for row in (row for row, cell in enumerate(cells if quoting else ()) if cell in quoting):
                own, label = self.board_in(boards[row]), label_of(name) or "remark"
                self.ledger.pass_over(
                    int(lines[row]), normalise(cells[row]), label, own and own.result, int(columns[row])
                )

    def board_in(self, text: str, form: _Form = _Form()) -> _Cell | None:  # noqa: B008
        """The careful reading of one cell."""
        size, hints = form.size, self.ledger.hints.with_shape(form.size or form.shape, form.either_way)
        if self.is_a_report and Guess.NUMBERING not in form.guesses:
            hints = replace(hints, blank=BLANK)
        if form.guesses & SHAPE_GUESSES:  # unfolded again, so that the same question has the same answers
            text, size = text.replace("/", " "), None
            hints = self.ledger.hints.with_shape(
                form.size if Guess.ROWS_FIRST in form.guesses else None, True
            )
        if not (strips := find_strips(text)):
            return None
        strip = as_one(strips)
        result, detail = assemble(strip.lines, hints, size)
        vouched = form.size or hints.vouch_for(result.size)
        return _Cell(result, detail, strip.note, ShapeFrom.STATEMENT if vouched else ShapeFrom.of_line(strip))

    def kind(self, fields: dict[str, str], line: int, shape: Size | None) -> _Kind:
        """`shape` is the one in the name of the board's column."""
        if (key := (shape, *fields.items())) not in self._kinds:
            self._kinds[key] = self._new_kind(fields, line, shape)
        return self._kinds[key]

    def _new_kind(self, fields: dict[str, str], line: int, shape: Size | None) -> _Kind:
        try:
            size, either_way = stated_size(fields)
        except AuditError as error:
            return _Kind(fields, error.message, detail_of(fields), None)
        guesses = recorded_guesses(fields) if self.is_a_report else frozenset[Guess]()
        key = fields.get("goal", ""), fields.get("goal_source"), size, guesses
        if key not in self._goals:
            self._goals[key] = self._goals_in(*key, line)
        of_goal = next((claim.shape for claim in self._goals[key] or () if claim.shape), None)
        form = _Form(size, of_goal or shape, either_way or not (size or of_goal), guesses)
        return _Kind(fields, form, detail_of(fields), self._goals[key])

    def _goals_in(
        self, text: str, source: str | None, size: Size | None, guesses: frozenset[Guess], line: int
    ) -> RowGoals:
        hints, of_picture = self.ledger.hints, guesses & {Guess.PICTURE, Guess.BLANK}
        if source == "assumed" and not of_picture:
            return ()
        if is_no_goal(text):
            return None
        shape = next(iter(hints.folds.values()), hints.size or size)
        claims = stated_goals(text, hints.source(line), shape, hints.blank)
        recorded = Detail("picture" if source == "assumed" else "typed", guesses=guesses)
        if self.is_a_report:  # its goal may have been a name, which no numbering changes
            recorded = replace(recorded, input="")
            if Guess.NUMBERING not in guesses or any(claim.is_shuffled for claim in claims):
                claims = stated_goals(text, hints.source(line), shape)
        return tuple(
            replace(claim, implied=self.plan.implied, detail=with_extras(recorded, claim.detail))
            for claim in claims
        )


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
        goals = [kind.goals for kind in kinds]
        left = np.ones(len(self.rows), dtype=np.bool_)
        for row, text in enumerate(self.texts):
            if not text:  # first, since a goal in a row of its own shapes the boards below it
                left[row] = False
                self._read_one(row, kinds[which[row]], int(lines[row]), int(columns[row]))
        form_of, forms = numbered_kinds([kind.form for kind in kinds])
        for at, group in groups(form_of[which]):
            form = forms[at]
            for lot in lots_of([self.texts[row] for row in group.tolist()]):
                if len(rows := group[lot.rows]) < 2 or isinstance(form, Message):
                    continue
                cell = self._board(rows[0], form)
                if (
                    cell
                    and isinstance(cell.result, Board)
                    and (boards := lot.read_like(0, cell.result)) is not None
                ):
                    details = [with_extras(kind.detail, cell.detail, cell.note) for kind in kinds]
                    sources = Places(self.ledger.hints.prefix, lines[rows])
                    stack = Stack(sources, cell.result.size, boards, which[rows], details, goals)
                    self.ledger.blocks.append(Block(stack, columns[rows]))
                    left[rows] = False
        for row in np.flatnonzero(left).tolist():
            self._read_one(row, kinds[which[row]], int(lines[row]), int(columns[row]))
        if meaning(self.slot.name) is Meaning.LIKE_A_GOAL:
            self.ledger.notices[SHUFFLED].append(int(lines[0]))

    def _kinds(self, lines: Counts) -> tuple[Counts, list[_Kind]]:
        slots = {role: Slot.of(at) for role, at in self.roles.items() if role not in _NOT_SHARED}
        if goal := self.table.plan.goal_of(self.number):
            slots["goal"] = goal
        cells = {role: texts_in(slot, self.rows) for role, slot in slots.items()}
        if any(shown := cells.get("as_shown", ())):
            cells["as_shown"] = [
                one and labels_in_order(text, one) for text, one in zip(self.texts, shown, strict=True)
            ]
        cells["label"] = self._labels()
        values = list(zip(*cells.values(), strict=True))
        which, _ = numbered_kinds(values)
        firsts = np.unique(which, return_index=True)[1].tolist()
        stripped = (dict(zip(cells, map(str.strip, values[row]), strict=True)) for row in firsts)
        return which, [
            self.table.kind(fields, int(lines[row]), self.shape)
            for fields, row in zip(stripped, firsts, strict=True)
        ]

    def _labels(self) -> list[str]:
        """For each row, the name of the board's column, and the words in the columns that sort the rows."""
        header, tags = self.table.header, self.table.plan.tags
        if self.table.is_a_report:
            return (
                cells_in(self.roles["label"], self.rows) if "label" in self.roles else [""] * len(self.rows)
            )

        def words(at: int, cell: str) -> str:
            if yes_or_no(cell) is None:
                return cell
            return "" if at in header.roles.get("verdict", ()) else f"{header.names[at]} {cell}"

        columns = [cells_in(at, self.rows) for at in tags]
        label = cache(lambda cells: label_of(self.slot.name, *map(words, tags, cells)))
        return [*map(label, zip(*columns, strict=True))] if tags else [label(())] * len(self.rows)

    def _board(self, row: int, form: _Form) -> _Cell | None:
        # Four tiles under nine columns are what is left of a 3x3 board, and no 2x2 one.
        cells = len(self.slot.columns)
        if not form.size and cells > 4 and is_square(cells) and len(self.texts[row].split()) <= 4:
            form = form._replace(size=Size(isqrt(cells), isqrt(cells)))
        return self.table.board_in(self.texts[row], form)

    def _read_one(self, row: int, kind: _Kind, line: int, column: int) -> None:
        text, ledger = self.texts[row], self.ledger
        first = next((cell for cell in self.rows[row] if cell.strip(" -:")), None)
        if first is None or (TOTAL.match(first) and not resembles_a_board(text)):
            return
        reason = self._cell(row, "reason") if kind.fields.get("verdict") in ("misread", "unreadable") else ""
        if isinstance(kind.form, Message):
            ledger.flag(line, kind.form, column)
        elif cell := self._board(row, kind.form):
            result, detail = (
                cell.result,
                with_extras(detail_of(kind.fields, "?" in text), cell.detail, cell.note),
            )
            if reason and isinstance(result, Doubt) and "?" in text:
                result = replace(result, reason=verbatim(reason))
            reading = Reading(ledger.hints.source(line), result, detail, kind.goals)
            ledger.entries.append(Entry(line, reading, cell.shape_from, column))
            ledger.pass_over(line, cell.note, "remark", result, column)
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
            source, logged = ledger.hints.source(line), "time" in self.roles
            goals = [
                replace(
                    one,
                    source=source,
                    authority=authority,
                    logged=logged,
                    detail=with_extras(kind.detail, one.detail),
                )
                for one in kind.goals
            ]
            ledger.state(line, goals if self.number == 0 else (), column)
        elif self.slot.rows and any(_A_NUMBER.fullmatch(cell.strip()) for cell in self.rows[row]):
            ledger.flag(line, _EMPTY, column, kind.detail)
        elif self.slot.rows:
            ledger.notices[TITLES].append(line)

    def _cell(self, row: int, role: str) -> str:
        at = self.roles.get(role, len(self.rows[row]))
        return self.rows[row][at].strip() if at < len(self.rows[row]) else ""
