"""The part of an image that is searched, which may be shrunk, turned or straightened."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from audit.readings.values import Crop
from audit.vision.cells.grid import Grid, affine, project, shrunk, warped
from audit.vision.cells.limits import CELLS
from audit.vision.pixels import Array, Pixels
from audit.vision.shot import cropped_box


@dataclass(frozen=True, slots=True)
class Region:
    pixels: Pixels
    to_image: Array  # homography from these pixels to those of the whole image
    low: Array  # the top left and the bottom right of all that may be looked at, in the image
    high: Array

    @classmethod
    def of(cls, image: Pixels, crop: Crop | None) -> "Region":
        left, top, right, bottom = cropped_box(image, crop)
        factor = math.ceil(math.sqrt((right - left) * (bottom - top) / CELLS.most_pixels))
        pixels, to_small = shrunk(np.ascontiguousarray(image[top:bottom, left:right]), factor)
        to_image = affine(1, left, top) @ np.linalg.inv(to_small)
        return cls(pixels, to_image, np.array([left, top]), np.array([right, bottom]))

    @property
    def area(self) -> float:
        return float(np.prod(self.high - self.low))

    def box_around(self, points: Array) -> Crop:
        """The smallest box within bounds that holds these points of the image."""
        inside = points.clip(self.low, self.high).round().astype(int)
        (left, top), (width, height) = inside.min(axis=0).tolist(), np.ptp(inside, axis=0).tolist()
        return left, top, width, height

    def shows(self, points: Array) -> bool:
        """Whether all of these points of the region lie within the image."""
        in_image = project(self.to_image, points)
        return bool(((in_image >= self.low) & (in_image <= self.high)).all())

    def shown(self, to_region: Array, shape: tuple[int, int]) -> Pixels:
        """A mask that is 1 where `to_region` leads to a point within the image."""
        to_bounds = np.linalg.inv(affine((self.high - self.low) / 16, *self.low)) @ self.to_image @ to_region
        framed = np.pad(np.ones((16, 16), np.uint8), 1)
        return warped(framed, affine(1, 1, 1) @ to_bounds, shape, cv2.INTER_NEAREST)

    def turned(self, degrees: float) -> "Region":
        if not degrees:
            return self
        height, width = self.pixels.shape[:2]
        turn = np.vstack([cv2.getRotationMatrix2D((0, 0), degrees, 1), (0, 0, 1)])
        corners = project(turn, np.array([(0, 0), (width, 0), (0, height), (width, height)]))
        back = np.linalg.inv(affine(1, *-corners.min(axis=0)) @ turn)
        across, down = np.rint(np.ptp(corners, axis=0)).astype(int).tolist()
        return Region(warped(self.pixels, back, (across, down)), self.to_image @ back, self.low, self.high)

    def around(self, grid: Grid, cell: int) -> tuple["Region", Grid]:
        """The straightened region of a grid and the ring around it, at about `cell` pixels a cell."""
        grid = grid.mapped(np.linalg.inv(self.to_image))
        sides = np.hypot(*grid.steps.T)
        pitch = sides * cell / math.sqrt(sides.prod())
        flat = Grid(affine(pitch, *1.5 * pitch), grid.rows, grid.cols)
        back = grid.matrix @ np.linalg.inv(flat.matrix)
        source, to_source = shrunk(self.pixels, int(sides.min() / cell + CELLS.shrink_early))
        across, down = np.rint(pitch * (grid.cols + 2, grid.rows + 2)).astype(int).tolist()
        pixels = warped(source, to_source @ back, (across, down), cv2.INTER_CUBIC)
        return Region(pixels, self.to_image @ back, self.low, self.high), flat
