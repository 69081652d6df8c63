"""An image at the size that we work at, and the way back to its own pixels."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from PIL import Image

from audit.readings.values import Crop, Quad
from audit.vision.picture.geometry import Floats, Grid, Pixels
from audit.vision.shot import cropped_box

MOST_PIXELS = 1_400_000  # finding landmarks takes about 250 bytes a pixel
FEWEST_PIXELS = 300_000  # a smaller image is enlarged, so that its tiles hold whole landmarks
MOST_ENLARGEMENT = 2.0
FAINTEST_LANDMARK = 0.008  # SIFT's contrast, a fifth of its default: skies and fur are faint
MOST_LANDMARKS = 8000  # matching is quadratic in these
DESCRIPTOR_LENGTH = 128


@dataclass(frozen=True, slots=True)
class Landmarks:
    points: Floats
    sizes: Floats
    descriptors: Floats  # of unit length

    def within(self, grid: Grid) -> "Landmarks":
        kept = grid.holds(self.points)
        return Landmarks(self.points[kept], self.sizes[kept], self.descriptors[kept])


class View:
    def __init__(self, image: Image.Image, crop: Crop | None = None) -> None:
        left, top, right, bottom = box = cropped_box(np.asarray(image), crop)
        width, height = right - left, bottom - top
        area = width * height
        zoom = min((np.clip(area, FEWEST_PIXELS, MOST_PIXELS) / area) ** 0.5, MOST_ENLARGEMENT)
        size = max(round(width * zoom), 1), max(round(height * zoom), 1)
        part = image.crop(box)
        self.pixels: Pixels = np.asarray(part.resize(size, Image.Resampling.BICUBIC))
        self.extent = np.array(size)
        self._corner = np.array([left, top])
        self._zoom = self.extent / (width, height)

    @cached_property
    def landmarks(self) -> Landmarks:
        grey = cv2.cvtColor(self.pixels, cv2.COLOR_RGB2GRAY)
        sift = cv2.SIFT.create(contrastThreshold=FAINTEST_LANDMARK)
        found = {point.pt: point for point in sift.detect(grey, None)}
        points = sorted(found.values(), key=lambda point: (-point.response, point.pt))[:MOST_LANDMARKS]
        if not points:
            return Landmarks(np.empty((0, 2)), np.empty(0), np.empty((0, DESCRIPTOR_LENGTH)))
        # Tiles slide and never turn, and upright descriptors tell more places apart.
        for point in points:
            point.angle = 0
        described, counts = sift.compute(grey, points)
        return Landmarks(
            np.array([point.pt for point in described]),
            np.array([point.size for point in described]),
            np.sqrt(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)),
        )

    def quads(self, grid: Grid) -> tuple[Quad, ...]:
        """The grid's cells in the pixels of the whole image."""
        starts, ends = (
            ((grid.centres + side * grid.pitch / 2 + 0.5) / self._zoom + self._corner).tolist()
            for side in (-1, 1)
        )
        return tuple(
            ((left, top), (right, top), (right, bottom), (left, bottom))
            for (left, top), (right, bottom) in zip(starts, ends, strict=True)
        )
