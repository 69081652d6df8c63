"""Every sheet of an .xlsx workbook as rows of cells."""

import io
import warnings
import zipfile
from collections.abc import Iterator

from audit.typed.rows import MAX_WORKBOOK_BYTES, End, Entry, Refused, Row


def workbook_rows(data: bytes) -> Iterator[Entry]:
    try:
        yield from _sheets(data)
    except Refused:
        raise
    except Exception as error:  # a damaged archive or part fails in ways that openpyxl does not list
        raise Refused("this is a damaged workbook, or another kind of archive") from error


def _sheets(data: bytes) -> Iterator[Entry]:
    import openpyxl

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_WORKBOOK_BYTES:
            raise Refused(f"the workbook unpacks to more than the limit of {MAX_WORKBOOK_BYTES // 10**6} MB")
    warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions, which hold no board
    book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # some writers state too few rows
        for number, values in enumerate(sheet.iter_rows(values_only=True), start=1):
            cells = [_text(value) for value in values]
            while cells and not cells[-1]:
                cells.pop()
            # A sheet's row never ends, so there is always room for a blank after the last tile.
            yield Row.of(f"{sheet.title}!{number}", [*cells, ""])
        yield End()


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        value = int(value)
    return "" if value is None else str(value)
