"""Sizes and boards. Both are validated, so an impossible board cannot be built."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, Self

from audit.messages import AuditError, Message, listed, quoted

BLANK = 0
MAX_SIDE = 200
MAX_TILE = 65_535  # so that a tile fits in 16 bits


@dataclass(frozen=True, order=True, slots=True)
class Size:
    rows: int
    cols: int

    def __post_init__(self) -> None:
        if not (2 <= self.rows <= MAX_SIDE and 2 <= self.cols <= MAX_SIDE):
            raise AuditError(
                Message(
                    "size-out-of-range",
                    "a board is from 2x2 to {most}x{most}, not {size}",
                    most=MAX_SIDE,
                    size=str(self),
                )
            )

    @classmethod
    def parse(cls, text: str) -> Size:
        match = re.fullmatch(
            r"\s*([0-9]{1,6})\s*[x×*]\s*([0-9]{1,6})\s*", unicodedata.normalize("NFKC", text).lower()
        )
        if not match:
            raise AuditError(
                Message(
                    "not-a-size", "{text} is not a size: write rows x columns, such as 4x4", text=quoted(text)
                )
            )
        return cls(int(match[1]), int(match[2]))

    @property
    def cells(self) -> int:
        return self.rows * self.cols

    @property
    def corners(self) -> tuple[int, ...]:
        return 0, self.cols - 1, self.cells - self.cols, self.cells - 1

    def place(self, cell: int) -> Message:
        """A cell, counted from 0 in reading order, as a person would name it."""
        return Message(
            "place", "row {row}, column {column}", row=cell // self.cols + 1, column=cell % self.cols + 1
        )

    def places(self, cells: Iterable[int], joint: Literal["and", "or"] = "and", most: int = 3) -> Message:
        return listed(map(self.place, cells), joint, most)

    def distance(self, first: int, second: int) -> int:
        """The steps from one cell to another along rows and columns."""
        return abs(first // self.cols - second // self.cols) + abs(first % self.cols - second % self.cols)

    def __str__(self) -> str:
        return f"{self.rows}x{self.cols}"


@dataclass(frozen=True, slots=True, eq=False)
class Board:
    """Distinct tiles in reading order, with one blank, written as 0."""

    size: Size
    tiles: tuple[int, ...]

    def __post_init__(self) -> None:
        if len(self.tiles) != self.size.cells:
            raise AuditError(
                Message(
                    "board-cell-count",
                    "a {size} board has {cells} cells, not {found}",
                    size=self.size,
                    cells=self.size.cells,
                    found=len(self.tiles),
                )
            )
        if len(set(self.tiles)) != len(self.tiles) or min(self.tiles) != BLANK or max(self.tiles) > MAX_TILE:
            raise AuditError(
                Message(
                    "board-bad-tiles",
                    "a board has one blank (0), and different tiles from 1 to {most}",
                    most=MAX_TILE,
                )
            )

    @classmethod
    def parse(cls, text: str) -> Self:
        """Parse the form that `str` gives: `3 1 2/4 5 6/7 8 0`. `audit.typed` reads what people type."""
        if not re.fullmatch(r"[0-9]{1,5}(?:[ /][0-9]{1,5})*", text):
            raise AuditError(
                Message("board-not-in-plain-form", "{text} is not a board such as 1 2/3 0", text=quoted(text))
            )
        return cls.from_rows([[*map(int, row.split())] for row in text.split("/")])

    @classmethod
    def from_rows(cls, rows: Sequence[Sequence[int]]) -> Self:
        if len({len(row) for row in rows}) != 1:
            raise AuditError(Message("board-ragged", "the rows of a board all have the same length"))
        return cls(Size(len(rows), len(rows[0])), tuple(int(tile) for row in rows for tile in row))

    @property
    def blank(self) -> int:
        """The blank's cell, counted from 0 in reading order."""
        return self.tiles.index(BLANK)

    @property
    def grid(self) -> tuple[tuple[int, ...], ...]:
        cols = self.size.cols
        return tuple(self.tiles[start : start + cols] for start in range(0, len(self.tiles), cols))

    @property
    def labels(self) -> tuple[tuple[str, ...], ...]:
        return tuple(tuple(map(str, row)) for row in self.grid)

    def swapped(self, first: int, second: int) -> Board:
        """This board with the contents of two cells exchanged."""
        tiles = list(self.tiles)
        tiles[first], tiles[second] = tiles[second], tiles[first]
        return Board(self.size, tuple(tiles))

    def __eq__(self, other: object) -> bool:
        """Also true between this class and the public one, which only reads more forms of text."""
        return isinstance(other, Board) and self.tiles == other.tiles and self.size == other.size

    def __hash__(self) -> int:
        return hash((self.size, self.tiles))

    def __str__(self) -> str:
        return grid_text(self.grid)


def grid_text(rows: Iterable[Iterable[object]]) -> str:
    """The one-line form that every report uses: `3 1 2/4 5 6/7 8 0`."""
    return "/".join(" ".join(map(str, row)) for row in rows)
