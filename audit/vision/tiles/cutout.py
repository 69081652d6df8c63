"""Cut a lattice's cells out of the image, with the ring of cells around it."""

from collections import Counter
from dataclasses import dataclass

import cv2
import numpy as np

from audit.vision.cells.glyphs import INKS, channel, distance_from
from audit.vision.cells.grid import CELL_CORNERS, Grid, Place, affine, project, shrunk, warped
from audit.vision.cells.labels import HEIGHT, INK, WIDTH
from audit.vision.cells.lattice import Lattice
from audit.vision.cells.limits import CELLS
from audit.vision.cells.region import Region
from audit.vision.pixels import Pixels
from audit.vision.tiles.crops import DIGIT, WINDOW_HEIGHT, TileCrop, crop_label
from audit.vision.tiles.limits import TILES

THUMBNAIL_CELL = 25  # pixels a side for each cell of a thumbnail


@dataclass(frozen=True, slots=True)
class CutoutCell:
    crop: TileCrop
    shift: tuple[float, float]  # how far its label stands from its place, across and down, in cells
    in_view: bool  # whether the image holds all of the space where its label would be


@dataclass(frozen=True, slots=True, eq=False)
class Cutout:
    grid: Grid  # in the pixels of the whole image
    lattice: Lattice  # in those of the region that it was found in
    cells: dict[Place, CutoutCell]
    # The grid and its ring, small and square on, in RGB and a fourth channel that is 0 beyond the image.
    thumbnail: Pixels

    @property
    def inked(self) -> list[TileCrop]:
        """The crops of the grid's own cells in which the search saw a label."""
        crops = (self.cells[place].crop for place in self.grid.places if place in self.lattice.labels)
        return [crop for crop in crops if crop.digits is not None]


def cut_out(region: Region, lattice: Lattice, moved: bool = False) -> Cutout:
    """Cut out the cells. With `moved`, the lattice is another image's, and tells only size and ink."""
    grid = lattice.grid
    labels = np.array([lattice.labels[place] for place in grid.places if place in lattice.labels])
    across = grid.steps[0]
    # A tilted label's box is taller than its digits.
    height = float(np.median(labels[:, HEIGHT]))
    height = max(
        height - 0.5 * abs(across[1] / across[0]) * float(np.median(labels[:, WIDTH])),
        TILES.untilted * height,
    )
    full_width = float(np.sort(labels[:, WIDTH])[int(len(labels) * CELLS.full_width)])
    sides = np.hypot(*grid.steps.T)
    # Sampling large digits would skip their thin strokes.
    source, to_source = shrunk(region.pixels, int(height / DIGIT + CELLS.shrink_early))
    usual_ink = Counter(labels[:, INK].tolist()).most_common(1)[0][0]
    anchor = np.zeros(2) if lattice.anchor is None else lattice.anchor

    def cut(place: Place) -> CutoutCell:
        label = None if moved else lattice.labels.get(place)
        off = np.zeros(2) if label is None else grid.place_of(label[:2]) - place - anchor
        is_alone = label is not None and lattice.anchor is not None
        zoom = DIGIT / (label[HEIGHT] if label is not None and is_alone else height)
        pitch = sides * zoom
        width = round(min(pitch[0], TILES.widest_window * DIGIT))
        own_width = full_width if label is None else label[WIDTH]
        widest = min((own_width if is_alone else full_width) * zoom, width)
        # Loose tiles are followed. Along a row, so small a miss may just be one digit of two.
        slide = _beyond(off[0], abs(full_width - own_width) / 2 / sides[0])
        centre = place + anchor + (off[0] if is_alone else slide, off[1])
        to_region = grid.matrix @ affine(1 / pitch, *centre - (width / 2, WINDOW_HEIGHT / 2) / pitch)
        how = cv2.INTER_LINEAR if label is None and not moved else cv2.INTER_CUBIC
        window = warped(source, to_source @ to_region, (width, WINDOW_HEIGHT), how)
        expected = width / 2 + (0 if is_alone else (off[0] - slide) * pitch[0])
        ink = INKS[int(usual_ink if label is None else label[INK])]
        colour = lattice.ink_colour
        plane = distance_from(window, colour) if colour else channel(window, ink.tint)
        crop = crop_label(window, plane, ink.light, expected, max(widest, DIGIT / 2))
        if label is None and crop.digits is not None:
            left, top, right, bottom = crop.box
            slide = _beyond(left + right - width, abs(widest - (right - left))) / 2 / pitch[0]
            off[1] = (top + bottom - WINDOW_HEIGHT) / 2 / pitch[1]
        # Most of the space of the widest number: a digit that lacks its very edge is still read.
        room = (width / 2, DIGIT) + TILES.in_view * CELL_CORNERS * (min(full_width * zoom, width), DIGIT)
        return CutoutCell(crop, (slide, float(off[1])), region.shows(project(to_region, room)))

    cells = {(c, r): cut((c, r)) for r in range(-1, grid.rows + 1) for c in range(-1, grid.cols + 1)}
    to_region = grid.matrix @ affine(1 / THUMBNAIL_CELL, -1.5, -1.5)
    shape = THUMBNAIL_CELL * (grid.cols + 2), THUMBNAIL_CELL * (grid.rows + 2)
    colours = warped(source, to_source @ to_region, shape, cv2.INTER_NEAREST)
    return Cutout(
        grid.mapped(region.to_image), lattice, cells, np.dstack([colours, region.shown(to_region, shape)])
    )


def _beyond(offset: float, slack: float) -> float:
    return float(np.sign(offset) * max(abs(offset) - slack, 0))
