"""Turn records under a header, from CSV, a sheet or JSON, into lines for the scanner. No cell is lost."""

import re
from collections.abc import Sequence

from audit.typed.labels import TOTAL, label_of, yes_or_no
from audit.typed.scanner.lines import Column, Line, TextCell
from audit.typed.scanner.sets import square_sets
from audit.typed.sizes import sides_in
from audit.typed.spelling import tile_token
from audit.typed.tables.columns import BOARD, GOAL, Header
from audit.typed.tables.slots import Cells, Slots, text_in

_CLAIMS = ("inversions", "blank_row", "verdict", "confirmed")  # each is about one board
_MANY_TILES = re.compile(r"(?:\d\D*+){5}|(?:\b\w\b\W*+){8}")


class Table:
    def __init__(self, header: Header, sample: Sequence[Cells]) -> None:
        self.header, self.slots = header, Slots(header, sample)
        self._first, self._is_a_report = sample[0] if len(sample) > 1 else None, "read_by" in header.roles

    def line(self, number: int, row: Cells) -> Line:
        """Make a line with a cell for each board, for each text that may quote one, and for the rest."""
        if not (first := next((cell for cell in row if cell.strip(" -:")), "")):
            return Line(number, [])
        slots, is_a_total, cells = self.slots, TOTAL.match(first[:99]), []
        tags = [self._tag(at, row[at]) for at in slots.tags if at < len(row)]
        for at, slot in enumerate(slots.boards):
            label = "".join(tags) if self._is_a_report else label_of(slot.name, *tags)
            column = Column(
                slot.name or BOARD, label, not is_a_total, self._fields(row, at), len(slot.columns)
            )
            cells.append(TextCell.of(text_in(slot, row), column))
        rest = [":"] * len(row)
        for at, text in enumerate(row):
            name, role = "".join(self.header.names[at : at + 1]), self.header.role_at(at)
            if at in slots.used or role == "first_reading" or (self._is_a_report and name != "passed_over"):
                continue
            is_one_number = tile_token(text) or (at in slots.ids and text.isalnum())
            if len(text) > 6 and not is_one_number and _MANY_TILES.search(text[:1000]):
                cells.append(TextCell.of(text, Column(name or "remark", label_of(name) or "remark")))
            elif role in (None, BOARD):
                states_a_side = slots.boards and sides_in(f"{name}=2")
                rest[at] = f"{name}={text[:9]}:" if states_a_side else re.sub("[\t\n]", " ", text)
        cells.append(left := TextCell.of("\t".join(rest), Column(fields=self._fields(row, 0))))
        if slots.boards or is_a_total:  # the other numbers are statistics, unless they hold a set
            left.runs = [run for run in left.runs if any(square_sets(run.tiles))]
        return Line(number, cells, is_a_record=True, is_first=row == self._first)

    def _fields(self, row: Cells, board: int) -> dict[str, str]:
        """The cells that describe one board, by role. Tables that stand side by side each have their own."""
        fields, boards, goals = {}, len(self.slots.boards), self.slots.goals
        for role, columns in self.header.roles.items():
            if role != BOARD and (len(columns) == boards or boards < 2 or role not in _CLAIMS):
                at = columns[board if len(columns) == boards else 0]
                fields[role] = row[at].strip() if at < len(row) and at not in self.slots.used else ""
        if goals:
            fields[GOAL] = text_in(goals[board if len(goals) == boards else 0], row).strip()
        return fields

    def _tag(self, at: int, text: str) -> str:
        if self._is_a_report or yes_or_no(text) is None:
            return text
        return "" if self.header.role_at(at) == "verdict" else f"{self.header.names[at]} {text}"
