"""Which rectangle of a proposed layout is the board: the moved pieces, and the rows still in place."""

from collections.abc import Iterator
from itertools import product

import cv2
import numpy as np

from audit.puzzle.board import Size
from audit.vision.cells.grid import Grid
from audit.vision.cells.moved import MOST_CELLS, edge_map
from audit.vision.cells.scene import Layout, Scene
from audit.vision.pixels import Array
from audit.vision.tiles.likeness import NOISE, compare_middles

CELL = 48  # pixels of a straightened cell
REACH = 6  # of those, from a grid line to the edges that belong to it
SHARP = 0.45  # of the edge map: a step that is clearly larger than those beside it
EDGE = 0.6  # the share of a line that is sharp, where it is an edge
FAINT_EDGE = 0.3  # and where it may be one
SAME_COURSE = 0.9  # the variance across a line over that along it: 2 if the two sides are unrelated
OFFSETS_TRIED = 2
AS_CLEAR = 0.62  # a row's lines over those of the board, where it is ruled like the board
MOSTLY = 0.6  # of a row's cells


def moved_parts(shot: Scene, goal: Scene, layout: Layout) -> list[Layout]:
    """The smallest rectangles that hold every piece that moved, and its home."""
    likeness = compare_middles(shot, goal, layout)
    cells, pieces = likeness.sure
    here, there = np.array(layout.shot.places)[cells], np.array(layout.goal.places)[pieces]
    shifts, found = here - there, []
    if len(np.unique(shifts, axis=0)) < 2:
        return []
    # With a ring of cells that are like nothing, for what lies beyond the goal's grid.
    alike = np.pad(likeness.alike[cells].reshape(len(cells), layout.goal.rows, -1), ((0, 0), (1, 1), (1, 1)))
    # The boards lie a whole number of cells apart. At any other offset, more would seem to have moved.
    for offset in product(*map(range, shifts.min(axis=0), shifts.max(axis=0) + 1)):
        col, row = np.clip(here - offset + 1, 0, np.array(alike.shape[:0:-1]) - 1).T
        moved = (shifts != offset).any(axis=1) & ~alike[np.arange(len(cells)), row, col]
        places = np.concatenate([here[moved], there[moved] + offset])
        if len(places) and (counts := np.ptp(places, axis=0) + 1).max() <= MOST_CELLS:
            first = places.min(axis=0)
            grids = layout.shot.part(*first, *counts), layout.goal.part(*(first - offset), *counts)
            if goal.shows(grids[1], 0.3).all():
                found.append(((counts.prod(), moved.sum()), Layout(*grids, layout.zoom)))
    found.sort(key=lambda pair: pair[0])
    return [part for (area, _), part in found[:OFFSETS_TRIED] if area <= 1.5 * found[0][0][0]]


def best_window(shot: Scene, goal: Scene, layout: Layout) -> Layout:
    """Where in the shot's grid the most pieces of the goal's lie."""
    likeness, grid = compare_middles(shot, goal, layout), layout.goal
    shown = (likeness.alike * (0.2 + likeness.correlation.clip(0) ** 2)).reshape(
        layout.shot.rows, -1, len(grid.places)
    )
    windows = np.lib.stride_tricks.sliding_window_view(shown, (grid.rows, grid.cols), (0, 1))
    found = windows.max(axis=(3, 4)).sum(axis=2) + windows.max(axis=2).sum(axis=(2, 3))
    top, left = np.unravel_index(found.argmax(), found.shape)
    return Layout(layout.shot.part(int(left), int(top), grid.cols, grid.rows), grid, layout.zoom)


def whole_board(shot: Scene, goal: Scene, part: Layout, size: Size | None) -> tuple[Layout, bool]:
    """The part grown over the rows that are in place, and whether the board was seen to end all round."""
    layout, ends = part, 0
    while ends < 4:
        grid = layout.shot
        larger = layout.part(0, 0, grid.cols + 1, grid.rows)
        most = MOST_CELLS if size is None else max(size.rows, size.cols)
        goes_on = grid.cols < most and _goes_on(goal, layout.goal) and _in_place(shot, goal, larger)
        layout, ends = (larger, 0) if goes_on else (_turned(layout), ends + 1)
    while layout.shot.steps[0] @ part.shot.steps[0] < 0.9 * (part.shot.steps[0] ** 2).sum():
        layout = _turned(layout)
    if size and (layout.shot.rows, layout.shot.cols) != (size.rows, size.cols):
        placed = max(_placements(part, size), key=lambda each: _outline(shot, goal, each), default=None)
        return (placed, _outline(shot, goal, placed) > EDGE) if placed else (layout, False)
    sides = [layout, (once := _turned(layout)), (twice := _turned(once)), _turned(twice)]
    return layout, size is not None or all(_ends(shot, goal, side) for side in sides)


def _turned(layout: Layout) -> Layout:
    """So that each side in turn is the right-hand one."""
    return Layout(layout.shot.turned(), layout.goal.turned(), layout.zoom[::-1])


def _placements(part: Layout, size: Size) -> Iterator[Layout]:
    for left, top in product(range(part.shot.cols - size.cols, 1), range(part.shot.rows - size.rows, 1)):
        yield part.part(left, top, size.cols, size.rows)


def _outline(shot: Scene, goal: Scene, layout: Layout) -> float:
    """How clear the faintest of a board's four sides is, in the image that shows it better."""
    sides = []
    for _ in range(4):
        layout = _turned(layout)
        sides.append(max(_lines(shot, layout.shot)[-1], _lines(goal, layout.goal)[-1]))
    return min(sides)


def _lines(scene: Scene, grid: Grid) -> Array:
    """How clear an edge each upright line of the grid is. The image's own border is one."""
    sharp = edge_map(grid.straightened(scene.pixels, CELL, CELL // 2)[CELL // 2 + REACH : -CELL // 2 - REACH])
    # An edge holds its course, where the strokes of a word break off.
    straight = cv2.blur(sharp, (1, CELL // 3)) > SHARP
    profile = straight.mean(axis=0)
    lines = np.arange(grid.cols + 1)
    found = profile[CELL // 2 + CELL * lines[:, None] + np.arange(-REACH, REACH)].max(axis=1)
    for side in (-1, 1):
        beside = grid.at(np.column_stack([lines - 0.5 + side * REACH / CELL, 0 * lines]))
        found[((beside < 0) | (beside > scene.extent)).any(axis=1)] = 1
    return np.asarray(found)


def _goes_on(goal: Scene, grid: Grid) -> bool:
    """Whether the column to the right of the grid is more of the board."""
    column = grid.part(grid.cols, 0, 1, grid.rows)
    if not goal.shows(column, 0.4).all():
        return False
    (near, far), across = _lines(goal, column), _lines(goal, column.turned())
    inner = slice(1, -1) if grid.rows > 1 else slice(None)
    own = np.median(_lines(goal, grid.turned())[inner])
    ruled = min(far, np.median(across[inner])) > max(AS_CLEAR * own, FAINT_EDGE) and own > FAINT_EDGE
    # The board's outline runs on past a line that is fainter than it.
    ends = min(across[0], across[-1])
    return bool(ruled or (ends > EDGE and near < AS_CLEAR * ends) or _runs_across(goal, grid))


def _runs_across(goal: Scene, grid: Grid) -> bool:
    """Whether the picture's shapes cross the grid's right-hand side, or a line drawn there."""
    seam = grid.part(grid.cols - 1, 0, 2, grid.rows).straightened(goal.pixels, CELL).astype(np.float32)
    middles = seam.reshape(grid.rows, CELL, -1, 3)[:, REACH:-REACH].reshape(-1, 2 * CELL, 3)
    for step in (2, REACH - 1):
        before, after = middles[:, CELL - 1 - step], middles[:, CELL + step]
        varied = min(before.var(axis=0).mean(), after.var(axis=0).mean())
        if ((before - after) ** 2).mean() < SAME_COURSE * varied - NOISE**2:
            return True
    return False


def _in_place(shot: Scene, goal: Scene, layout: Layout) -> bool:
    """Whether the shot shows the right-hand column as the goal does."""
    alike = compare_middles(shot, goal, layout).alike.diagonal().reshape(layout.shot.rows, -1)
    return bool(alike[:, -1].mean() >= MOSTLY or alike[:, -1].sum() == len(alike) - 1 > 0)


def _ends(shot: Scene, goal: Scene, layout: Layout) -> bool:
    """Whether the right-hand side is the board's. A row that is covered or cut off would not be."""
    edge = max(_lines(shot, layout.shot)[-1], _lines(goal, layout.goal)[-1])
    return bool(edge > FAINT_EDGE) and not _goes_on(goal, layout.goal)
