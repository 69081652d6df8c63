"""Recognise the tiles of a board that was read, in a frame that could not be."""

from functools import cached_property

import cv2
import numpy as np

from audit.deals.frames import Pixels
from audit.deals.limits import LIMITS
from audit.puzzle.board import BLANK, Board
from audit.readings.values import Labels, Quad
from audit.vision.cells.grid import Grid

Cells = tuple[int | None, ...]  # the tile in each cell, in reading order, where it is known

CELL = 40  # pixels a cell
INSET = 7  # pixels left off each side of a tile: its border, and the slack for a grid that is a little off
FLAT = 3.0  # grey levels of deviation; a tile with less is too plain to recognise
TWIN = 0.01  # correlation; two cells whose matches to one tile are this close both show it


class KnownTiles:
    def __init__(self, pixels: Pixels, board: Board, quads: tuple[Quad, ...], as_shown: Labels) -> None:
        self.pixels, self.board, self.quads, self.as_shown = pixels, board, quads, as_shown

    @cached_property
    def _grid(self) -> Grid:
        return Grid.from_quads(self.quads, self.board.size)

    @cached_property
    def _faces(self) -> dict[int, Pixels]:
        cells = zip(self.board.tiles, map(_inner, _cells(self._grid, self.pixels)), strict=True)
        return {tile: face for tile, face in cells if tile != BLANK and face.std() > FLAT}

    def find(self, pixels: Pixels) -> Cells:
        """Which tile shows in each cell of another frame of the same screen."""
        if pixels.shape != self.pixels.shape:
            return (None,) * self.board.size.cells
        found = [_best(cell, self._faces) for cell in _cells(self._grid, pixels)]
        # A half-covered tile can resemble another, which then shows better in its own cell.
        best = {tile: score for score, tile in sorted(found)}
        return tuple(
            tile if LIMITS.same_tile <= score >= best[tile] - TWIN else None for score, tile in found
        )


def _cells(grid: Grid, pixels: Pixels) -> list[Pixels]:
    grey = cv2.GaussianBlur(cv2.cvtColor(grid.straightened(pixels, CELL), cv2.COLOR_RGB2GRAY), (3, 3), 0)
    return [np.asarray(cell) for row in np.vsplit(grey, grid.rows) for cell in np.hsplit(row, grid.cols)]


def _inner(cell: Pixels) -> Pixels:
    return cell[INSET:-INSET, INSET:-INSET]


def _best(cell: Pixels, faces: dict[int, Pixels]) -> tuple[float, int]:
    if not faces or _inner(cell).std() <= FLAT:
        return 0.0, BLANK
    # Correlation ignores a dimmed screen, and its absolute value a tile whose colours are inverted.
    return max(
        (float(np.abs(cv2.matchTemplate(cell, face, cv2.TM_CCOEFF_NORMED)).max()), tile)
        for tile, face in faces.items()
    )


def compare(first: Cells, second: Cells) -> tuple[int, int]:
    """How many cells are known in both, and in how many of those they differ."""
    shared = [(a, b) for a, b in zip(first, second, strict=True) if a is not None and b is not None]
    return len(shared), sum(a != b for a, b in shared)
