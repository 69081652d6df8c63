"""Where the goal's picture ends.

Rows that are still in place match the goal just as the page around the board does, so the moved tiles
alone would give too small a board. Only the picture's own outline tells the two apart.
"""

import cv2
import numpy as np

from audit.vision.picture.geometry import Floats, Grid, Layout
from audit.vision.picture.likeness import WINDOW, compare, sample
from audit.vision.picture.seams import seam_profile
from audit.vision.picture.surface import (
    BREAK,
    PLAIN,
    PLAIN_SHARE,
    SAMPLES,
    SIDES,
    Side,
    plain_cells,
    step,
    strips,
)
from audit.vision.picture.view import View

NEAR_LINE = 0.12  # of the pitch; how far a tile's edge may lie from its cell's
# Shares of a line that stand out as an edge. A board's outline has 0.4 or more, and a picture's own
# straight lines seldom reach 0.2.
FAINT_EDGE = 0.1
FIRM_EDGE = 0.3
SAME_LINES = 0.5  # correlation between the edges that cross two rows; lettering beside a board has little
PAGE_SHARE = 0.6  # of a row of cells, in colours that are flat and that the picture's side lacks
FLAT_SHARE = 0.08  # of that row; a colour as common as this is flat
COPY_CORRELATION = 0.9  # between a cell and another showing of the same part of the picture
COLOUR_STEP = 8  # grey levels between the colours counted


def whole_board(shot: View, goal: View, layout: Layout, trusted: bool) -> Layout | None:
    """The layout with the rows and columns around it that are in place, or None if its end is unclear.

    A `trusted` layout is shuffled so well that it is taken as whole unless the picture plainly runs on.
    """
    grown = []
    for side in SIDES:
        while _continues(goal, layout.goal, side) and _in_place(shot, goal, layout, side):
            layout = Layout(_grown(layout.shot, side), _grown(layout.goal, side), layout.scale)
            grown.append(side)
    if all(_ends(goal, layout.goal, side) for side in (grown if trusted else SIDES)):
        return layout
    return None


def is_outlined(goal: View, grid: Grid) -> bool:
    """Whether an edge, or the image's own, runs along every side."""
    return all(_at_border(goal, grid, side) or _edge(goal, grid, side) > FAINT_EDGE for side in SIDES)


def _in_place(shot: View, goal: View, layout: Layout, side: Side) -> bool:
    """Whether both images show the same beyond this side."""
    beyond = Layout(_beyond(layout.shot, side), _beyond(layout.goal, side), layout.scale)
    if not (_fits(beyond.shot, shot) and _fits(beyond.goal, goal)):
        return False
    return bool(np.count_nonzero(~compare(shot.pixels, goal.pixels, beyond).alike.diagonal()) <= 1)


def _ends(goal: View, grid: Grid, side: Side) -> bool:
    if _at_border(goal, grid, side):
        return True
    # One cell with no edge is enough for doubt: the others may only border on the blank.
    if _edges(goal, _last(grid, side), side).min() < FIRM_EDGE or _continues(goal, grid, side):
        return False
    # In a goal with no grid lines, a firm edge can only be its outline.
    return not _fits(_beyond(grid, side), goal) or _is_page(goal, grid, side) or not _is_ruled(goal, grid)


def _continues(goal: View, grid: Grid, side: Side) -> bool:
    beyond = _beyond(grid, side)
    if not _fits(beyond, goal) or _is_page(goal, grid, side) or _is_copy(goal, grid, beyond):
        return False
    closed = _edge(goal, beyond, side) > FAINT_EDGE or _at_border(goal, beyond, side)
    if _edge(goal, grid, side) > FIRM_EDGE:
        # Either the picture ends here, or this is one of its grid lines, and the others run on too.
        return closed and _is_ruled(goal, grid) and _lines_run_on(goal, grid, beyond, abs(side[0]))
    inside, outside = _colours(goal, _last(grid, side), side), _colours(goal, beyond, (-side[0], -side[1]))
    # A plain strip is a frame, or a page of the picture's own colour, unless it ends as a row of tiles would.
    return not _is_plain(outside) or bool(closed and np.median(step(inside, outside)) < BREAK)


def _is_page(goal: View, grid: Grid, side: Side) -> bool:
    """Whether most of what lies beyond this side is flat colours that the picture doesn't lead into."""
    pixels = sample(goal.pixels, _beyond(grid, side), WINDOW * grid.pitch / SAMPLES, SAMPLES).reshape(-1, 3)
    colours, counts = np.unique(np.rint(pixels / COLOUR_STEP) * COLOUR_STEP, axis=0, return_counts=True)
    inside = _colours(goal, _last(grid, side), side)
    inside = np.delete(inside, plain_cells(goal.pixels, _last(grid, side))[:1], axis=0)  # it may be the blank
    flat = np.zeros(len(pixels), bool)
    for colour in colours[counts > FLAT_SHARE * len(pixels)]:
        if np.mean(step(inside, colour) < BREAK) < 1 - PAGE_SHARE:
            flat |= step(pixels, colour) < COLOUR_STEP
    return bool(flat.mean() > PAGE_SHARE)


def _is_copy(goal: View, grid: Grid, beyond: Grid) -> bool:
    """Whether these cells repeat the picture, as a full-size preview beside the board does."""
    left, top = np.maximum(grid.first - grid.pitch / 2, 0).astype(int)
    right, bottom = (grid.centres[-1] + grid.pitch / 2).astype(int)
    width, height = (grid.pitch / 2).astype(int)
    copies = 0
    for x, y in np.delete(beyond.centres, plain_cells(goal.pixels, beyond), axis=0):
        middle = cv2.getRectSubPix(goal.pixels, (width, height), (x, y))
        fit = cv2.matchTemplate(goal.pixels[top:bottom, left:right], middle, cv2.TM_CCOEFF_NORMED)
        copies += fit.max() > COPY_CORRELATION
    return copies >= len(beyond.centres) / 2


def _is_ruled(goal: View, grid: Grid) -> bool:
    """Whether the goal shows gaps or lines between its pieces."""
    inner = grid.part(0, 0, grid.cols - 1, grid.rows)
    return bool(np.median(_edges(goal, inner, (1, 0))) > FAINT_EDGE)


def _lines_run_on(goal: View, grid: Grid, beyond: Grid, axis: int) -> bool:
    """Whether the lines that cross this axis in the grid lie in the same places beyond it."""
    start = max(round(grid.first[axis] - grid.pitch[axis] / 2), 0)
    stop = round(grid.centres[-1, axis] + grid.pitch[axis] / 2)
    half = WINDOW / 2 * grid.pitch[1 - axis]
    inside, outside = (
        seam_profile(goal.pixels, axis, g.first[1 - axis] - half, g.centres[-1, 1 - axis] + half)[start:stop]
        for g in (grid, beyond)
    )
    return bool(inside.std() and outside.std() and np.corrcoef(inside, outside)[0, 1] > SAME_LINES)


def _colours(goal: View, cells: Grid, side: Side) -> Floats:
    """For each cell of a row or column, the colours along one side."""
    return strips(goal.pixels, cells)[:, :, SIDES.index(side)].reshape(cells.rows * cells.cols, -1, 3)


def _is_plain(colours: Floats) -> bool:
    return bool(np.quantile(step(colours, np.median(colours, axis=(0, 1))), PLAIN_SHARE) < PLAIN)


def _at_border(view: View, grid: Grid, side: Side) -> bool:
    axis = abs(side[1])
    line = _last(grid, side).first[axis] + side[axis] * grid.pitch[axis] / 2
    return bool(abs(line - view.extent[axis] * (side[axis] > 0)) < NEAR_LINE * grid.pitch[axis])


def _edge(goal: View, grid: Grid, side: Side) -> float:
    """How strong an edge runs along one side of the grid."""
    return float(np.median(_edges(goal, _last(grid, side), side)))


def _edges(goal: View, cells: Grid, side: Side) -> Floats:
    """How strong an edge runs along that side of each patterned cell."""
    axis = abs(side[1])
    strengths = _strengths(goal, cells, axis, side[axis])
    # The blank has an edge where the picture runs on, and none where it opens on the page.
    patterned = np.delete(strengths, plain_cells(goal.pixels, cells))
    return patterned if len(patterned) else strengths


def _strengths(goal: View, cells: Grid, axis: int, way: int) -> Floats:
    reach = round(NEAR_LINE * cells.pitch[axis]) + 1
    half = WINDOW / 2 * cells.pitch[1 - axis]
    strengths = []
    for centre in cells.centres:
        profile = seam_profile(goal.pixels, axis, centre[1 - axis] - half, centre[1 - axis] + half)
        line = round(centre[axis] + way * cells.pitch[axis] / 2)
        strengths.append(profile[max(line - reach, 0) : line + reach + 1].max(initial=0))
    return np.array(strengths)


def _beyond(grid: Grid, side: Side) -> Grid:
    """The row or column that adjoins one side."""
    last = _last(grid, side)
    return last.part(*side, last.cols, last.rows)


def _last(grid: Grid, side: Side) -> Grid:
    """The grid's own row or column on one side."""
    left, top = (grid.cols - 1) * (side[0] > 0), (grid.rows - 1) * (side[1] > 0)
    return grid.part(left, top, 1 if side[0] else grid.cols, 1 if side[1] else grid.rows)


def _grown(grid: Grid, side: Side) -> Grid:
    return grid.part(min(side[0], 0), min(side[1], 0), grid.cols + abs(side[0]), grid.rows + abs(side[1]))


def _fits(grid: Grid, view: View) -> bool:
    margin = WINDOW / 2 * grid.pitch
    return bool((grid.centres > margin).all() and (grid.centres < view.extent - margin).all())
