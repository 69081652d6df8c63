"""What a reader hands on: a sound board, or a doubt with its evidence."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import TYPE_CHECKING

from audit.errors import AuditError
from audit.puzzle.board import Board, Size, grid_text

if TYPE_CHECKING:
    from audit.puzzle.arrays import Boards

Crop = tuple[int, int, int, int]  # left, top, width, height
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

    @property
    def size(self) -> Size | None:
        """The size of the best reading, if it is a whole rectangle."""
        if len({len(row) for row in self.best}) != 1:
            return None
        try:
            return Size(len(self.best), len(self.best[0]))
        except AuditError:
            return None

    def __str__(self) -> str:
        return grid_text(self.best)


@dataclass(frozen=True, slots=True)
class Sighting:
    """What one image shows."""

    result: Board | Doubt
    read_by: str = "ocr"
    # Where each cell lies, in reading order, in the pixels of the image as `load_image` returns it.
    quads: tuple[Quad, ...] = ()


@dataclass(frozen=True, slots=True)
class Claim:
    """A person's own working, as they recorded it."""

    inversions: int | None = None
    blank_row: int | None = None
    solvable: bool | None = None


@dataclass(frozen=True, slots=True)
class Detail:
    """How a reading came about."""

    read_by: str = "typed"
    image: Path | None = None
    quads: tuple[Quad, ...] = ()
    confirmed: bool = False  # a person looked twice, so an impossible set of tiles is the game's fault
    first_reading: str = ""  # what the reader made of an image before a person decided
    claim: Claim | None = None
    note: str = ""


TYPED = Detail()


@dataclass(frozen=True, slots=True)
class Reading:
    source: str
    result: Board | Doubt
    detail: Detail = TYPED


@dataclass(frozen=True, slots=True)
class Stack:
    """Plain typed boards of one size, which are too many to be worth an object each."""

    sources: list[str]
    size: Size
    boards: Boards


class Authority(IntEnum):
    """Who stated a goal. The first that speaks for a size decides, and the others must not contradict it."""

    FLAG = 0
    PROTOCOL = 1
    PAGE = 2
    INPUT = 3


@dataclass(frozen=True, slots=True)
class StatedGoal:
    """A goal that the user gave, or that was found among the inputs."""

    origin: str
    goal: Board | str | Doubt  # a board, a goal's name, or why it could not be read
    size: Size | None = None  # a name with no size holds for every size
    authority: Authority = Authority.INPUT
    for_one_row: bool = False  # it stood in a table's goal column, beside a board
    detail: Detail = TYPED


@dataclass(frozen=True, slots=True)
class Notice:
    """Something about the inputs that the user should know, such as a file that was passed over."""

    message: str
