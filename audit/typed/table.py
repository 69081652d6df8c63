"""Rows that stand under a header: each is a board, with what its other columns say about it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from audit.errors import AuditError
from audit.phrases import quoted
from audit.puzzle.board import Size
from audit.readings.values import Authority, Detail, StatedGoal
from audit.typed.columns import BOARD, GOAL, Columns, find_columns
from audit.typed.fields import detail_of, stated_size, yes_or_no
from audit.typed.free import TOTAL, free_items
from audit.typed.goal_text import stated_goals
from audit.typed.items import Item, Tiles, Words
from audit.typed.regions import one_under_another
from audit.typed.rows import End, Entry, Fault, Row
from audit.typed.strips import as_one, find_strips
from audit.typed.tokens import is_whole, normalise, tile_token

_MANGLED = re.compile(r"\d{4}[-/]\d\d?[-/]\d\d?.*|\d\.\d+e\+?\d+", re.IGNORECASE)


def items_of(entries: Iterable[Entry]) -> Iterator[Item]:
    for table, group in groupby(_under_headers(entries), key=lambda pair: pair[0]):
        run = (entry for _, entry in group)
        for entry in run if table else one_under_another(run):
            if not isinstance(entry, Row):
                yield entry
            else:
                yield from table.items(entry) if table and len(entry.cells) > 1 else free_items(entry)


def _under_headers(entries: Iterable[Entry]) -> Iterator[tuple["_Table | None", Entry]]:
    table = None
    for entry in entries:
        if isinstance(entry, Row) and (columns := find_columns(entry.cells)):
            table, entry = _Table(columns), End()
        elif isinstance(entry, End):
            table = None
        yield table, entry


class _Table:
    def __init__(self, columns: Columns) -> None:
        self.columns = columns
        self.trial = ""
        self.started = False
        self.goals_met: dict[tuple[str, Size | None], tuple[StatedGoal, ...]] = {}

    def items(self, row: Row) -> Iterator[Item]:
        cells = [cell.strip() for cell in row.cells] + [""] * (self.columns.width - len(row.cells))
        if not any(cell.strip("-:") for cell in cells):
            yield Words(row.place, "", quiet=True)
            return
        text, in_one_cell = self._board_text(cells, len(row.cells))
        fields = {role: cells[at] for role, at in self.columns.roles.items()}
        tiles = self._tiles(row.place, text, in_one_cell)
        if TOTAL.match(next(filter(None, cells))) and not (tiles and is_whole(tiles.strip.tokens)):
            return
        try:
            size = stated_size(fields)
        except AuditError as error:
            yield Fault(row.place, str(error))
            return
        goals = self._goals(row.place, fields, size)
        if not tiles:
            for goal in stated_goals(fields[GOAL], row.place, size) if goals else ():
                given = Authority.PAGE if fields.get("goal_source") == "given" else goal.authority
                aside = bool(yes_or_no(fields.get("set_aside", "")))
                yield replace(goal, authority=given, detail=Detail(set_aside=aside))
        if tiles:
            tiles.goals = goals
            trial = fields.get("trial", "")
            tiles.opens = tiles.opens or trial not in ("", self.trial)
            self.trial, self.started = trial or self.trial, True
            tiles.size, tiles.detail = size, detail_of(fields, tiles.strip)
            tiles.literal = "read_by" in fields
            tiles.earlier_doubt = fields.get("reason", "") if fields.get("verdict") == "misread" else ""
            yield tiles
        elif text or not fields.get(GOAL) or fields.get("trial"):
            yield End()  # words in a table are judged by their column, not by the line above
            yield self._no_board(row, text, fields)

    def _board_text(self, cells: list[str], written: int) -> tuple[str, bool]:
        """The text of the board. Cells that a board spills over are taken out of `cells`."""
        columns = self.columns
        if columns.tiles:
            # A row that stops short has lost a cell, and does not end in a blank.
            rows = [[cells[at] for at in row if at < written] for row in columns.tiles]
            while rows and not any(rows[-1]):
                rows.pop()
            if len(rows) == 1:
                return "\t".join(rows[0]), False
            return "/".join(" ".join(cell or "_" for cell in row) for row in rows if any(row)), True
        if BOARD not in columns.roles:
            return "\t".join(cells[at] for at in columns.unnamed).strip(" "), False
        first = last = columns.roles[BOARD]
        while last + 1 in columns.untitled:
            last += 1
        spill = max(len(cells) - columns.width, 0)
        span = cells[first : last + spill + 1]
        if not any(tile_token(cell.strip("[](){}")) for cell in span[1:]) or _holds_a_board(span[0]):
            return span[0], True
        del cells[last + 1 : last + spill + 1]
        return "\t".join(span), False

    def _tiles(self, place: str, text: str, in_one_cell: bool) -> Tiles | None:
        if not in_one_cell:
            found = [
                item for item in free_items(Row(place, text.split("\t"), text)) if isinstance(item, Tiles)
            ]
            strips = [item.strip for item in found]
        else:
            strips = find_strips(text)
        if not strips:
            return None
        strip = as_one(strips)
        by_itself = in_one_cell or len(strip.lines) > 1
        return Tiles(place, strip, opens=by_itself, closes=by_itself)

    def _goals(self, place: str, fields: dict[str, str], size: Size | None) -> tuple[StatedGoal, ...] | None:
        if fields.get("goal_source") == "assumed":
            return ()
        if not (text := fields.get(GOAL)):
            return None
        if (text, size) not in self.goals_met:
            self.goals_met[text, size] = tuple(stated_goals(text, place, size))
        return self.goals_met[text, size]

    def _no_board(self, row: Row, text: str, fields: dict[str, str]) -> Item:
        if fields.get("verdict") in ("unreadable", "misread") and fields.get("reason") and not text:
            return Fault(row.place, fields["reason"])
        is_a_trial = any(re.fullmatch(r"\D{0,6}\d+\D{0,2}", cell.strip()) for cell in row.cells)
        if not is_a_trial and not (text.strip() and self.started):
            return Words(row.place, normalise(row.text).strip(" \t,;|\"'"))
        if not text.strip():
            return Fault(row.place, "the board is empty")
        hint = ": a spreadsheet turned it into a date or a number, so format the column as text"
        return Fault(
            row.place, f"{quoted(text.strip())} is not a board{hint if _MANGLED.fullmatch(text) else ''}"
        )


def _holds_a_board(cell: str) -> bool:
    """More than a row of one: an unquoted board's first cell holds less."""
    return any(len(strip.tokens) > 5 or is_whole(strip.tokens) for strip in find_strips(cell))
