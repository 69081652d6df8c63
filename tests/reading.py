"""Read typed text as `run` does, and give the results in a form that is easy to compare."""

import io

from audit.puzzle.board import Board, Size
from audit.readings.collection import Readings
from audit.typed import Hints, read_typed


def readings(content, size=None, blank=None):
    found = Readings()
    data = content.encode() if isinstance(content, str) else content
    for item in read_typed(io.BytesIO(data), "in", Hints(size and Size.parse(size), blank=blank)):
        found.add(item)
    return found


def boards(content, size=None):
    """Each sound board as text, and "flagged" for any other."""
    results = [reading.result for reading in readings(content, size).in_order()]
    sound = [isinstance(result, Board) and max(result.tiles) < result.size.cells for result in results]
    return [str(result) if is_sound else "flagged" for result, is_sound in zip(results, sound, strict=True)]


def notices(content):
    return " ".join(map(str, readings(content).notices))


def workbook(*sheets, hidden=()):
    import openpyxl

    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    for at in hidden:
        book.worksheets[at].sheet_state = "hidden"
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()
