"""Every sheet of an .xlsx workbook as the tab-separated text that Excel would save."""

import csv
import io
import warnings
import zipfile

from audit.messages import AuditError, Message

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
        if sum(part.file_size for part in archive.infolist()) > MAX_WORKBOOK_BYTES:
            most = MAX_WORKBOOK_BYTES // 10**6
            raise AuditError(
                Message(
                    "typed-large-workbook", "the workbook unpacks to more than the limit of {n} MB", n=most
                )
            )
    book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    texts: dict[str, str | None] = dict.fromkeys(sheet.title for sheet in book.worksheets)
    for sheet in (sheet for sheet in book.worksheets if sheet.sheet_state == "visible"):
        sheet.reset_dimensions()  # some writers state too few rows
        text = io.StringIO()
        writer = csv.writer(text, delimiter="\t", lineterminator="\n")
        for values in sheet.iter_rows(values_only=True):
            cells = [_text(value) for value in values]
            while cells and not cells[-1]:
                cells.pop()
            # A sheet's row never ends, so there is always room for a blank after the last tile.
            writer.writerow([*cells, ""] if cells else [])
        texts[sheet.title] = text.getvalue()
    return texts


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        value = int(value)
    # A row stays one line, so that a line's number is the row's.
    return "" if value is None else " / ".join(str(value).strip("\r\n").splitlines())
