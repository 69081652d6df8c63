"""Find the tables in a text, and make lines for the scanner: records as cells, and other text as it is."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile, islice, takewhile
from operator import not_

from audit.messages import Message
from audit.puzzle.board import MAX_SIDE
from audit.typed.decoding import LINE_TOO_LONG, MAX_LINE_CHARACTERS, long_cells
from audit.typed.ledger import Ledger
from audit.typed.scanner.lines import Line, boards_in, is_a_rule, text_line
from audit.typed.spelling import MARK, is_a_board, is_square, is_whole, joined, tile_token
from audit.typed.tables.columns import BOARD, LIKE_DATA, LOG_ROLES, SHAPE_ROLES, Header, find_header
from audit.typed.tables.records import Table
from audit.typed.tables.slots import SAMPLE, Cells, resembles_a_board

_SEPARATORS = "\t|;,、，"
_LONGEST_HEADER = 100_000
_COUNTS_UP = re.compile(r"[^\d]*+(?:[0０][.0]*+\W++){0,2}[1１][.0]*+\W++[2２]\b")
_NUMBERED_HEADER = Message(
    "typed-numbered-header", "numbers that count up were taken as the columns' names, and not as a board"
)


def lines_in(rows: Sequence[tuple[int, str]], ledger: Ledger) -> Iterator[Line]:
    texts = ["" if len(text) > MAX_LINE_CHARACTERS else text for _, text in rows]
    table, separator, at, has_ended = None, "", 0, False
    while at < len(rows):
        number, text, taken = rows[at][0], texts[at], 1
        if text != rows[at][1]:
            ledger.flag(number, LINE_TOO_LONG)
        if found := _header_at(texts, at, table):
            if not (table and table.header == found[0]):
                table, separator = _table(found[0], found[1], texts, at + 1), found[1]
                _note_header(found[0], number, ledger)
            has_ended = False
            yield Line(number, []) if table else text_line(number, text)
        else:
            cells, taken = _record(texts, at, separator) if table and not is_a_rule(text) else ([], 1)
            has_ended |= not text and at > 0 and separator in texts[at - 1]
            # Past an empty line, lines that are wider than the table's are no longer part of it.
            is_a_row = table and not (has_ended and len(cells) > len(table.header.names))
            if table and is_a_row and len(cells := _rejoined(cells, table.header, separator)) > 1:
                yield table.line(number, cells)
            else:
                yield text_line(number, "\n".join(texts[at : at + taken]))
        at += taken


def header_in(line: str) -> tuple[Header, str] | None:
    """Parse a line as a header. Return the header and its separator, or None."""
    line = line[:_LONGEST_HEADER]
    present = sorted((mark for mark in _SEPARATORS if mark in line), key=line.count, reverse=True)
    headers = ((find_header(_record([line], 0, mark)[0]), mark) for mark in present)
    return next(((header, mark) for header, mark in headers if header), None)


def records_in(lines: Sequence[str], separator: str) -> Iterator[Cells]:
    at = 0
    while at < len(lines):
        cells, taken = _record(lines, at, separator)
        yield cells
        at += taken


@long_cells()
def _record(lines: Sequence[str], at: int, separator: str) -> tuple[Cells, int]:
    """The cells of the record that begins on a line, and how many lines it takes."""
    ahead = (lines[later] + "\n" for later in range(at, min(at + MAX_SIDE + 1, len(lines))))
    reader = csv.reader(ahead, delimiter=separator, strict=True, skipinitialspace=True)
    try:
        return next(reader), reader.line_num
    except csv.Error:  # a quote that never closes must not swallow the boards below it
        return next(csv.reader([lines[at]], delimiter=separator, skipinitialspace=True)), 1


def _header_at(lines: Sequence[str], at: int, table: Table | None) -> tuple[Header, str] | None:
    """The header on this line, if any.

    It has words and no run of numbers, unless those number its columns.
    """
    line = lines[at][:_LONGEST_HEADER]
    if re.search(r"[^\W\d]", line) and not re.search(LIKE_DATA, line):
        found = header_in(line)
        # Inside a table, a remark that mentions a board is still a row.
        header = found[0] if found else None
        is_sure = header and table and (header == table.header or len(header.roles) > 1 or header.families)
        return found if is_sure or not table else None
    if not _COUNTS_UP.match(line) or not (found := header_in(line)) or not found[0].families:
        return None
    if table and found[0] == table.header:
        return found
    is_a_row = at > 0 and re.search(r"\d\W{1,9}\d", lines[at - 1])
    return found if not is_a_row and _counts_the_columns(*found, lines[at + 1 : at + MAX_SIDE]) else None


def _counts_the_columns(header: Header, separator: str, below: Sequence[str]) -> bool:
    """Whether `0,1,2,...` is a header. It may also be a solved board, or the first row of a grid."""
    columns = header.families[0].columns
    rows = [*records_in([*takewhile(str.strip, below)], separator)]
    tiles = [[tile_token(row[at].strip() or MARK) or "?" for at in columns if at < len(row)] for row in rows]
    if len(columns) >= 9 and is_square(len(columns)) and re.search(r"[^\W\d]{2}|#", " ".join(header.names)):
        return True
    if len(columns) >= 6 and any(map(is_whole, tiles[:5])):
        # Over boards whose blank is the highest number, `1,...,9` is one of them.
        is_a_board = header.names[columns[0]] == "1" and header.names[columns[-1]] in tiles[0]
        return len(rows[0]) == len(header.names) and not is_a_board
    return len(rows) % len(columns) == 0 and is_whole(joined(tiles[: len(columns)]))


def _table(header: Header, separator: str, lines: Sequence[str], at: int) -> Table | None:
    """The table under a header, or None if the header is only a title, as over side-by-side grids."""
    below = [line for line in lines[at : at + 4 * SAMPLE] if not is_a_rule(line)]
    rows = islice(takewhile(bool, dropwhile(not_, records_in(below, separator))), SAMPLE)
    table = Table(header, [cells for row in rows if len(cells := _rejoined(row, header, separator)) > 1])
    is_one = (
        table.slots.are_shown or header.families or header.roles.keys() & {"trial", "read_by", *SHAPE_ROLES}
    )
    return table if is_one else None


def _note_header(header: Header, line: int, ledger: Ledger) -> None:
    ledger.has_header |= BOARD in header.roles or bool(header.families)
    ledger.is_a_log |= header.roles.keys() >= LOG_ROLES
    ledger.is_printed |= header.roles.keys() >= {"read_by", "guesses"}  # a report tells what was typed
    if any(header.names[family.columns[0]].isdecimal() for family in header.families):
        ledger.notices[_NUMBERED_HEADER].append(line)


def _rejoined(row: Cells, header: Header, separator: str) -> Cells:
    """Rejoin the cells that an unquoted board spilt over, in a row that is wider than its header.

    If the board spilt from another column, the row is not a record, and is returned as one cell.
    """
    at, extra = header.roles.get(BOARD, [len(row)])[0], len(row) - len(header.names)
    if extra <= 0 or header.families:
        return row
    spilt = row[at : at + extra + 1]
    has_tiles = any(tile_token(cell.strip("[](){} ")) or re.search(r"\d\W\d", cell) for cell in spilt[1:])
    is_one = has_tiles and not any(resembles_a_board(cell, 4) for cell in spilt)
    cells = [*row[:at], "\t".join(spilt), *row[at + extra + 1 :]] if is_one else row
    return cells if _boards([line := separator.join(row)]) <= _boards(cells) else [line]


def _boards(cells: Cells) -> int:
    """How many boards these cells hold, in their comments too."""
    found = (joined(grid) for cell in cells for grid in boards_in(re.sub("#|//", " ", cell)))
    return sum(len(tiles) > 4 and is_a_board(tiles) for tiles in found)
