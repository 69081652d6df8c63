"""Where the goal's picture flows from one cell into the next, and where it stops.

Rows that are still in place match the goal just as the page around the board does. Only the picture's
own edge tells them apart, and only a break in the picture tells the blank from a plain tile.
"""

import numpy as np

from audit.readers.image.picture.geometry import Floats, Grid, Layout, Pixels
from audit.readers.image.picture.likeness import WINDOW, compare, sample
from audit.readers.image.picture.view import View

SAMPLES = 20  # along a cell's side
INSET = 2  # samples from a cell's edge to the strip that stands for it, clear of gaps and borders
ALONG = slice(INSET + 1, -INSET - 1)  # a side, without its corners
PLAIN = 3.0  # grey levels of variation in something of one colour
BREAK = 12.0  # grey levels; a smaller step may be the picture's own shading
BROKEN_BUT_FOR = 0.35  # share of a hole's sides where the picture may happen to have its colour
FLOWING = 2.0  # times the usual step between the picture's neighbouring pieces
SIDES = ((-1, 0), (1, 0), (0, -1), (0, 1))


def whole_board(shot: View, goal: View, layout: Layout) -> Layout:
    """The layout with every adjoining row and column that is in place and continues the picture."""
    for side in SIDES:
        beyond = Layout(_beyond(layout.shot, side), _beyond(layout.goal, side), layout.scale)
        if not (_fits(beyond.shot, shot) and _fits(beyond.goal, goal)):
            continue
        in_place = compare(shot.pixels, goal.pixels, beyond).alike.diagonal()
        if np.count_nonzero(~in_place) <= 1 and _flows(goal, layout.goal, side):
            return whole_board(
                shot, goal, Layout(_grown(layout.shot, side), _grown(layout.goal, side), layout.scale)
            )
    return layout


def plain_cells(pixels: Pixels, grid: Grid) -> list[int]:
    """The cells that are of one colour or a smooth shade, but for a small mark."""
    cells = sample(pixels, grid, WINDOW * grid.pitch / SAMPLES, SAMPLES)
    spread = np.abs(cells - np.median(cells, axis=(1, 2), keepdims=True)).max(axis=3)
    return [int(cell) for cell in np.flatnonzero(np.quantile(spread, 0.7, axis=(1, 2)) < PLAIN)]


def holes(pixels: Pixels, grid: Grid) -> list[int]:
    """The plain cells of a goal at whose sides the picture stops short."""
    across, down = _steps(pixels, grid)
    across, down = np.minimum(across, _edges(pixels, grid, 0)), np.minimum(down, _edges(pixels, grid, 1))
    found = []
    for cell in plain_cells(pixels, grid):
        row, col = divmod(cell, grid.cols)
        sides = [*across[row, max(col - 1, 0) : col + 1], *down[max(row - 1, 0) : row + 1, col]]
        if np.quantile(sides, BROKEN_BUT_FOR) > BREAK:
            found.append(cell)
    return found


def _edges(pixels: Pixels, grid: Grid, axis: int) -> Floats:
    """Along each side between two cells, on the axis, how far the sharpest step exceeds the picture's own."""
    way = np.eye(2, dtype=int)[axis]
    seams = Grid(grid.first + way * grid.pitch / 2, grid.pitch, grid.cols - way[0], grid.rows - way[1])
    patches = sample(pixels, seams, grid.pitch / SAMPLES / (1 + 2 * way), SAMPLES)
    patches = patches.swapaxes(1, 2) if axis else patches
    steps = _step(patches[:, ALONG, 3:], patches[:, ALONG, :-3])
    return np.asarray(np.ptp(steps, axis=2).reshape(seams.rows, seams.cols, -1))


def _strips(pixels: Pixels, grid: Grid) -> Floats:
    """By row, column and side, the colours along that side of the cell."""
    cells = sample(pixels, grid, grid.pitch / SAMPLES, SAMPLES).reshape(
        grid.rows, grid.cols, SAMPLES, SAMPLES, 3
    )
    ends = INSET, -INSET - 1
    return np.stack([*(cells[:, :, ALONG, x] for x in ends), *(cells[:, :, y, ALONG] for y in ends)], axis=2)


def _step(first: Floats, second: Floats) -> Floats:
    return np.asarray(np.abs(first - second).max(axis=-1))


def _steps(pixels: Pixels, grid: Grid) -> tuple[Floats, Floats]:
    """The steps in colour from each cell to the one on its right, and to the one below it."""
    strips = _strips(pixels, grid)
    return _step(strips[:, :-1, 1], strips[:, 1:, 0]), _step(strips[:-1, :, 3], strips[1:, :, 2])


def _flows(goal: View, grid: Grid, side: tuple[int, int]) -> bool:
    index = SIDES.index(side)
    beyond = _beyond(grid, side)
    strips = _strips(goal.pixels, beyond)
    outside = strips[:, :, index ^ 1].reshape(-1, 3)
    inside = _strips(goal.pixels, beyond.part(-side[0], -side[1], beyond.cols, beyond.rows))[:, :, index]
    inside = inside.reshape(-1, 3)
    usual = np.median(np.concatenate([steps.ravel() for steps in _steps(goal.pixels, grid)]))
    if np.quantile(_step(inside, outside), 0.4) > FLOWING * usual + BREAK:
        return False
    if np.quantile(_step(outside, np.median(outside, axis=0)), 0.8) > PLAIN:
        return True
    # A plain strip is the page or a frame, unless it is sky, which ends where a row of tiles would.
    far = strips[:, :, index].reshape(-1, 3)
    further = _strips(goal.pixels, _beyond(beyond, side))[:, :, index ^ 1].reshape(-1, 3)
    joined = np.median(_step(inside, outside)) < BREAK and np.median(_step(outside, far)) < 2 * BREAK
    return bool(joined and (np.median(_step(far, further)) > BREAK or not _fits(_beyond(beyond, side), goal)))


def _beyond(grid: Grid, side: tuple[int, int]) -> Grid:
    """The row or column that adjoins one side."""
    left, top = (
        {-1: -1, 0: 0, 1: count}[way] for way, count in zip(side, (grid.cols, grid.rows), strict=True)
    )
    return grid.part(left, top, 1 if side[0] else grid.cols, 1 if side[1] else grid.rows)


def _grown(grid: Grid, side: tuple[int, int]) -> Grid:
    return grid.part(min(side[0], 0), min(side[1], 0), grid.cols + abs(side[0]), grid.rows + abs(side[1]))


def _fits(grid: Grid, view: View) -> bool:
    margin = WINDOW / 2 * grid.pitch
    return bool((grid.centres > margin).all() and (grid.centres < view.extent - margin).all())
