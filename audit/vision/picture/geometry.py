"""Where cells lie in an image. Every pair is (x, y), in the pixels of a `View`."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from audit.puzzle.board import Size

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]
Mask = NDArray[np.bool_]
Pixels = NDArray[np.uint8]


@dataclass(frozen=True, slots=True, eq=False)
class Grid:
    first: Floats  # the centre of the top left cell
    pitch: Floats  # from one cell's centre to the next
    cols: int = 1
    rows: int = 1

    @property
    def size(self) -> Size:
        return Size(self.rows, self.cols)

    @property
    def places(self) -> Ints:
        """Each cell's (column, row), in reading order."""
        rows, cols = np.divmod(np.arange(self.rows * self.cols), self.cols)
        return np.column_stack([cols, rows])

    @property
    def centres(self) -> Floats:
        return self.centre(self.places)

    @property
    def corners(self) -> tuple[int, ...]:
        cells = self.rows * self.cols
        return 0, self.cols - 1, cells - self.cols, cells - 1

    def centre(self, places: Ints) -> Floats:
        return np.asarray(self.first + places * self.pitch)

    def place(self, points: Floats) -> Ints:
        """The (column, row) that each point falls in, as though the grid went on for ever."""
        return np.asarray(np.rint((points - self.first) / self.pitch), dtype=int)

    def holds(self, points: Floats) -> Mask:
        places = self.place(points)
        return np.asarray(((places >= 0) & (places < (self.cols, self.rows))).all(axis=1))

    def part(self, left: int, top: int, cols: int, rows: int) -> Grid:
        return Grid(self.centre(np.array([left, top])), self.pitch, int(cols), int(rows))


@dataclass(frozen=True, slots=True, eq=False)
class Layout:
    """A grid on a shot, and the grid on the goal that its tiles were cut by."""

    shot: Grid
    goal: Grid
    # Shot pixels to a goal pixel, within a tile. With gaps in only one image, the pitches don't give this.
    scale: Floats
