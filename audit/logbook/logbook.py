"""The trial log: a CSV file that `log` and `serve` add to, and that `run` reads like any other table.

Every change rewrites the file under a lock and puts it in place whole. So nothing earlier can be lost, and
whatever a person did to it in a spreadsheet (more columns, another order, another separator) is kept.
"""

import codecs
import csv
import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from audit.errors import AuditError
from audit.files import cause_of, locked, make_folder, replacing
from audit.inputs.sources import is_report
from audit.readings.values import Claim
from audit.report.spreadsheet import as_text
from audit.typed.columns import BOARD, GOAL, Columns, find_columns
from audit.typed.decode import HEAD_BYTES, decode, refuse_binary
from audit.typed.fields import whole_number
from audit.typed.rows import Refused
from audit.typed.text import header_separator, split_record

_HEADINGS = {
    "trial": "trial",
    BOARD: "board",
    GOAL: "goal",
    "confirmed": "confirmed",
    "inversions": "inversions",
    "blank_row": "blank_row_from_bottom",
    "verdict": "verdict",
    "time": "time",
    "note": "note",
}


@dataclass(frozen=True)
class Entry:
    """Enough to find a row again, though others have added rows since."""

    trial: str
    board: str


@dataclass
class _Sheet:
    rows: list[list[str]]
    header: int = 0
    separator: str = ","
    encoding: str = "utf-8-sig"

    @property
    def columns(self) -> Columns:
        columns = find_columns(self.rows[self.header])
        assert columns
        return columns

    def get(self, row: list[str], role: str) -> str:
        at = self.columns.roles.get(role, len(row))
        return row[at].strip() if at < len(row) else ""

    def put(self, row: list[str], values: dict[str, str]) -> None:
        for role, value in values.items():
            if value and role not in self.columns.roles:
                self.rows[self.header].append(_HEADINGS[role])
            row += [""] * (self.columns.width - len(row))
            if role in self.columns.roles:
                row[self.columns.roles[role]] = as_text(value)

    def append(self, values: dict[str, str]) -> None:
        while not any(self.rows[-1]):
            self.rows.pop()
        self.rows.append([])
        self.put(self.rows[-1], values)

    def entries(self) -> list[tuple[Entry, list[str]]]:
        found = (
            (Entry(self.get(row, "trial"), self.get(row, BOARD)), row) for row in self.rows[self.header + 1 :]
        )
        return [(entry, row) for entry, row in found if entry.board]


class Logbook:
    def __init__(self, path: Path) -> None:
        self.path = path

    def create(self) -> None:
        """Make sure that the file is there and is a log, before anyone types a board."""
        make_folder(self.path.parent)
        if not self._read():
            with self._editing():
                pass
        self._sheet()

    def add(self, board: str, claim: Claim | None = None) -> Entry:
        claim = claim or Claim()
        with self._editing() as sheet:
            numbers = [whole_number(entry.trial) or 0 for entry, _ in sheet.entries()]
            own = {"inversions": claim.inversions, "blank_row": claim.blank_row}
            sheet.append(
                {
                    "trial": str(max([len(numbers), *numbers]) + 1),
                    BOARD: board,
                    **{role: str(number) for role, number in own.items() if number is not None},
                    "verdict": {True: "solvable", False: "unsolvable", None: ""}[claim.solvable],
                    "time": datetime.now().isoformat(" ", "seconds"),
                }
            )
            return sheet.entries()[-1][0]

    def add_goals(self, goals: list[str]) -> None:
        """A goal has a row of its own, with no board."""
        sheet = self._sheet()
        if new := [goal for goal in goals if goal not in {sheet.get(row, GOAL) for row in sheet.rows}]:
            with self._editing() as sheet:
                for goal in new:
                    sheet.append({GOAL: goal})

    def amend(self, entry: Entry, board: str, confirmed: bool) -> Entry:
        with self._editing() as sheet:
            sheet.put(self._row(sheet, entry), {BOARD: board, "confirmed": "yes" * confirmed})
        return Entry(entry.trial, board)

    def remove(self, entry: Entry) -> None:
        with self._editing() as sheet:
            row = self._row(sheet, entry)
            goal = sheet.get(row, GOAL)
            sheet.rows = [other for other in sheet.rows if other is not row]
            if goal and not any(sheet.get(other, GOAL) == goal for other in sheet.rows):
                sheet.append({GOAL: goal})

    def last(self) -> Entry | None:
        return next((entry for entry, _ in reversed(self._sheet().entries())), None)

    def _row(self, sheet: _Sheet, wanted: Entry) -> list[str]:
        for entry, row in reversed(sheet.entries()):
            if entry == wanted:
                return row
        raise AuditError(f"{self.path}: trial {wanted.trial} is no longer there as it was typed")

    @contextmanager
    def _editing(self) -> Iterator[_Sheet]:
        with locked(self.path):
            sheet = self._sheet()
            yield sheet
            text = io.StringIO()
            csv.writer(text, delimiter=sheet.separator).writerows(sheet.rows)
            with replacing(self.path) as file:
                file.write(text.getvalue().encode(sheet.encoding, errors="replace"))

    def _read(self) -> bytes:
        try:
            return self.path.read_bytes()
        except FileNotFoundError:
            return b""
        except OSError as error:
            raise AuditError(f"{self.path}: could not be read: {cause_of(error)}") from error

    def _sheet(self) -> _Sheet:
        data = self._read()
        try:
            refuse_binary(data[:HEAD_BYTES])
            return _parsed(data, is_report(self.path))
        except Refused as refusal:
            raise AuditError(
                f"{self.path}: left as it is, since {refusal}. Give the log a new name."
            ) from None


def _parsed(data: bytes, is_a_report: bool) -> _Sheet:
    text = decode(data)
    if not text.strip():
        return _Sheet([list(_HEADINGS.values())])
    if is_a_report or ("\ufffd" in text and "\ufffd".encode() not in data):
        raise Refused("it is a report" if is_a_report else "its encoding is not one that can be kept")
    lines = text.removesuffix("\n").split("\n")
    separator = next(filter(None, map(header_separator, lines)), ",")
    rows, index = [], 0
    while index < len(lines):
        cells, taken = split_record(lines, index, separator)
        rows.append(cells)
        index += taken
    headers = [(at, columns) for at, row in enumerate(rows) if (columns := find_columns(row))]
    if not headers or BOARD not in headers[-1][1].roles:
        raise Refused("it is not a CSV table with a board column and at least one other")
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return _Sheet(rows, headers[-1][0], separator, "utf-16" if wide else "utf-8-sig")
