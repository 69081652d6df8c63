"""Records under a header, from CSV, a sheet or JSON, as lines for the scanner. It is given every cell."""

import re
from collections.abc import Sequence
from functools import lru_cache

from audit.typed.labels import TOTAL, Meaning, label_of, meaning, yes_or_no
from audit.typed.scanner.lines import Cell, Column, Line, boards_in
from audit.typed.scanner.sets import square_sets
from audit.typed.sizes import sides_in
from audit.typed.spelling import (
    MARK,
    distinct_tiles,
    has_blank,
    is_square,
    is_whole,
    joined,
    normalise,
    tile_token,
)
from audit.typed.tables.columns import BOARD, GOAL, Header, Slot

Cells = list[str]

SAMPLE = 50  # records, which show what each column holds
_MOST_TAGS = 6  # the different words in a column that sorts the records into kinds
_CLAIMS = ("inversions", "blank_row", "verdict", "confirmed")  # each is about one board
_MAY_QUOTE_A_BOARD = re.compile(r"(?:\d\D*+){5}|(?:\b\w\b\W*+){8}")


class Table:
    """A name is enough for a column of boards. A column of any other name must show them."""

    def __init__(self, header: Header, sample: Sequence[Cells]) -> None:
        self.header, self._sample, self._is_a_report = header, sample, "read_by" in header.roles
        self._role_at = {at: role for role, columns in header.roles.items() for at in columns}
        names = [*header.names, *[""] * (max(map(len, sample), default=0) - len(header.names))]
        # One line of a grid may be a whole smaller board, so numbered columns are first tried together.
        found = [slot for slot in header.families if self._holds_boards(slot)]
        together = {at for slot in found for at in slot.columns}
        single = [Slot.of(at, name) for at, name in enumerate(names) if at not in together]
        # Where no name says `board`, even `source` or `result` may be the one.
        roles = (None, BOARD, "trial", *("other", "verdict") * (BOARD not in header.roles))
        found += [slot for slot in single if self._role(slot) in roles and self._holds_boards(slot)]
        self.shows_boards = bool(found) or any(
            self._holds_boards(slot) for slot in single if self._role(slot) == GOAL
        )
        self.goals = [slot for slot in single if self._role(slot) == GOAL]
        self.goals += [slot for slot in found if meaning(slot.name) is Meaning.GOAL]
        found = [slot for slot in found if slot not in self.goals]
        found += [
            slot
            for slot in single
            if self._role(slot) == BOARD
            and slot not in found
            and self._is_meant_for_boards(slot, bool(found))
        ]
        found = found or [slot for slot in header.families if len(slot.columns) >= 9][:1]
        self.boards = sorted(found, key=lambda slot: slot.columns)
        self._used = {at for slot in (*self.boards, *self.goals) for at in slot.columns}
        self._tags = [*header.roles.get("label", ())]
        self._tags += [slot.columns[0] for slot in single if self._sorts_records(slot)]
        self._ids = {
            slot.columns[0]
            for slot in single
            if all(text.strip().isalnum() for text in self._texts(slot)) and len(self._texts(slot)) > 1
        }

    def line(self, number: int, row: Cells) -> Line:
        if not (first := next((cell for cell in row if cell.strip(" -:")), "")):
            return Line(number, [])
        is_a_total = TOTAL.match(first[:99])
        words = [self._tag(at, row[at]) for at in self._tags if at < len(row)]
        cells = []
        for at, slot in enumerate(self.boards):
            label = "".join(words) if self._is_a_report else _label(slot.name, *words)
            column = Column(
                slot.name or BOARD, label, not is_a_total, self._fields(row, at), len(slot.columns)
            )
            cells.append(Cell.of(text_in(slot, row), column))
        rest = [":"] * len(row)  # the cells that are left, each in its place
        for at, text in enumerate(row):
            name, role = self.header.names[at] if at < len(self.header.names) else "", self._role_at.get(at)
            if at in self._used or role == "first_reading" or (self._is_a_report and name != "passed_over"):
                continue
            if (
                len(text) > 6
                and _MAY_QUOTE_A_BOARD.search(text[:1000])
                and not (at in self._ids and text.isalnum())
                and not tile_token(text)
            ):
                cells.append(Cell.of(text, Column(name or "remark", label_of(name) or "remark")))
            elif self.boards and role is None and sides_in(f"{name}=2"):
                rest[at] = f"{name}={text[:9]}:"
            elif role in (None, BOARD):
                rest[at] = text.replace("\t", " ").replace("\n", "/")
        fields = self._fields(row, 0)
        cells.append(left := Cell.of("\t".join(rest), Column(fields=fields)))
        if self.boards or is_a_total:  # beside them, other numbers are statistics unless they hold a set
            left.runs = [run for run in left.runs if any(square_sets(run))]
        return Line(
            number, cells, fields, is_a_record=True, is_first=len(self._sample) > 1 and row == self._sample[0]
        )

    def _fields(self, row: Cells, board: int) -> dict[str, str]:
        """The cells that speak of one board, by their roles. Tables side by side have some each."""
        fields = {}
        for role, columns in self.header.roles.items():
            is_its_own = len(columns) == len(self.boards)
            if role not in (BOARD, GOAL) and (is_its_own or len(self.boards) < 2 or role not in _CLAIMS):
                at = columns[board if is_its_own else 0]
                fields[role] = row[at].strip() if at < len(row) and at not in self._used else ""
        if self.goals:
            fields[GOAL] = text_in(
                self.goals[board if len(self.goals) == len(self.boards) else 0], row
            ).strip()
        return fields

    def _tag(self, at: int, text: str) -> str:
        if self._is_a_report or yes_or_no(text) is None:
            return text
        return "" if self._role_at.get(at) == "verdict" else f"{self.header.names[at]} {text}"

    def _role(self, slot: Slot) -> str | None:
        return self._role_at.get(slot.columns[0])

    def _texts(self, slot: Slot) -> list[str]:
        return [text for row in self._sample if (text := text_in(slot, row)).strip(" -:\t")]

    def _holds_boards(self, slot: Slot) -> bool:
        """A statistic or a remark may look like a board once. A column of boards mostly does."""
        texts, is_named = self._texts(slot)[:12], self._role(slot) == BOARD
        boards = sum(resembles_a_board(text, 4 if is_named or len(slot.columns) > 1 else 6) for text in texts)
        return boards > (0 if is_named else len(texts) / 3)

    def _is_meant_for_boards(self, slot: Slot, has_others: bool) -> bool:
        """Under `board` or `puzzle` there may be serial numbers, or the first column of drawn grids."""
        if has_others:
            return not any(map(str.isdecimal, self._texts(slot)))
        at = slot.columns[0]
        return not any(
            all(tile_token(cell.strip()) and len(cell) < 6 for cell in row[at : at + 2])
            for row in self._sample
            if len(row) > at + 1 and at + 1 not in self._role_at
        )

    def _sorts_records(self, slot: Slot) -> bool:
        if (
            self._is_a_report
            or slot.columns[0] in self._used
            or self._role(slot) not in (None, "verdict")
            or not slot.name
        ):
            return False
        texts = {*self._texts(slot)}
        kinds = {label_of(text) for text in texts if not _MAY_QUOTE_A_BOARD.search(text[:1000])}
        return len(kinds) <= _MOST_TAGS and (any(kinds) or not texts)


@lru_cache(maxsize=1024)
def _label(*words: str) -> str:
    return label_of(*words)


def text_in(slot: Slot, row: Cells) -> str:
    """A row's board, as text. A row that stops short has lost cells, and does not end in a blank."""
    grid = [[row[at] for at in columns if at < len(row)] for columns in slot.rows]
    if len(grid) > 1:
        return "/".join(" ".join(cell.strip() or MARK for cell in cells) for cells in grid if any(cells))
    return "\t".join([cell or MARK for cell in grid[0]] if grid[0].count("") == 1 < len(grid[0]) else grid[0])


def resembles_a_board(text: str, fewest_cells: int = 6) -> bool:
    """Whether a text holds a complete set, or a square's worth of tiles with a slip or two."""
    grids = boards_in(text[:300_000]) if len(text) > 6 else []
    tiles = joined(grids[0]) if grids else []
    if len(tiles) < 8 or normalise(text).isalnum():
        return len(tiles) >= fewest_cells and is_whole(tiles) and (has_blank(tiles) or is_square(len(tiles)))
    fills_a_square = is_square(len(tiles)) or is_square(len(tiles) + 1)
    return is_whole(tiles) or (fills_a_square and distinct_tiles(tiles) >= len(tiles) - 1)
