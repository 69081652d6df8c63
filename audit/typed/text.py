"""Lines of text as rows of cells."""

import csv
import re
from collections.abc import Iterator

from audit.puzzle.board import MAX_SIDE
from audit.typed.columns import find_columns
from audit.typed.repeats import find_repeats
from audit.typed.rows import MAX_LINE_CHARACTERS, Entry, Fault, Row

_SEPARATORS = "\t|;,、，"
_NUMBERS_ALONE = re.compile(r"[\d\W]*")
_LINES_BETWEEN_TRIES = 64  # looking for a run of like lines costs as much as reading a few

csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))


def text_rows(text: str) -> Iterator[Entry]:
    lines = text.split("\n")
    separator = None  # fixed by a table's header; until then each line speaks for itself
    index, next_try = 0, _LINES_BETWEEN_TRIES
    while index < len(lines):
        line, place, taken = lines[index], str(index + 1), 1
        if len(line) > MAX_LINE_CHARACTERS:
            yield Fault(place, f"the line is longer than the limit of {MAX_LINE_CHARACTERS:,} characters")
        elif separator is None and index >= next_try:
            next_try = index + _LINES_BETWEEN_TRIES
            for entry in find_repeats(lines, index):
                yield entry
                index = next_try = index + (1 if isinstance(entry, Row) else len(entry.lines))
            continue
        else:
            separator = header_separator(line) or separator
            cells, taken = split_record(lines, index, separator) if separator else (_loose_cells(line), 1)
            yield Row(place, cells, line)
        index += taken


def header_separator(line: str) -> str | None:
    """The separator that makes this line a table's header, if one does."""
    if len(line) > 100_000 or _NUMBERS_ALONE.fullmatch(line):
        return None
    present = sorted((mark for mark in _SEPARATORS if mark in line), key=line.count, reverse=True)
    return next((mark for mark in present if find_columns(split_record([line], 0, mark)[0])), None)


def split_record(lines: list[str], index: int, separator: str) -> tuple[list[str], int]:
    """The cells of the record that starts at a line, and how many lines its quotes make it span."""
    line = lines[index]
    if '"' not in line:
        return line.split(separator), 1
    ahead = (lines[later] + "\n" for later in range(index, min(index + MAX_SIDE + 1, len(lines))))
    reader = csv.reader(ahead, delimiter=separator, strict=True, skipinitialspace=True)
    try:
        return next(reader), reader.line_num
    except csv.Error:
        # A quote that never closes must not swallow the boards below it.
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True)), 1


def _loose_cells(line: str) -> list[str]:
    unquoted = re.sub(r'"[^"]*"', "", line)
    separator = next((mark for mark in _SEPARATORS if mark in unquoted), None)
    return split_record([line], 0, separator)[0] if separator else [line]
