"""Which rectangle of a proposed layout is the board: the moved pieces, and the rows still in place."""

from itertools import product

import cv2
import numpy as np

from audit.puzzle.board import Size
from audit.vision.cells.grid import Grid
from audit.vision.cells.moved import colour_steps
from audit.vision.cells.scene import Layout, Scene
from audit.vision.picture_limits import FINDING
from audit.vision.pixels import Array
from audit.vision.tiles.likeness import compare_middles

CELL = 48  # pixels of a straightened cell
REACH = 6  # of those, from a grid line to the edges that belong to it


def moved_part(shot: Scene, goal: Scene, layout: Layout) -> Layout | None:
    """The smallest rectangle that holds every piece that moved, and its home."""
    likeness = compare_middles(shot, goal, layout)
    cells, pieces = likeness.sure
    here, there = np.array(layout.shot.places)[cells], np.array(layout.goal.places)[pieces]
    shifts, found = here - there, []
    if len(np.unique(shifts, axis=0)) < 2:
        return None
    # With a ring of cells that are like nothing, for what lies beyond the goal's grid.
    alike = np.pad(likeness.alike[cells].reshape(len(cells), layout.goal.rows, -1), ((0, 0), (1, 1), (1, 1)))
    # The boards lie a whole number of cells apart. At any other offset, more would seem to have moved.
    for offset in product(*map(range, shifts.min(axis=0), shifts.max(axis=0) + 1)):
        col, row = np.clip(here - offset + 1, 0, np.array(alike.shape[:0:-1]) - 1).T
        moved = (shifts != offset).any(axis=1) & ~alike[np.arange(len(cells)), row, col]
        places = np.concatenate([here[moved], there[moved] + offset])
        if len(places) and (counts := np.ptp(places, axis=0) + 1).max() <= FINDING.most_cells:
            first = places.min(axis=0)
            grids = layout.shot.part(*first, *counts), layout.goal.part(*(first - offset), *counts)
            if goal.shows(grids[1], 0.3).all():
                found.append(((counts.prod(), moved.sum()), Layout(*grids, layout.zoom)))
    return min(found, key=lambda pair: pair[0])[1] if found else None


def best_window(shot: Scene, goal: Scene, layout: Layout) -> Layout:
    """Where in the shot's grid the most pieces of the goal's lie."""
    likeness, grid = compare_middles(shot, goal, layout), layout.goal
    shown = (likeness.alike * (0.2 + likeness.correlation.clip(0) ** 2)).reshape(
        layout.shot.rows, -1, len(grid.places)
    )
    windows = np.lib.stride_tricks.sliding_window_view(shown, (grid.rows, grid.cols), (0, 1))
    found = windows.max(axis=(3, 4)).sum(axis=2) + windows.max(axis=2).sum(axis=(2, 3))
    # A row that is missing is more likely cut off than covered.
    beyond = ~shot.shows(layout.shot, 0).reshape(layout.shot.rows, -1)
    found += 0.3 * np.lib.stride_tricks.sliding_window_view(beyond, (grid.rows, grid.cols)).sum(axis=(2, 3))
    top, left = np.unravel_index(found.argmax(), found.shape)
    return Layout(layout.shot.part(int(left), int(top), grid.cols, grid.rows), grid, layout.zoom)


def whole_board(shot: Scene, goal: Scene, part: Layout, size: Size | None) -> tuple[Layout, bool]:
    """The best outlined rectangle that holds this part, and whether it is beyond doubt the board."""
    counts = np.array([part.goal.cols, part.goal.rows])
    room = np.maximum((size.cols, size.rows) if size else FINDING.most_cells, counts) - counts
    # The goal shows all of the board, which bounds the search.
    seen = part.goal.place_of(goal.extent * np.array([(0, 0), (1, 0), (1, 1), (0, 1)])).clip(-20, 20)
    before = np.clip(np.floor(-seen.min(axis=0) - 0.3), 0, room).astype(int)
    after = np.clip(np.floor(seen.max(axis=0) + 0.7) - counts, 0, room).astype(int)
    around = part.part(*-before, *(before + counts + after))
    in_goal = [_edges(goal, _flipped(around.goal, flip)) for flip in (False, True)]
    upright, level = (
        np.maximum(_edges(shot, _flipped(around.shot, flip)), in_goal[flip]) for flip in (False, True)
    )
    spans = (
        product(range(start + 1), range(start + n, start + n + end + 1))
        for start, n, end in zip(before, counts, after, strict=True)
    )
    boxes = []
    for (left, right), (top, bottom) in product(*spans):
        cols, rows = right - left, bottom - top
        if 1 < min(cols, rows) <= max(cols, rows) <= FINDING.most_cells and size in (
            None,
            Size(int(rows), int(cols)),
        ):
            outline = (*upright[top:bottom, [left, right]].T, *level[left:right, [top, bottom]].T)
            score = sum(map(np.sum, outline)) - 2 * FINDING.edge * (cols + rows)
            boxes.append((score, min(map(np.mean, outline)), left, top, cols, rows))
    if not boxes:
        return part, False
    score, faintest, left, top, cols, rows = max(boxes)
    rivalled = any(
        other[0] > score - FINDING.clear_lead and other[4] * other[5] > cols * rows for other in boxes
    )
    # A board is ruled all over or not at all, unlike a board with a preview or a panel beside it.
    lines = (
        in_goal[0][top : top + rows, left + 1 : left + cols],
        in_goal[1][left : left + cols, top + 1 : top + rows],
    )
    uneven = any(np.ptp(each.mean(axis=0)) > FINDING.uneven for each in lines)
    sides = np.hypot(*part.shot.steps.T) * (cols, rows)
    odd = (uneven or sides.max() > FINDING.oblong_board * sides.min()) and (cols, rows) != tuple(counts)
    is_sure = len(boxes) == 1 or (faintest > FINDING.faint_edge and not rivalled and not odd)
    return around.part(left, top, cols, rows), bool(is_sure)


def _flipped(grid: Grid, flip: bool) -> Grid:
    return Grid(grid.matrix[:, [1, 0, 2]], grid.cols, grid.rows) if flip else grid


def _edges(scene: Scene, grid: Grid) -> Array:
    """For each row, the share of each upright line of the grid that is an edge there."""
    band = scene.straightened(grid, CELL, CELL // 2)[CELL // 2 : -CELL // 2]
    # Smoothing along a line keeps it, and takes out texture and the strokes of words.
    steps = colour_steps(cv2.blur(band, (1, CELL // 4))).reshape(grid.rows, CELL, -1, CELL)[:, REACH:-REACH]
    on_line = slice(CELL // 2 - REACH, CELL // 2 + REACH)
    beside = np.delete(steps, on_line, axis=3).mean(axis=3, keepdims=True)
    found = (steps[..., on_line] > FINDING.sharp * beside + FINDING.faint_step).mean(axis=1).max(axis=2)
    lines = np.array(grid.part(0, 0, grid.cols + 1, grid.rows).places) - (0.5, 0)
    ends = grid.at(lines + np.array([[(-REACH / CELL, 0)], [(REACH / CELL, 0)]]))
    inside = ((ends > 0) & (ends < scene.extent)).all(axis=2).reshape(2, *found.shape)
    return np.asarray(np.where(inside[0] == inside[1], found * inside[0], np.maximum(found, FINDING.border)))
