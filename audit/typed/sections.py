"""Part a text into its tables and the lines between them, and read each in its own way."""

import csv
import re
from collections.abc import Iterable
from itertools import takewhile

import numpy as np

from audit.messages import Message
from audit.puzzle.board import MAX_SIDE, Board
from audit.readings.found import Reading
from audit.readings.values import Detail
from audit.typed.decoding import LINE_TOO_LONG, MAX_LINE_CHARACTERS, long_cells
from audit.typed.ledger import Ledger
from audit.typed.prose.items import SEPARATORS
from audit.typed.prose.reader import read_prose
from audit.typed.repeating import read_lines
from audit.typed.tables.columns import BOARD, GOAL, LIKE_DATA, SHAPE_ROLES, Header, find_header
from audit.typed.tables.fields import detail_of
from audit.typed.tables.slots import Cells, plan_for, resembles_a_board, texts_in
from audit.typed.tables.table import Table
from audit.typed.tiles.goals import as_name, stated_goals
from audit.typed.tiles.strips import quoted_boards
from audit.typed.tiles.tokens import MARK, is_square, is_whole, joined, tile_token

# A header has words and a separator, and no run of numbers, unless those count its columns.
_MAYBE_HEADER = re.compile(
    rf"\n(?=[^\n{SEPARATORS}]*+[{SEPARATORS}])"
    rf"(?=[^\n\d]*+(?:[0０][.0]*+\W++){{0,2}}[1１][.0]*+\W++[2２]\b|(?![^\n]*?(?:{LIKE_DATA}))[^\n]*?[^\W\d_])"
)
_NUMBERED_HEADER = Message(
    "typed-numbered-header", "numbers that count up were taken as the columns' names, and not as a board"
)


def read_sections(blocks: Iterable[tuple[int, str]], ledger: Ledger) -> bool:
    """Returns whether a header names a board's column, as that of a log with no entries yet does."""
    prose = _Prose(ledger)
    section, has_header = None, False
    for line, text in blocks:
        done = 0
        for start in (match.start() for match in _MAYBE_HEADER.finditer("\n" + text)):
            end = text.find("\n", start) + 1 or len(text)
            if not (found := _header_at(text, start, end, section, is_first=line == 1)):
                continue
            (section or prose).add(line, text[done:start])
            line += text.count("\n", done, start)
            if not (section and section.table and section.header == found[0]):
                section = _Section(prose, *found, (line, text[start:end]))
            has_header |= BOARD in found[0].roles or bool(found[0].families)
            done, line = end, line + 1
        (section or prose).add(line, text[done:])
    prose.read()
    return has_header


def header_in(line: str) -> tuple[Header, str] | None:
    """The header that a line is, and the separator that makes it one."""
    present = sorted((mark for mark in SEPARATORS if mark in line[:100_000]), key=line.count, reverse=True)
    headers = ((find_header(split_records([line[:100_000]], mark)[0][0]), mark) for mark in present)
    return next(((header, mark) for header, mark in headers if header), None)


@long_cells()
def split_records(lines: list[str], separator: str) -> tuple[list[Cells], list[int]]:
    """Each record's cells, and the index of the line that it starts on."""
    try:
        rows = list(csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=True))
        if len(rows) == len(lines):
            return rows, list(range(len(lines)))
    except csv.Error:
        pass
    rows, starts, index = [], [], 0
    while index < len(lines):
        ahead = (lines[later] + "\n" for later in range(index, min(index + MAX_SIDE + 1, len(lines))))
        reader = csv.reader(ahead, delimiter=separator, strict=True, skipinitialspace=True)
        try:
            cells, taken = next(reader), reader.line_num
        except csv.Error:  # a quote that never closes must not swallow the boards below it
            cells, taken = next(csv.reader([lines[index]], delimiter=separator, skipinitialspace=True)), 1
        rows.append(cells)
        starts.append(index)
        index += taken
    return rows, starts


def _header_at(
    text: str, start: int, end: int, section: "_Section | None", is_first: bool
) -> tuple[Header, str] | None:
    line, in_a_table = text[start:end].rstrip("\n"), bool(section and section.table)
    if re.search(r"[^\W\d]", line) and not re.search(LIKE_DATA, line):
        found = header_in(line)
        # Inside a table, a remark that mentions a board is still a row.
        return found if found and (not in_a_table or len(found[0].roles) > 1 or found[0].families) else None
    if section and line == section.title[1].rstrip("\n"):
        return section.header, section.separator
    above = text[text.rfind("\n", 0, max(start - 1, 0)) + 1 : start]
    if re.search(r"\d\W+\d", above) or not (start or is_first) or not (found := header_in(line)):
        return None
    below = text[end : end + 100_000].split("\n")
    return found if found[0].families and _counts_the_columns(*found, below) else None


def _counts_the_columns(header: Header, separator: str, below: list[str]) -> bool:
    """Whether `0,1,2,...` is a header. It may also be a solved board, or the first row of a grid."""
    columns = header.families[0].columns
    rows, _ = split_records(list(takewhile(str.strip, below[:MAX_SIDE])), separator)
    tiles = [[tile_token(row[at].strip() or MARK) or "?" for at in columns if at < len(row)] for row in rows]
    if len(columns) >= 9 and is_square(len(columns)) and re.search(r"[^\W\d]{2}|#", " ".join(header.names)):
        return True
    if len(columns) >= 6 and any(map(is_whole, tiles[:5])):
        # Over boards whose blank is the highest number, `1,...,9` is one of them.
        is_a_board = header.names[columns[0]] == "1" and header.names[columns[-1]] in tiles[0]
        return len(rows[0]) == len(header.names) and not is_a_board
    return len(rows) % len(columns) == 0 and is_whole(joined(tiles[: len(columns)]))


class _Prose:
    """Gathers the lines that are no records, so that each stretch of them is read as a whole."""

    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self.details: dict[int, Detail] = {}
        self._stretches: list[tuple[int, list[str]]] = []  # each with its first line's number
        self._next_line = 0

    def add(self, line: int, text: str) -> None:
        if line != self._next_line or not self._stretches:
            self._stretches.append((line, []))
        self._stretches[-1][1].append(text)
        self._next_line = line + text.count("\n")

    def read(self) -> None:
        for line, parts in self._stretches:
            if self.details:
                read_prose(enumerate("".join(parts).split("\n"), line), self.ledger, self.details)
            else:
                read_lines("".join(parts), line, self.ledger)
        self._stretches = []


class _Section:
    """The lines from one header to the next."""

    def __init__(self, prose: _Prose, header: Header, separator: str, title: tuple[int, str]) -> None:
        self.prose, self.header, self.separator, self.title = prose, header, separator, title
        self.table: Table | None = None
        self._decided = False

    def add(self, line: int, text: str) -> None:
        texts, width = text.removesuffix("\n").split("\n") if text else [], len(self.header.names)
        for at in [at for at, one in enumerate(texts) if len(one) > MAX_LINE_CHARACTERS]:
            self.prose.ledger.flag(line + at, LINE_TOO_LONG)
            texts[at] = ""
        rows, starts = split_records(texts, self.separator)
        # Past an empty line, lines that are wider than the table's rows are no longer part of it.
        end = rows.index([], 1) if [] in rows[1:] and 1 < len(rows[0]) <= width else len(rows)
        for at in [at for at, row in enumerate(rows) if len(row) > width]:
            rows[at] = self._rejoined(rows[at]) if at < end else [""]
        if not self._decided:
            self._decide([row for row in rows if len(row) > 1])
        is_record = np.array([len(row) > 1 for row in rows], dtype=np.bool_) & bool(self.table)
        for at in np.flatnonzero(~is_record).tolist():
            self._add_prose(line + starts[at], rows[at], texts[starts[at]])
        if self.table and is_record.any():
            lines = np.array(starts, dtype=np.int64)[is_record] + line
            self.table.read([row for row in rows if len(row) > 1], lines, lines * 0)

    def _decide(self, rows: list[Cells]) -> None:
        """It is a table of records, unless it has no boards, or draws them over several rows."""
        header, ledger, self._decided = self.header, self.prose.ledger, True
        plan = plan_for(header, rows)
        if any(header.names[family.columns[0]].isdecimal() for family in header.families):
            ledger.notices[_NUMBERED_HEADER].append(self.title[0])
        table = Table(header, plan, ledger)
        cells = (table.board_in(text) for slot in plan.boards for text in texts_in(slot, rows[:40]))
        says_how_to_read = header.roles.keys() & {"read_by", *SHAPE_ROLES} and plan.boards
        if not says_how_to_read and not any(
            cell and isinstance(cell.result, Board) and cell.result.size.cells > 4 for cell in cells
        ):
            drawn = (self._drawn(row, kept_roles=(BOARD,)) for row in rows[:40])
            read_prose(enumerate(drawn), sample := Ledger(ledger.hints))
            results = [entry.found.result for entry in sample.entries if isinstance(entry.found, Reading)]
            has_records = rows and (plan.boards or (plan.goals and not results))
            if not has_records or any(isinstance(result, Board) for result in results):
                is_a_title = not header.families and "trial" not in header.roles
                self.prose.add(self.title[0], self.title[1] if is_a_title else "\n")
                return
        self.prose.read()  # a size or a goal above the table shapes its boards
        self.table = table

    def _add_prose(self, line: int, row: Cells, text: str) -> None:
        if self.header.roles and 1 < len(row) <= len(self.header.names) + 1:
            fields = {role: row[at[0]].strip() for role, at in self.header.roles.items() if at[0] < len(row)}
            if as_name(fields.get(GOAL, "")):
                self.prose.ledger.state(
                    line, stated_goals(fields[GOAL], self.prose.ledger.hints.source(line))
                )
            if (detail := detail_of(fields)) != detail_of({}):
                self.prose.details[line] = detail
            text = self._drawn(row, kept_roles=(BOARD, GOAL))
        self.prose.add(line, text + "\n")

    def _drawn(self, row: Cells, kept_roles: tuple[str, ...]) -> str:
        """A row without the cells that its header says are no tiles."""
        others = {
            at for role, columns in self.header.roles.items() if role not in kept_roles for at in columns
        }
        quoting = {
            at for at in others if GOAL in kept_roles and at < len(row) and any(quoted_boards(row[at]))
        }
        kept = (cell for at, cell in enumerate(row) if at not in others - quoting and not as_name(cell))
        return "\t".join(cell.replace("\n", "/") for cell in kept)

    def _rejoined(self, row: Cells) -> Cells:
        """A row whose board was not quoted, with the cells that it spilt over as one."""
        at = self.header.roles.get(BOARD, [len(row)])[0]
        end = at + len(row) - len(self.header.names) + 1
        spilt = any(
            tile_token(cell.strip("[](){} ")) or re.search(r"\d\W\d", cell) for cell in row[at + 1 : end]
        )
        return (
            [*row[:at], "\t".join(row[at:end]), *row[end:]]
            if spilt and not resembles_a_board(row[at], 4)
            else row
        )
