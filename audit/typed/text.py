"""Part a text into its tables and the lines between them, and read each in its own way."""

import csv
import re
from collections.abc import Iterable
from itertools import takewhile

import numpy as np

from audit.messages import Message
from audit.puzzle.board import MAX_SIDE, Board
from audit.readings.values import Detail, Reading
from audit.typed.columns import BOARD, GOAL, LIKE_DATA, Header, find_header
from audit.typed.decoding import LINE_TOO_LONG, MAX_LINE_CHARACTERS
from audit.typed.fields import detail_of
from audit.typed.goals import as_name, stated_goals
from audit.typed.items import SEPARATORS
from audit.typed.ledger import Ledger
from audit.typed.prose import read_prose
from audit.typed.repeating import read_lines
from audit.typed.slots import Cells, holds_boards, plan_for
from audit.typed.strips import find_strips
from audit.typed.table import Table
from audit.typed.tokens import MARK, is_whole, tile_token

# A header has words and a separator, and no run of numbers, unless those count its columns.
_MAYBE_HEADER = re.compile(
    rf"\n(?=[^\n{SEPARATORS}]*+[{SEPARATORS}])"
    rf"(?=[^\n\d]*+(?:0\W++){{0,2}}1\W++2\b|(?![^\n]*?(?:{LIKE_DATA}))[^\n]*?[^\W\d_])"
)
_NUMBERED_HEADER = Message(
    "typed-numbered-header", "numbers that count up were taken as the columns' names, and not as a board"
)

csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))


def read_sections(blocks: Iterable[tuple[int, str]], ledger: Ledger) -> bool:
    """Returns whether a header names a board's column, as that of a log with no entries yet does."""
    section, has_header = _Section(ledger), False
    for line, text in blocks:
        done = 0
        for start in (match.start() for match in _MAYBE_HEADER.finditer("\n" + text)):
            end = text.find("\n", start) + 1 or len(text)
            if start < done or not (found := _header_at(text, start, end, section)):
                continue
            section.add(line, text[done:start])
            line += text.count("\n", done, start)
            if found[0] != section.header:
                section.close()
                section = _Section(ledger, *found, (line, text[start:end]))
            has_header |= BOARD in found[0].roles or bool(found[0].families)
            done, line = end, line + 1
        section.add(line, text[done:])
    section.close()
    return has_header


def header_in(line: str) -> tuple[Header, str] | None:
    """The header that a line is, and the separator that makes it one."""
    present = sorted((mark for mark in SEPARATORS if mark in line[:100_000]), key=line.count, reverse=True)
    headers = ((find_header(split_records([line[:100_000]], mark)[0][0]), mark) for mark in present)
    return next(((header, mark) for header, mark in headers if header), None)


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


def _header_at(text: str, start: int, end: int, section: "_Section") -> tuple[Header, str] | None:
    line = text[start:end].rstrip("\n")
    if re.search(r"[^\W\d]", line) and not re.search(LIKE_DATA, line):
        found = header_in(line)
        # Inside a table, a remark that mentions a board is still a row.
        return (
            found if found and (not section.header or len(found[0].roles) > 1 or found[0].families) else None
        )
    if section.title and line == section.title[1].rstrip("\n") and section.header:
        return section.header, section.separator
    above = text[text.rfind("\n", 0, max(start - 1, 0)) + 1 : start]
    opens = not re.search(r"\d\W+\d+\W+\d", above) and (start or not section.started)
    if not (opens and (found := header_in(line)) and found[0].families):
        return None
    return found if _counts_the_columns(*found, text[end : end + 100_000].split("\n")) else None


def _counts_the_columns(header: Header, separator: str, below: list[str]) -> bool:
    """Whether `0,1,2,...` is a header. It may also be a solved board, or the first row of a grid."""
    columns = header.families[0].columns
    rows, _ = split_records(list(takewhile(str.strip, below[:MAX_SIDE])), separator)
    tiles = [[tile_token(row[at].strip() or MARK) or "?" for at in columns if at < len(row)] for row in rows]
    if any(re.search(r"[^\W\d]{2}|#", name) for name in header.names):
        return True
    if len(columns) >= 4 and any(map(is_whole, tiles[:5])):
        names = [header.names[at] for at in columns]
        highest_is_blank = names[0] == "1" and all(names[-1] in row for row in tiles[:1])
        return (
            len(rows[0]) == len(header.names)
            and not highest_is_blank
            and (names[0] == "0" or len(columns) >= 9)
            and len(columns) >= 6
        )
    return len(rows) % len(columns) == 0 and is_whole([tile for row in tiles[: len(columns)] for tile in row])


class _Section:
    """The lines from one header to the next. Those that are no rows of its table are read as prose."""

    def __init__(
        self,
        ledger: Ledger,
        header: Header | None = None,
        separator: str = "",
        title: tuple[int, str] | None = None,
    ) -> None:
        self.ledger, self.header, self.separator, self.title = ledger, header, separator, title
        self.started = False
        self._table: Table | None = None
        self._prose: list[tuple[int, list[str]]] = []  # stretches of text, each with its first line's number
        self._next_line = 0
        self._details: dict[int, Detail] = {}

    def add(self, line: int, text: str) -> None:
        if not text:
            return
        first, self.started = not self.started, True
        if not self.header:
            self._add_prose(line, text)
            return
        texts = text.removesuffix("\n").split("\n")
        for at in [at for at, one in enumerate(texts) if len(one) > MAX_LINE_CHARACTERS]:
            self.ledger.flag(line + at, LINE_TOO_LONG)
            texts[at] = ""
        rows, starts = split_records(texts, self.separator)
        lines = np.array(starts, dtype=np.int64) + line
        width = len(self.header.names)
        rows = [row if len(row) <= width else self._rejoined(self.header, row) for row in rows]
        if first:
            self._decide(self.header, [row for row in rows if len(row) > 1])
        if not self._table:
            self._add_drawn(self.header, rows, lines.tolist(), [texts[at] for at in starts])
            return
        in_table = np.array([len(row) > 1 for row in rows])
        for at in np.flatnonzero(~in_table).tolist():
            self._add_prose(int(lines[at]), texts[starts[at]] + "\n")
        if in_table.any():
            self._table.read([row for row in rows if len(row) > 1], lines[in_table], lines[in_table] * 0)

    def close(self) -> None:
        for line, parts in self._prose:
            if self._details:
                read_prose(enumerate("".join(parts).split("\n"), line), self.ledger, self._details)
            else:
                read_lines("".join(parts), line, self.ledger)

    def _decide(self, header: Header, rows: list[Cells]) -> None:
        """It is a table of records, unless it has no boards, or draws them over several rows."""
        assert self.title
        plan = plan_for(header, rows)
        if all(name.isdecimal() for name in header.names if name):
            self.ledger.notices[_NUMBERED_HEADER].append(self.title[0])
        if not any(holds_boards(slot, rows) for slot in plan.boards):
            sample = Ledger(self.ledger.hints)
            read_prose(enumerate(self._drawn(header, row, (BOARD,)) for row in rows[:40]), sample)
            results = [entry.found.result for entry in sample.entries if isinstance(entry.found, Reading)]
            if any(isinstance(result, Board) for result in results) or not (
                plan.boards or (plan.goals and not results)
            ):
                self._add_prose(self.title[0], self.title[1] if not header.families else "\n")
                return
        self._table = Table(header, plan, self.ledger)

    def _add_prose(self, line: int, text: str) -> None:
        if line != self._next_line:
            self._prose.append((line, []))
        self._prose[-1][1].append(text)
        self._next_line = line + text.count("\n")

    def _add_drawn(self, header: Header, rows: list[Cells], lines: list[int], texts: list[str]) -> None:
        for row, line, text in zip(rows, lines, texts, strict=True):
            fields = {role: row[at[0]].strip() for role, at in header.roles.items() if at[0] < len(row) > 1}
            if as_name(fields.get(GOAL, "")):
                self.ledger.state(line, stated_goals(fields[GOAL], self.ledger.hints.source(line)))
            if (detail := detail_of(fields)) != Detail():
                self._details[line] = detail
            self._add_prose(line, (self._drawn(header, row) if len(row) > 1 else text) + "\n")

    @staticmethod
    def _drawn(header: Header, row: Cells, kept_roles: tuple[str, ...] = (BOARD, GOAL)) -> str:
        """A row without the cells that its header says are no tiles."""
        others = {at for role, columns in header.roles.items() if role not in kept_roles for at in columns}
        kept = (cell for at, cell in enumerate(row) if at not in others and not as_name(cell))
        return "\t".join(cell.replace("\n", "/") for cell in kept)

    def _rejoined(self, header: Header, row: Cells) -> Cells:
        """A row whose board was not quoted, with the cells that it spilt over as one."""
        if not (columns := header.roles.get(BOARD)):
            return row
        at, spill = columns[0], len(row) - len(header.names)
        if not any(
            tile_token(cell.strip("[](){} ")) or re.search(r"\d\W\d", cell)
            for cell in row[at + 1 : at + spill + 1]
        ):
            return row
        if len(row[at]) > 7 and any(len(s.tokens) > 5 or is_whole(s.tokens) for s in find_strips(row[at])):
            return row
        return [*row[:at], "\t".join(row[at : at + spill + 1]), *row[at + spill + 1 :]]
