"""Look for grids in an image: first in the way that suits most screenshots, then in every other."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from audit.readings.values import Crop
from audit.vision.cells.glyphs import COLOURS, GREY, Tint, channel, find_glyphs
from audit.vision.cells.grid import shrunk
from audit.vision.cells.labels import DIGIT_GAP, SPACE_GAP, join_glyphs, pooled
from audit.vision.cells.lattice import best_apart, find_lattices, project
from audit.vision.pixels import Array, Pixels
from audit.vision.shot import cropped_box
from audit.vision.tiles.crops import Ink
from audit.vision.tiles.cutout import Grid, cut_grid

MOST_PIXELS = 15_000_000  # searched; a 5K screen stays whole, and a photo's digits are large
USUAL_PIXELS = 2_500_000  # in the finest level of an ordinary search
GRIDS_A_SEARCH = 4


@dataclass(frozen=True, slots=True)
class Search:
    tints: Sequence[Tint] = (GREY,)
    cores: Sequence[float] = (0.5,)  # see find_glyphs
    least_chance: float = 0.25  # that a glyph is a digit
    widest_gap: float = DIGIT_GAP
    unruled: bool = False
    zoom: float = 1
    degrees: float = 0


QUICK = Search()
# For a board on its side, upside down, or tilted by more than a lattice follows.
TURNS = (90, 270, 180, 35, 325, 55, 305, 135, 225)
THOROUGH = (
    Search(cores=(0.35, 0.65), least_chance=0.1, unruled=True),  # hairlines, and digits that touch something
    Search((GREY, *COLOURS)),  # ink that differs from its tile in hue alone, as over a photo
    Search(zoom=2),  # tiny digits
    Search(widest_gap=SPACE_GAP),  # twelve printed as "1 2"
    Search(least_chance=0.01),  # a font unlike any that the spotter has seen
)


@dataclass(frozen=True, slots=True)
class View:
    """The part of an image that is searched."""

    pixels: Pixels
    to_loaded: Array  # maps these pixels to those of the image as it was loaded

    @classmethod
    def of(cls, image: Pixels, crop: Crop | None) -> "View":
        box = cropped_box(image, crop)
        factor = int(np.ceil(np.sqrt((box[2] - box[0]) * (box[3] - box[1]) / MOST_PIXELS)))
        pixels, _ = shrunk(image[box[1] : box[3], box[0] : box[2]], factor)
        return cls(pixels, np.array([[factor, 0, box[0]], [0, factor, box[1]], [0, 0, 1]], float))

    @property
    def area(self) -> float:
        """In the loaded image's pixels."""
        return float(self.pixels.shape[0] * self.pixels.shape[1] * np.linalg.det(self.to_loaded))

    def box_around(self, points: Array) -> Crop:
        """The smallest box within this view that holds these points of the loaded image."""
        low, high = project(self.to_loaded, np.array([(0, 0), self.pixels.shape[1::-1]]))
        inside = points.clip(low, high).round().astype(int)
        (left, top), (width, height) = inside.min(axis=0).tolist(), np.ptp(inside, axis=0).tolist()
        return left, top, width, height

    def turned(self, degrees: float) -> "View":
        if not degrees:
            return self
        height, width = self.pixels.shape[:2]
        turn = np.vstack([cv2.getRotationMatrix2D((0, 0), degrees, 1), (0, 0, 1)])
        corners = (
            np.array([(0, 0), (width - 1, 0), (0, height - 1), (width - 1, height - 1)]) @ turn[:2, :2].T
        )
        turn[:2, 2] = -corners.min(axis=0)
        shape = np.rint(np.ptp(corners, axis=0) + 1).astype(int).tolist()
        pixels = cv2.warpAffine(self.pixels, turn[:2], shape, borderMode=cv2.BORDER_REPLICATE)
        return View(pixels, self.to_loaded @ np.linalg.inv(turn))


def find_grids(view: View, search: Search) -> list[Grid]:
    """The likeliest grids, best first."""
    view = view.turned(search.degrees)
    scale = 1.0
    while view.pixels.shape[0] * view.pixels.shape[1] * scale**2 > USUAL_PIXELS:
        scale /= 2
    inks = [Ink(tint, light) for tint in search.tints for light in (False, True)]
    by_tint = [
        pooled(
            [
                join_glyphs(
                    glyphs, inks.index(Ink(tint, glyphs.light)), search.least_chance, search.widest_gap
                )
                for core in search.cores
                for glyphs in find_glyphs(
                    channel(view.pixels, tint), scale * search.zoom, core, search.unruled
                )
            ]
        )
        for tint in search.tints
    ]
    # One tint may show the numbers free of clutter, or each tile may need a tint of its own.
    sets = [*by_tint, pooled(by_tint)] if len(by_tint) > 1 else by_tint
    lattices = best_apart([lattice for labels in sets for lattice in find_lattices(labels)])[:GRIDS_A_SEARCH]
    return [cut_grid(view.pixels, lattice, inks, view.to_loaded) for lattice in lattices]
