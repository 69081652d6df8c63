"""A CSV file whose cells can be changed one by one, while every other character stays as it was."""

import codecs
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from audit.messages import AuditError, Message
from audit.store.spreadsheet import as_text
from audit.typed import column_roles, encoding_of, split_table

# Each role's heading, in the order of a new log.
HEADINGS = {
    "trial": "trial",
    "board": "board",
    "goal": "goal",
    "confirmed": "confirmed",
    "inversions": "inversions",
    "blank_row": "blank_row_from_bottom",
    "verdict": "verdict",
    "time": "time",
    "note": "note",
}
# These are added when they are first needed.
_LATER_ROLES = ("goal_source", "first_reading", "set_aside", "before_trials", "entry_key")
_LINE_END = re.compile(r"\r\r\n|\r\n|\r|\n")


@dataclass(slots=True, eq=False)
class Record:
    cells: list[str]  # as they are written, with their quotes and spaces
    end: str
    line: int = 0


class Sheet:
    def __init__(self, data: bytes) -> None:
        if not data.removeprefix(codecs.BOM_UTF8).strip():
            data = (",".join(HEADINGS.values()) + "\r\n").encode("utf-8-sig")
        self._encoding = "utf-8-sig" if data.isascii() else encoding_of(data)
        self._separator = split_table(data[:20_000])[1]
        try:
            text = data.decode(self._encoding, errors="surrogateescape")
        except UnicodeError as error:
            raise AuditError(Message("log-encoding", "its text is damaged")) from error
        self._records = list(_records(text, self._separator))
        self._header, self._roles = self._last_header()

    @property
    def rows(self) -> list[Record]:
        return self._records[self._records.index(self._header) + 1 :]

    def has(self, *roles: str) -> bool:
        return all(role in self._roles for role in roles)

    def columns(self, *roles: str) -> tuple[int | None, ...]:
        return tuple(map(self._roles.get, roles))

    def put(self, row: Record, values: Mapping[str, str]) -> None:
        for role, value in values.items():
            if [value] == values_in(row.cells, self.columns(role)):
                continue
            if role not in self._roles:
                # Past every row's end, since a person may write remarks under no heading.
                self._roles[role] = max(len(record.cells) for record in (self._header, *self.rows))
                self._set(self._header, self._roles[role], HEADINGS.get(role, role))
            self._set(row, self._roles[role], as_text(value))

    def append(self, values: Mapping[str, str]) -> Record:
        """Add a row, above the empty ones that a spreadsheet leaves at the end."""
        at = len(self._records)
        while not any(map(_value, self._records[at - 1].cells)):
            at -= 1
        end = self._header.end or "\r\n"
        self._records[at - 1].end = self._records[at - 1].end or end
        row = Record([""] * len(self._header.cells), end)
        self._records.insert(at, row)
        self.put(row, values)
        return row

    def to_bytes(self) -> bytes:
        text = "".join(self._separator.join(record.cells) + record.end for record in self._records)
        try:
            return text.encode(self._encoding, errors="surrogateescape")
        except UnicodeEncodeError:  # a new cell has a character that the file's code page lacks
            return text.encode("utf-8-sig", errors="surrogateescape")

    def _set(self, row: Record, at: int, text: str) -> None:
        row.cells += [""] * (at + 1 - len(row.cells))
        needs_quotes = any(mark in text for mark in (self._separator, '"', "\r", "\n"))
        row.cells[at] = '"{}"'.format(text.replace('"', '""')) if needs_quotes else text

    def _last_header(self) -> tuple[Record, dict[str, int]]:
        for record in reversed(self._records):
            # Most rows start with a number, and looking at each for a header would be most of the work.
            if not record.cells[0].isdecimal() and (roles := column_roles([*map(_value, record.cells)])):
                ours = {cell: at for at, cell in enumerate(map(_value, record.cells)) if cell in _LATER_ROLES}
                if "board" in roles:
                    return record, {**roles, **ours}
                break
        raise AuditError(
            Message("log-no-table", "it is not a CSV table with a board column and at least one other")
        )


def values_in(cells: Sequence[str], columns: Sequence[int | None]) -> list[str]:
    return [_value(cells[at]) if at is not None and at < len(cells) else "" for at in columns]


def _records(text: str, separator: str) -> Iterator[Record]:
    if '"' not in text:  # then each line is a record, which is far quicker to find
        parts = [*re.split(f"({_LINE_END.pattern})", text), ""]
        lines = zip(parts[::2], parts[1::2], strict=True)
        yield from (
            Record(cells.split(separator), end, at)
            for at, (cells, end) in enumerate(lines, 1)
            if cells or end
        )
        return
    at, line = 0, 1
    while at < len(text):
        start, cells = at, []
        while True:
            match = _cell_pattern(separator).match(text, at)
            assert match
            cells.append(match[1])
            at = match.end()
            if match[2] != separator:
                break
        yield Record(cells, match[2], line)
        line += len(_LINE_END.findall(text, start, at))


@cache
def _cell_pattern(separator: str) -> re.Pattern[str]:
    """A cell, and what ends it. A quote that never closes is an ordinary character."""
    mark = re.escape(separator)
    return re.compile(rf'( *"(?:[^"]|"")*+"|[^{mark}\r\n]*)({mark}|{_LINE_END.pattern}|\Z)')


def _value(cell: str) -> str:
    cell = cell.strip()
    return cell[1:-1].replace('""', '"').strip() if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell
