"""Every sheet of an .xlsx workbook as the tab-separated text that Excel would save."""

import csv
import io
import warnings
import zipfile
from typing import Any

from audit.messages import AuditError, Message
from audit.puzzle.board import MAX_SIDE
from audit.typed.spelling import NO_SAVED_VALUE

MAX_WORKBOOK_BYTES = 200_000_000  # unpacked


def sheets_of(data: bytes) -> dict[str, str | None]:
    """Each sheet's text by its title, with None for a hidden sheet."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which hold no board
            return _sheets(data)
    except AuditError:
        raise
    except Exception as error:  # a damaged archive or part fails in ways that openpyxl does not list
        damaged = Message("typed-damaged-workbook", "this is a damaged workbook, or another kind of archive")
        raise AuditError(damaged) from error


def _sheets(data: bytes) -> dict[str, str | None]:
    import openpyxl

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "mimetype" in archive.namelist():
            raise AuditError(
                Message(
                    "typed-open-document",
                    "this is an OpenDocument file, such as .ods: save it as .xlsx or .csv",
                )
            )
        if sum(part.file_size for part in archive.infolist()) > MAX_WORKBOOK_BYTES:
            most = MAX_WORKBOOK_BYTES // 10**6
            raise AuditError(
                Message(
                    "typed-large-workbook", "the workbook unpacks to more than the limit of {n} MB", n=most
                )
            )
    book, values = (
        openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=saved) for saved in (False, True)
    )
    return {
        sheet.title: _as_text(_cells(sheet, values[sheet.title])) if sheet.sheet_state == "visible" else None
        for sheet in book.worksheets
    }


def _cells(sheet: Any, saved: Any) -> list[list[str]]:
    """A sheet's cells as text. A formula gives its saved value, which a generated workbook may lack."""
    for view in sheet, saved:
        view.reset_dimensions()  # some writers state too few rows
    rows, formulas = [], set()
    for at, row in enumerate(sheet.iter_rows()):
        rows.append([_text(cell.value) for cell in row])
        formulas |= {(at, column) for column, cell in enumerate(row) if cell.data_type == "f"}
    for at, row in enumerate(saved.iter_rows() if formulas else ()):
        for column, cell in ((column, cell) for column, cell in enumerate(row) if (at, column) in formulas):
            rows[at][column] = (
                NO_SAVED_VALUE if (cell.value, cell.data_type) == (None, "n") else _text(cell.value)
            )
    return rows


def _as_text(rows: list[list[str]]) -> str:
    """Write rows as tab-separated text, padded with empty cells since a blank may follow the last tile."""
    width, text = min(max(map(len, rows), default=0), MAX_SIDE) + 1, io.StringIO()
    filled = (row + [""] * max(width - len(row), 1) if any(row) else [] for row in rows)
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(filled)
    return text.getvalue()


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        value = int(value)
    # A row stays one line, so that a line's number is the row's.
    return "" if value is None else " / ".join(str(value).strip("\r\n").splitlines())
