"""The trial log: a CSV file that `log` and `serve` add to, and that `run` reads like any other table.

Every change rewrites the file under a lock and puts it in place whole. No row is ever deleted: one that is
removed is marked as set aside, so that it can be brought back and the report can disclose it.
"""

import hashlib
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from audit.messages import AuditError, Message
from audit.readings.values import OwnWorking
from audit.store.files import locked, make_folder, not_read, replacing
from audit.store.own_reports import is_report
from audit.store.sheet import Record, Sheet, values_in
from audit.typed import LOG_ROLES, whole_number, yes_or_no

LOG_NAME = "log.csv"
_ROLES = ("entry_key", "trial", "board", "goal", "time", "set_aside", "first_reading", "note")
_HEAD_BYTES = 4096


class LogEntry(NamedTuple):
    """A row that holds a board, or a goal and no board."""

    key: str  # finds the row again, whatever was added or mended since
    line: int
    trial: str
    board: str
    goal: str
    set_aside: bool
    first_reading: str
    note: str


class Logbook:
    def __init__(self, path: Path, before_trials: bool = False) -> None:
        """Open a log. `before_trials` says that there is no trial yet, and is noted with each goal."""
        self.path, self._when = path, {"before_trials": "yes" * before_trials}

    def create(self) -> None:
        """Make sure that the file is there and is a log, before anyone types a board."""
        make_folder(self.path.parent)
        if not self._read():
            with self._editing():
                pass
        self._sheet()

    def entries(self) -> list[LogEntry]:
        return [entry for entry, _ in _entries(self._sheet())]

    def add(self, board: str, working: OwnWorking | None = None, key: str = "") -> LogEntry:
        """Record a board. Given the same `key` again, it adds nothing."""
        working = working or OwnWorking()
        with self._editing() as sheet:
            entries = [entry for entry, _ in _entries(sheet)]
            if earlier := next((entry for entry in entries if entry.key == key), None):
                return earlier
            number, time = str(next_number(entries)), datetime.now().isoformat(" ", "seconds")
            own = {"inversions": working.inversions, "blank_row": working.blank_row}
            # Two rows that differ in nothing would share the key that is made from their cells.
            made = _made_key(number, board, "", time)
            key = key or f"{made}x{len(entries)}" * any(entry.key == made for entry in entries)
            row = sheet.append(
                {
                    "trial": number,
                    "board": board,
                    **{role: str(count) for role, count in own.items() if count is not None},
                    "verdict": {True: "solvable", False: "unsolvable", None: ""}[working.solvable],
                    "time": time,
                    "entry_key": key,
                }
            )
            return _entry(sheet, row)

    def amend(self, key: str, board: str, confirmed: bool, was_failing: bool) -> LogEntry:
        """Replace a board. The first typing stays on record, or else the last one that failed."""
        with self._editing() as sheet:
            entry, row = self._find(sheet, key)
            replaced = entry.board if was_failing and board != entry.board else ""
            first = replaced or entry.first_reading or entry.board
            values = {
                "board": board,
                "confirmed": "yes" * confirmed,
                "first_reading": first * (first != board),
            }
            return _changed(sheet, entry, row, values)

    def remove(self, key: str, note: str = "") -> LogEntry:
        with self._editing() as sheet:
            entry, row = self._find(sheet, key)
            noted = {"note": note} if note and not entry.note else {}
            return _changed(
                sheet, entry, row, {"set_aside": "yes", **noted, **({} if entry.board else self._when)}
            )

    def bring_back(self, key: str) -> LogEntry:
        with self._editing() as sheet:
            entry, row = self._find(sheet, key)
            others = [other for other, _ in _entries(sheet) if other.key != key and not other.set_aside]
            taken = entry.set_aside and entry.trial and any(other.trial == entry.trial for other in others)
            number = {"trial": str(next_number(others))} if taken else {}
            return _changed(sheet, entry, row, {"set_aside": "", **number})

    def change_goals(
        self, new: Sequence[tuple[str, str]], replaced: Collection[str] = (), given: bool = False
    ) -> None:
        """Give each new goal, with its note, a row of its own, and set aside the rows with these keys.

        A goal that is `given` overrules those that are detected in the log's folder.
        """
        with self._editing() as sheet:
            rows = [(entry, row) for entry, row in _entries(sheet) if not entry.board]
            kept = []
            for goal, note in dict(new).items():
                same = [(entry, row) for entry, row in rows if entry.goal == goal]
                same.sort(key=lambda pair: (pair[0].set_aside, pair[0].note != note))
                if same and (same[0][0].note == note or not (note or same[0][0].set_aside)):
                    entry, row = same[0]
                    _changed(sheet, entry, row, {"set_aside": "", "before_trials": ""})
                else:
                    row = sheet.append({"goal": goal, "note": note})
                sheet.put(row, {"goal_source": "given", **self._when} if given else {})
                kept.append(row)
            for entry, row in rows:
                if entry.key in replaced and row not in kept:
                    _changed(sheet, entry, row, {"set_aside": "yes", **self._when})

    def _find(self, sheet: Sheet, key: str) -> tuple[LogEntry, Record]:
        for entry, row in _entries(sheet):
            if entry.key == key:
                return entry, row
        raise AuditError(
            Message("log-entry-gone", "{path}: that entry is no longer there as it was typed", path=self.path)
        )

    @contextmanager
    def _editing(self) -> Iterator[Sheet]:
        with locked(self.path):
            sheet = self._sheet()
            yield sheet
            if (data := sheet.to_bytes()) != self._read():
                with replacing(self.path) as file:
                    file.write(data)

    def _read(self) -> bytes:
        try:
            return self.path.read_bytes()
        except FileNotFoundError:
            return b""
        except OSError as error:
            raise AuditError(not_read(self.path, error)) from error

    def _sheet(self) -> Sheet:
        data = self._read()
        try:
            if is_report(self.path):
                raise AuditError(Message("log-is-a-report", "it is a report"))
            return Sheet(data)
        except AuditError as error:
            raise AuditError(
                Message(
                    "log-left-alone",
                    "{path}: left as it is, since {cause}. Give the log a new name.",
                    path=self.path,
                    cause=error.message,
                )
            ) from None


def next_number(entries: Sequence[LogEntry]) -> int:
    numbers = [_number(entry.trial) for entry in entries if entry.board and not entry.set_aside]
    return max([len(numbers), *numbers]) + 1


def is_log(path: Path) -> bool:
    """Whether `log` or `serve` keeps this file, so that its rows may be mended in place."""
    if path.suffix.lower() != ".csv" or is_report(path):
        return False
    try:
        with path.open("rb") as file:
            sheet = Sheet(file.read(_HEAD_BYTES))
    except (OSError, AuditError):
        return False
    return path.name == LOG_NAME or sheet.has(*LOG_ROLES)


def _entries(sheet: Sheet) -> Iterator[tuple[LogEntry, Record]]:
    columns, times = sheet.columns(*_ROLES), Counter[str]()
    for row in sheet.rows:
        entry = _entry_in(tuple(row.cells), columns, row.line)
        if entry.board or entry.goal:
            repeat = times[entry.key] = times.get(entry.key, 0) + 1  # a person may have copied a row
            yield entry._replace(key=f"{entry.key}n{repeat}") if repeat > 1 else entry, row


def _entry(sheet: Sheet, row: Record) -> LogEntry:
    return _entry_in(tuple(row.cells), sheet.columns(*_ROLES), row.line)


@lru_cache(maxsize=2**15)  # the whole log is read again for each new entry
def _entry_in(cells: tuple[str, ...], columns: tuple[int | None, ...], line: int) -> LogEntry:
    key, trial, board, goal, time, set_aside, first, note = values_in(cells, columns)
    key = key or _made_key(trial, board, goal, time + note * (not board))
    return LogEntry(key, line, trial, board, goal, bool(set_aside and yes_or_no(set_aside)), first, note)


def _made_key(*cells: str) -> str:
    # The letter keeps a spreadsheet from taking it for a number.
    return "k" + hashlib.sha256(repr(cells).encode()).hexdigest()[:10]


def _changed(sheet: Sheet, entry: LogEntry, row: Record, values: Mapping[str, str]) -> LogEntry:
    before = _entry(sheet, row).key
    # The keys of rows that are alike go by their order, which this change may end.
    alike = [(each.key, other) for each, other in _entries(sheet) if each.key.startswith(f"{before}n")]
    sheet.put(row, values)
    for key, other in [(entry.key, row), *alike]:
        if _entry(sheet, other).key != key:
            sheet.put(other, {"entry_key": key})
    return _entry(sheet, row)


def _number(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 12 else whole_number(text) or 0
