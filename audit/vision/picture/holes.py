"""Find the blank in a goal that shows one: the cell at whose sides the picture stops short."""

import numpy as np

from audit.vision.picture.geometry import Floats, Grid, Pixels
from audit.vision.picture.likeness import WINDOW, sample
from audit.vision.picture.surface import ALONG, BREAK, PLAIN, SAMPLES, plain_cells, step, strips

BROKEN_BUT_FOR = 0.35  # share of a hole's sides where the picture may happen to have its colour
STANDS_OUT = 1.5  # a patterned hole's weakest side, over nearly every other side in the picture
EDGE_SAMPLES = 3  # the width of a sharp step, after sampling's blur


def find_holes(pixels: Pixels, grid: Grid) -> list[int]:
    """The cells that may be the blank. A whole picture has none."""
    across, down = _breaks(pixels, grid)
    sides = [
        np.concatenate([across[row, max(col - 1, 0) : col + 1], down[max(row - 1, 0) : row + 1, col]])
        for col, row in grid.places
    ]
    plain = plain_cells(pixels, grid)
    holes = [cell for cell in plain if np.quantile(sides[cell], BROKEN_BUT_FOR) > BREAK]
    # A drawing's plain ground breaks off too, wherever a figure comes near. It shows in several cells.
    colours = np.median(sample(pixels, grid, WINDOW * grid.pitch / SAMPLES, SAMPLES), axis=(1, 2))
    holes = [cell for cell in holes if np.count_nonzero(step(colours[plain], colours[cell]) < PLAIN) == 1]
    if len(holes) > 1:
        # A plain tile has a border or a gap around it, where the blank runs on to the very edge.
        rims, middles = strips(pixels, grid, 0), strips(pixels, grid, SAMPLES // 4)
        rimless = np.median(step(rims, middles).reshape(len(sides), -1), axis=1) < BREAK / 2
        return [cell for cell in holes if rimless[cell]] or holes
    return holes or _patterned_hole(sides)


def _patterned_hole(sides: list[Floats]) -> list[int]:
    """A blank that shows a logo, or the page's wallpaper."""
    medians = [np.median(cell, axis=1) for cell in sides]
    cell = int(np.argmax([each.min() for each in medians]))
    others = np.setdiff1d(np.concatenate(medians), medians[cell])
    clear = len(others) and medians[cell].min() > STANDS_OUT * np.quantile(others, 0.9) + BREAK
    return [cell] if clear else []


def _breaks(pixels: Pixels, grid: Grid) -> tuple[Floats, Floats]:
    """Along each side between two cells, side by side and then one above another, how the picture breaks.

    A break is both a change of colour, which a mere grid line lacks, and a sharp edge, which shading lacks.
    """
    colours = strips(pixels, grid)
    across, down = step(colours[:, :-1, 1], colours[:, 1:, 0]), step(colours[:-1, :, 3], colours[1:, :, 2])
    return np.minimum(across, _edges(pixels, grid, 0)), np.minimum(down, _edges(pixels, grid, 1))


def _edges(pixels: Pixels, grid: Grid, axis: int) -> Floats:
    way = np.eye(2, dtype=int)[axis]
    seams = Grid(grid.first + way * grid.pitch / 2, grid.pitch, grid.cols - way[0], grid.rows - way[1])
    patches = sample(pixels, seams, grid.pitch / SAMPLES / (1 + 4 * way), SAMPLES)
    patches = patches.swapaxes(1, 2) if axis else patches
    steps = step(patches[:, ALONG, EDGE_SAMPLES:], patches[:, ALONG, :-EDGE_SAMPLES])
    return np.asarray((steps.max(axis=2) - np.median(steps, axis=2)).reshape(seams.rows, seams.cols, -1))
