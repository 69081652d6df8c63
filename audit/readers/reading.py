"""What a reader hands on: a sound board, or a doubt with its evidence."""

from dataclasses import dataclass

from audit.puzzle.board import Board

Point = tuple[float, float]
Quad = tuple[Point, Point, Point, Point]  # a cell's corners, clockwise from its top left


@dataclass(frozen=True, slots=True)
class Doubt:
    """Why no board can be trusted. With a best reading it is a misread; with none, unreadable."""

    # A plain clause with no file name, capital or full stop: "row 2, column 3 is 6 or 9".
    reason: str
    # The best reading, row by row: "7" a sound tile, "0" the blank, "6?" doubtful, "?" unread.
    best: tuple[tuple[str, ...], ...] = ()
    # The cells to look at, counted from 0 in reading order.
    cells: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class Sighting:
    """What one image shows."""

    result: Board | Doubt
    read_by: str = "ocr"
    # Where each cell lies, in reading order, in the pixels of the image as `load_image` returns it.
    quads: tuple[Quad, ...] = ()
