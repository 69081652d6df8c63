"""An image at the size that pictures are matched at, with its keypoints and samples of its cells."""

import math
from dataclasses import dataclass
from functools import cache, cached_property, partial

import cv2
import numpy as np

from audit.readings.values import Crop, Quad
from audit.vision.cells.edges import grids_from_edges
from audit.vision.cells.grid import Grid, affine, project, shrunk
from audit.vision.picture_limits import FINDING
from audit.vision.pixels import Array, Pixels
from audit.vision.shot import cropped_box


@dataclass(frozen=True, slots=True)
class Keypoints:
    points: Array
    sizes: Array
    descriptors: Array  # of unit length

    def only(self, kept: Array) -> "Keypoints":
        return Keypoints(self.points[kept], self.sizes[kept], self.descriptors[kept])


class Scene:
    def __init__(self, image: Pixels, crop: Crop | None = None) -> None:
        left, top, right, bottom = cropped_box(image, crop)
        self.pixels, zoom = _resized(image[top:bottom, left:right], FINDING.most_pixels, 1)
        self.from_image = affine(zoom) @ affine(1, -left, -top)
        self.shape = image.shape[:2]
        self.extent = np.array(self.pixels.shape[1::-1])
        self._pyramid = [self.pixels]
        self.edge_grids = cache(partial(grids_from_edges, self.pixels))  # of a size, or of any

    @cached_property
    def keypoints(self) -> Keypoints:
        grey = cv2.cvtColor(self.pixels, cv2.COLOR_RGB2GRAY)
        left, top, width, height = cv2.boundingRect(cv2.Canny(grey, 10, 30))
        if min(width, height) > 1:
            grey, zoom = _resized(grey[top : top + height, left : left + width], FINDING.keypoint_pixels)
            sift = cv2.SIFT.create(contrastThreshold=FINDING.faintest_keypoint)
            found = {point.pt: point for point in sift.detect(grey, None)}
            points = sorted(found.values(), key=lambda point: (-point.response, point.pt))[
                : FINDING.most_keypoints
            ]
            # Tiles slide and never turn, and upright descriptors tell more places apart.
            for point in points:
                point.angle = 0
            described, counts = sift.compute(grey, points)
            if described:
                return Keypoints(
                    (np.array([point.pt for point in described]) + 0.25) / zoom + (left, top),
                    np.array([point.size for point in described]) / zoom.mean(),
                    np.sqrt(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)),
                )
        return Keypoints(np.empty((0, 2)), np.empty(0), np.empty((0, 128)))

    def shows(self, grid: Grid, reach: float) -> Array:
        """For each cell, whether the image holds it to `reach` cells from its centre."""
        corners = grid.at(np.array(grid.places)[:, None] + reach * np.array([(-1, -1), (1, 1)]))
        return np.asarray(((corners >= 0) & (corners <= self.extent)).all(axis=(1, 2)))

    def quads_of(self, grid: Grid) -> tuple[Quad, ...]:
        """A grid's cells, in the pixels of the whole image."""
        return grid.mapped(np.linalg.inv(self.from_image)).as_quads()

    def holds(self, grid: Grid, margin: float) -> bool:
        """Whether the image reaches so many cells beyond at least two sides of the grid."""
        middle, reach = (
            np.array([grid.cols - 1, grid.rows - 1]) / 2,
            np.array([grid.cols, grid.rows]) / 2 + margin,
        )
        points = grid.at(middle + np.vstack([np.eye(2), -np.eye(2)]) * reach)
        return bool(((points >= 0) & (points <= self.extent)).all(axis=1).sum() >= 2)

    def colours_at(self, points: Array) -> Array:
        """The colours at these points. A point beyond the image takes the colour of the nearest edge."""
        source, to_source = self._smoothed(2)
        x, y = np.moveaxis(project(to_source, points).astype(np.float32) - 0.5, -1, 0)
        return cv2.remap(source, x, y, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE).astype(float)

    def _smoothed(self, spacing: float) -> tuple[Pixels, Array]:
        """The image, halved while its pixels stay within this spacing, and the homography to it."""
        level = int(math.log2(max(spacing, 1)))
        while len(self._pyramid) <= level:
            self._pyramid.append(shrunk(self._pyramid[-1], 2)[0])
        return self._pyramid[level], affine(0.5**level)

    def straightened(self, grid: Grid, cell: int, margin: int = 0) -> Pixels:
        source, to_source = self._smoothed(np.hypot(*grid.steps.T).min() / cell * 1.3)
        return grid.mapped(to_source).straightened(source, cell, margin)

    def sample(self, grid: Grid, window: Array, side: int, margin: int = 0) -> Array:
        """The middle of each cell as a square of smoothed colours, with `margin` more samples all round.

        `window` is the square's width and height in cells. Nothing outside it bleeds into it.
        """
        full = side + 2 * margin
        spacing = (np.hypot(*grid.steps.T) * window).min() / side
        source, to_source = self._smoothed(spacing / 1.4)
        # Two points a sample, so that fine texture does not turn into false patterns.
        offsets = ((np.arange(2 * full) + 0.5) / 2 - full / 2) / side
        xs = (np.arange(grid.cols)[:, None] + offsets * window[0]).ravel().astype(np.float32)
        ys = (np.arange(grid.rows)[:, None] + offsets * window[1]).ravel().astype(np.float32)
        matrix = affine(1, -0.5, -0.5) @ to_source @ grid.matrix
        points = cv2.perspectiveTransform(cv2.merge(np.meshgrid(xs, ys)), matrix)
        dense = cv2.remap(
            source, points[..., 0], points[..., 1], cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE
        )
        mosaic = cv2.resize(dense.astype(np.float32), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        cells = mosaic.reshape(grid.rows, full, grid.cols, full, 3).swapaxes(1, 2).reshape(-1, full, full, 3)
        return np.stack([cv2.GaussianBlur(cell, (5, 5), FINDING.blur) for cell in cells])


@dataclass(frozen=True, slots=True)
class Layout:
    """A grid on a shot and one on its goal, whose cells are to be compared."""

    shot: Grid
    goal: Grid
    # The share of a shot's cell, across and down, that the whole of a goal's cell covers. Gaps change it.
    zoom: tuple[float, float] = (1.0, 1.0)

    @property
    def is_sound(self) -> bool:
        """Whether both grids could be those of a board. Aligning unrelated images can fold them up."""
        outlines = (grid.corners.astype(np.float32) for grid in (self.shot, self.goal))
        return all(map(cv2.isContourConvex, outlines)) and 0.6 < min(self.zoom) <= max(self.zoom) < 1.6

    def part(self, left: int, top: int, cols: int, rows: int) -> "Layout":
        return Layout(self.shot.part(left, top, cols, rows), self.goal.part(left, top, cols, rows), self.zoom)


def _resized(pixels: Pixels, area: int, most: float = FINDING.most_enlargement) -> tuple[Pixels, Array]:
    """The image at about this many pixels, and the zoom across and down."""
    extent = np.array(pixels.shape[1::-1])
    zoom = min(math.sqrt(area / extent.prod()), most)
    width, height = np.maximum(np.rint(extent * zoom), 1).astype(int).tolist()
    how = cv2.INTER_AREA if zoom <= 1 else cv2.INTER_CUBIC
    return cv2.resize(pixels, (width, height), interpolation=how), (width, height) / extent


def colours_of(pixels: Pixels) -> Array:
    """The share of each coarse colour, apart from the commonest, which is likely to be the background."""
    counts = cv2.calcHist([pixels], [0, 1, 2], None, [8] * 3, [0, 256] * 3).ravel()
    counts[counts.argmax()] = 0
    return np.asarray(counts / max(counts.sum(), 1))
