"""The form that every typed source is brought to, and the limits that all of them keep."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from audit.puzzle.arrays import Boards

MAX_LINE_CHARACTERS = 2_000_000  # room for the largest board and its goal in one row
MAX_NESTING = 32
MAX_WORKBOOK_BYTES = 200_000_000  # unpacked


class Refused(Exception):
    """The rest of a source cannot be read. The message is the cause."""

    def __init__(self, cause: str, place: str = "") -> None:
        super().__init__(cause)
        self.place = place


@dataclass(slots=True)
class Row:
    place: str  # a line number, or `Sheet!7`
    cells: Sequence[str]
    text: str  # the whole row, with its separators

    @classmethod
    def of(cls, place: str, cells: Sequence[str]) -> Row:
        return cls(place, cells, "\t".join(cells))


@dataclass(slots=True)
class Fault:
    """A place that should hold a board, and does not."""

    place: str
    cause: str


@dataclass(slots=True)
class Repeat:
    """Lines that are written exactly like the one before them, with their numbers already taken out."""

    first_line: int
    lines: list[str]
    numbers: Boards
    numbers_before: tuple[int, ...]

    def rows(self) -> Iterator[Row]:
        return (Row(str(number), [line], line) for number, line in enumerate(self.lines, self.first_line))


class End:
    """The end of a sheet or of a JSON value: no table or grid goes on past it."""


Entry = Row | Fault | Repeat | End
