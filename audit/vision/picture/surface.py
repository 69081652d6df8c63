"""What cells look like by themselves: plain or patterned, and what colours run along their sides."""

import numpy as np

from audit.vision.picture.geometry import Floats, Grid, Pixels
from audit.vision.picture.likeness import WINDOW, sample

Side = tuple[int, int]  # the step in (x, y) that leaves a cell by that side
SIDES: tuple[Side, ...] = ((-1, 0), (1, 0), (0, -1), (0, 1))

SAMPLES = 20  # along a cell's side
INSET = 2  # samples from a cell's edge to the strip that stands for it, clear of gaps and borders
ALONG = slice(INSET + 1, -INSET - 1)  # a side, without its corners
PLAIN = 3.0  # grey levels of variation in something of one colour
PLAIN_SHARE = 0.75  # of a plain cell; the rest may hold a small mark
BREAK = 12.0  # grey levels; a smaller step may be the picture's own shading


def plain_cells(pixels: Pixels, grid: Grid) -> list[int]:
    """The cells of one colour, or of one even gradient."""
    cells = sample(pixels, grid, WINDOW * grid.pitch / SAMPLES, SAMPLES)
    ramp = np.arange(SAMPLES)[:, None]
    for axis, along in ((1, ramp[:, None]), (2, ramp)):
        rise = cells.take(range(SAMPLES // 2, SAMPLES), axis) - cells.take(range(SAMPLES // 2), axis)
        cells = cells - along * np.median(rise, axis=(1, 2), keepdims=True) / (SAMPLES // 2)
    spread = step(cells, np.median(cells, axis=(1, 2), keepdims=True))
    return [int(cell) for cell in np.flatnonzero(np.quantile(spread, PLAIN_SHARE, axis=(1, 2)) < PLAIN)]


def strips(pixels: Pixels, grid: Grid, inset: int = INSET) -> Floats:
    """By row, column and side (in the order of SIDES), the colours along that side of the cell."""
    cells = sample(pixels, grid, grid.pitch / SAMPLES, SAMPLES)
    cells = cells.reshape(grid.rows, grid.cols, SAMPLES, SAMPLES, 3)
    ends = inset, -inset - 1
    return np.stack([*(cells[:, :, ALONG, x] for x in ends), *(cells[:, :, y, ALONG] for y in ends)], axis=2)


def step(first: Floats, second: Floats) -> Floats:
    """How far colours differ, in grey levels of the channel that differs most."""
    return np.asarray(np.abs(first - second).max(axis=-1))
