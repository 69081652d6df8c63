"""What a reader hands on: a sound board, or a doubt with its evidence."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from pathlib import Path
from typing import TYPE_CHECKING

from audit.messages import AuditError, Message
from audit.puzzle.board import Board, Size, grid_text

if TYPE_CHECKING:
    from audit.puzzle.arrays import Boards, Counts

Crop = tuple[int, int, int, int]  # left, top, width, height
Point = tuple[float, float]
Quad = tuple[Point, Point, Point, Point]  # a cell's corners, clockwise from its top left
# Each tile's label, by its number from 1, where the tiles do not show those numbers: ("A", "B", ...).
Labels = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Doubt:
    """Why no board can be trusted. With a best reading it is a misread; with none, unreadable."""

    # A plain clause with no file name, capital or full stop: "row 2, column 3 is 6 or 9".
    reason: Message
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
    as_shown: Labels = ()
    caveat: Message | None = None  # what a sound reading takes for granted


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
    as_shown: Labels = ()
    page: int = 0  # of the image, from 0
    frame: bytes = b""  # an encoded image that is no file of its own, such as a frame of a recording
    key: str = ""  # names that frame in a folder's corrections
    set_aside: bool = False  # a person marked it as no trial, or as no goal
    recast: bool = False  # a person made this goal a trial, or this trial a goal


TYPED = Detail()


@dataclass(frozen=True, slots=True)
class Reading:
    source: str
    result: Board | Doubt
    detail: Detail = TYPED
    # The goals in the board's own row. None leaves those of the row above; () says that it has none.
    goals: tuple[StatedGoal, ...] | None = None


@dataclass(frozen=True, slots=True)
class Stack:
    """Plain typed boards of one size, which are too many to be worth an object each."""

    sources: Sequence[str]
    size: Size
    boards: Boards
    goals: Sequence[tuple[StatedGoal, ...]] = ()  # each as in `Reading.goals`
    goal_of_row: Counts | None = None  # for each board, an index into `goals`, or -1 for an empty cell
    details: Sequence[Detail] | None = None

    def readings(self) -> list[Reading]:
        return [
            Reading(
                self.sources[row],
                Board(self.size, tuple(tiles)),
                self.details[row] if self.details else TYPED,
            )
            for row, tiles in enumerate(self.boards.tolist())
        ]


class Authority(IntEnum):
    """Who stated a goal. The first that speaks for a trial decides."""

    FLAG = 0
    PROTOCOL = 1
    PAGE = 2
    CAPTURE = 3
    INPUT = 4


@dataclass(frozen=True, slots=True)
class Scope:
    """Where a goal was found, which decides the trials that it rules."""

    folder: Path | None
    span: int | None = None  # the file that it stands in among trials; with none, it rules the folder
    position: int = 0  # of the trial that follows it there
    named: bool = False  # its file was named as an input, and not met in a folder


def upward(folder: Path | None) -> list[Path]:
    """The folders whose goals may rule this one, from the nearest."""
    return [folder, *folder.parents] if folder else []


@dataclass(frozen=True, slots=True)
class StatedGoal:
    """A goal that the user gave, or that was found among the inputs."""

    origin: str | Message
    goal: Board | str | Doubt  # a board, a goal's name, or why it could not be read
    size: Size | None = None  # a name with no size holds for every size
    authority: Authority = Authority.INPUT
    detail: Detail = TYPED
    implied: bool = False  # a name or a sentence only hints at a goal, and the board is in order
    won: Path | None = None  # the screen on which the game declared a win at this goal
    scope: Scope | None = None  # with none, it rules every trial

    def speaks_for(self, size: Size) -> bool:
        return self.size in (None, size) and not isinstance(self.goal, Doubt)


@dataclass(frozen=True, slots=True)
class Notice:
    """Something about the inputs that the user should know, such as a file that was passed over."""

    message: Message


@dataclass(frozen=True, slots=True)
class Provenance:
    """A sentence on how the trials were made."""

    message: Message


class Observed(StrEnum):
    NO_WIN = "no-win"
    DEAD_END = "dead-end"
    ILLEGAL_MOVE = "illegal-move"
    OTHER_SIZES = "other-sizes"


@dataclass(frozen=True, slots=True)
class Observation:
    """What the game itself was seen to do, apart from its deals."""

    kind: Observed
    size: Size | None
    message: Message
    images: tuple[Path, ...] = ()
    board: Board | None = None


Found = Reading | Stack | StatedGoal | Notice | Provenance | Observation
