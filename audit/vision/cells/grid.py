"""Where a board's cells lie in an image, seen square on or in perspective."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from audit.puzzle.board import Size
from audit.readings.values import Point, Quad
from audit.vision.pixels import Array, Pixels

Place = tuple[int, int]  # column, row

CELL_CORNERS = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])
SAME_PLACE = 0.25  # in cells: the most that two sights of one cell differ by, at any corner


def project(matrix: Array, points: Array) -> Array:
    mapped = points @ matrix[:, :2].T + matrix[:, 2]
    return np.asarray(mapped[..., :2] / mapped[..., 2:])


def affine(scale: float | Sequence[float] | Array, x: float = 0, y: float = 0) -> Array:
    """The homography that scales, and then shifts."""
    across, down = np.broadcast_to(scale, 2)
    return np.array([[across, 0, x], [0, down, y], [0, 0, 1]], float)


def warped(pixels: Pixels, to_pixels: Array, shape: tuple[int, int], how: int = cv2.INTER_LINEAR) -> Pixels:
    """An image of this width and height, whose points `to_pixels` maps into `pixels`."""
    # We count from a pixel's corner, and OpenCV from its centre.
    matrix = affine(1, -0.5, -0.5) @ to_pixels @ affine(1, 0.5, 0.5)
    return cv2.warpPerspective(
        pixels, matrix, shape, flags=how | cv2.WARP_INVERSE_MAP, borderMode=cv2.BORDER_REPLICATE
    )


def shrunk(pixels: Pixels, factor: int) -> tuple[Pixels, Array]:
    """The image averaged down by a whole factor, and the homography from the image to it."""
    factor = min(factor, *pixels.shape[:2])
    if factor < 2:
        return pixels, np.eye(3)
    rows, cols = pixels.shape[0] // factor, pixels.shape[1] // factor
    small = cv2.resize(pixels[: rows * factor, : cols * factor], (cols, rows), interpolation=cv2.INTER_AREA)
    return small, affine(1 / factor)


@dataclass(frozen=True, slots=True, eq=False)
class Grid:
    matrix: Array  # homography from (column, row) to pixels. Whole numbers are the centres of cells.
    rows: int
    cols: int

    @classmethod
    def from_corners(cls, corners: Quad | Array, size: Size) -> "Grid":
        """Make a grid from the board's corners, clockwise from its top left."""
        own = (CELL_CORNERS + 0.5) * (size.cols, size.rows) - 0.5
        matrix = cv2.getPerspectiveTransform(own.astype(np.float32), np.array(corners, np.float32))
        return cls(matrix, size.rows, size.cols)

    @classmethod
    def from_box(cls, left: float, top: float, right: float, bottom: float, size: Size) -> "Grid":
        return cls.from_corners(((left, top), (right, top), (right, bottom), (left, bottom)), size)

    @classmethod
    def from_quads(cls, quads: Sequence[Quad], size: Size) -> "Grid":
        """The grid of a reading."""
        corners = quads[0][0], quads[size.cols - 1][1], quads[-1][2], quads[-size.cols][3]
        return cls.from_corners(corners, size)

    @property
    def size(self) -> Size:
        return Size(self.rows, self.cols)

    @property
    def places(self) -> list[Place]:
        """Each cell's place, in reading order."""
        return [(col, row) for row in range(self.rows) for col in range(self.cols)]

    @property
    def quads(self) -> Array:
        """The corners of each cell."""
        return self.at(np.array(self.places)[:, None] + CELL_CORNERS)

    @property
    def corners(self) -> Array:
        return self.at((CELL_CORNERS + 0.5) * (self.cols, self.rows) - 0.5)

    @property
    def area(self) -> float:
        return float(cv2.contourArea(self.corners.astype(np.float32)))

    @property
    def steps(self) -> Array:
        """The pixel offsets from the middle cell to the next one across, and to the next one down."""
        middle = np.array([self.cols - 1, self.rows - 1]) / 2
        return np.asarray(self.at(middle + np.eye(2) / 2) - self.at(middle - np.eye(2) / 2))

    def at(self, places: Array) -> Array:
        return project(self.matrix, places)

    def place_of(self, points: Array) -> Array:
        return project(np.linalg.inv(self.matrix), points)

    def as_quads(self) -> tuple[Quad, ...]:
        def point(pair: list[float]) -> Point:
            return pair[0], pair[1]

        return tuple((point(a), point(b), point(c), point(d)) for a, b, c, d in self.quads.round(1).tolist())

    def part(self, left: int, top: int, cols: int, rows: int) -> "Grid":
        """A rectangle of cells, which may reach beyond this grid."""
        return Grid(self.matrix @ affine(1, left, top), int(rows), int(cols))

    def mapped(self, matrix: Array) -> "Grid":
        return Grid(matrix @ self.matrix, self.rows, self.cols)

    def turned(self) -> "Grid":
        """The same cells after a quarter turn, so that the top right one is first."""
        turn = np.array([[0, -1, self.cols - 1], [1, 0, 0], [0, 0, 1]])
        return Grid(self.matrix @ turn, self.cols, self.rows)

    def holds(self, points: Array) -> Array:
        places = self.place_of(points)
        return np.asarray(((places > -0.5) & (places < (self.cols - 0.5, self.rows - 0.5))).all(axis=-1))

    def overlaps(self, other: "Grid") -> bool:
        return bool(self.holds(other.corners.mean(axis=0)) or other.holds(self.corners.mean(axis=0)))

    def cells_in_common(self, other: "Grid") -> list[tuple[int, int]]:
        """Pairs of a cell of this grid and a cell of the other that lie in one place, the same way up."""
        apart = np.abs(self.quads[:, None] - other.quads).max(axis=(2, 3))
        close = apart < SAME_PLACE * np.sqrt(self.area / (self.rows * self.cols))
        return [(mine, theirs) for mine, theirs in np.argwhere(close).tolist()]

    def straightened(self, pixels: Pixels, cell: int, margin: int = 0) -> Pixels:
        """The board square on, at `cell` pixels a cell, with `margin` pixels more on every side."""
        source, to_source = shrunk(pixels, int(np.hypot(*self.steps.T).min() / cell))
        start = -0.5 - margin / cell
        shape = cell * self.cols + 2 * margin, cell * self.rows + 2 * margin
        return warped(source, to_source @ self.matrix @ affine(1 / cell, start, start), shape)
