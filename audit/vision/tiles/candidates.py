"""Decide which rectangle of a grid is the board, from the numbers that its cells show."""

from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np

from audit.puzzle.board import Size
from audit.vision.cells.lattice import Place, project
from audit.vision.pixels import Array
from audit.vision.tiles.crops import Face
from audit.vision.tiles.cutout import Cell, Grid
from audit.vision.tiles.evidence import glanced, likeliest, recognize

PROBES = 5  # cells read before the rest of a grid is thought worth reading
SAME_PLACE = 0.25  # in cells: the most that two sights of one cell differ by, at any corner
MOST_TRIMMED = 3  # rows or columns of other things (timers, buttons) in line with one side of a board


@dataclass(frozen=True, slots=True)
class Layout:
    """A rectangle of a grid."""

    grid: Grid
    left: int
    top: int
    size: Size
    distinct: int  # how many different numbers it shows that a board of its size could hold
    around: dict[Place, int]  # the numbers that the grid shows outside it

    @property
    def places(self) -> list[Place]:
        return [(self.left + c, self.top + r) for r in range(self.size.rows) for c in range(self.size.cols)]

    @property
    def cells(self) -> list[Cell]:
        return [self.grid.cells[place] for place in self.places]

    @property
    def completeness(self) -> float:
        return min(self.distinct / (self.size.cells - 1), 1)

    @property
    def faces(self) -> list[Face]:
        return [cell.face for cell in self.cells]

    @property
    def area(self) -> float:
        return float(cv2.contourArea(cv2.convexHull(self.quads.reshape(-1, 2).astype(np.float32))))

    @property
    def quads(self) -> Array:
        corners = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])
        return project(self.grid.matrix, np.array(self.places)[:, None] + corners)

    def overlaps(self, other: "Layout") -> bool:
        return self._holds_centre(other) or other._holds_centre(self)

    def _holds_centre(self, other: "Layout") -> bool:
        col, row = project(np.linalg.inv(self.grid.matrix), other.quads.mean(axis=(0, 1)))
        return bool(
            -0.5 < col - self.left < self.size.cols - 0.5 and -0.5 < row - self.top < self.size.rows - 0.5
        )


def cells_in_common(quads: Array, others: Array) -> list[tuple[int, int]]:
    """Pairs of a cell of one board and a cell of another that lie in one place, the same way up."""
    side = np.linalg.norm(quads[:, 2] - quads[:, 0], axis=1).mean() / np.sqrt(2)
    apart = np.abs(quads[:, None] - others).max(axis=(2, 3))
    return [(mine, theirs) for mine, theirs in np.argwhere(apart < SAME_PLACE * side).tolist()]


def find_layout(grid: Grid, size: Size | None) -> Layout | None:
    """The rectangle that comes nearest to a set of tiles, or None if the grid is not one of numbers."""
    inked = [face for place in grid.labelled if (face := grid.cells[place].face).digits is not None]
    probes = inked[:: max(len(inked) // PROBES, 1)][:PROBES]
    # Bars and rings, of which patterns are full, read as 1, 11 and 0.
    if len(set(glanced(probes)) - {None, 0, 1, 11}) < (2 if len(probes) == PROBES else 1):
        return None
    cols, rows = np.max(list(grid.cells), axis=0).tolist()
    core = {(c, r): cell.face for (c, r), cell in grid.cells.items() if 0 <= c < cols and 0 <= r < rows}
    ring = {p: cell.face for p, cell in grid.cells.items() if p not in core and cell.face.digits is not None}
    numbers = glanced(list(ring.values()))
    faces = core | {place: ring[place] for place, number in zip(ring, numbers, strict=True) if number}
    recognize(faces.values())
    shown = {place: number for place, face in faces.items() if (number := likeliest(face))}
    return _best_rectangle(grid, shown, size)


def _best_rectangle(grid: Grid, shown: dict[Place, int], size: Size | None) -> Layout | None:
    cols, rows = np.max(list(grid.cells), axis=0).tolist()
    if len(shown) < 3:
        return None
    (left, top), (right, bottom) = np.min(list(shown), axis=0).tolist(), np.max(list(shown), axis=0).tolist()
    if size:
        spans = [
            (c, c + size.cols - 1, r, r + size.rows - 1)
            for c, r in product(range(-1, cols - size.cols + 2), range(-1, rows - size.rows + 2))
        ]
    else:
        trims = product(range(MOST_TRIMMED + 1), repeat=4)
        spans = [(left + a, right - b, top + c, bottom - d) for a, b, c, d in trims]
    best, best_score = None, -np.inf
    for c0, c1, r0, r1 in spans:
        cells = (c1 - c0 + 1) * (r1 - r0 + 1)
        if c1 <= c0 or r1 <= r0 or (cells < best_score and not size):
            continue
        numbers = [number for (c, r), number in shown.items() if c0 <= c <= c1 and r0 <= r <= r1]
        distinct = len({number for number in numbers if number <= cells})
        # A cell with no number counts against a rectangle more than one with a wrong number does.
        score = distinct - 0.1 * (len(numbers) - distinct) - 0.6 * abs(cells - 1 - len(numbers))
        if score > best_score:
            around = {(c, r): n for (c, r), n in shown.items() if not (c0 <= c <= c1 and r0 <= r <= r1)}
            best, best_score = Layout(grid, c0, r0, Size(r1 - r0 + 1, c1 - c0 + 1), distinct, around), score
    return best
