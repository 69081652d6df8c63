"""Cut the board out of an endless lattice: how many rows and columns, and which."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from scipy.optimize import linear_sum_assignment

from audit.puzzle.board import Size
from audit.vision.picture.drifts import FEWEST_MATCHES, Drifts
from audit.vision.picture.geometry import Floats, Grid, Ints, Layout
from audit.vision.picture.lattice import on_lattice
from audit.vision.picture.likeness import WINDOW, Likeness, compare
from audit.vision.picture.view import View

REACH = 3  # cells beyond the last match, where plain tiles may yet lie
MOST_CELLS = 700  # compared at once: a 16x16 board, and the page around it
STRAY_COST = 0.6  # of a recognised tile, for each cell that shows no piece, past the blank
CELL_COST = 0.01  # likewise for any cell, so that the page around a board is left out
MOST_TRIED = 1500  # pairs of rectangles

Span = tuple[int, int, int]  # along one axis: the first cell in the shot, the first in the goal, the count


@dataclass(frozen=True, slots=True)
class _Search:
    """The cells in play, and how they compare."""

    layout: Layout
    likeness: Likeness
    cells: Ints  # the (column, row) of each tile that is recognised beyond doubt
    homes: Ints  # and of its piece

    def score(self, across: Span, down: Span) -> float:
        shot, goal = (
            (
                (np.arange(down[2])[:, None] + down[side]) * grid.cols + np.arange(across[2]) + across[side]
            ).ravel()
            for side, grid in enumerate((self.layout.shot, self.layout.goal))
        )
        alike = self.likeness.alike[np.ix_(shot, goal)]
        strays = len(shot) - alike[linear_sum_assignment(alike, maximize=True)].sum()
        return self.at_best(across, down) - STRAY_COST * max(int(strays) - 1, 0)

    def at_best(self, across: Span, down: Span) -> float:
        start, goal_start, count = np.transpose([across, down])
        inside = (self.cells >= start) & (self.cells < start + count)
        inside &= (self.homes >= goal_start) & (self.homes < goal_start + count)
        return float(inside.all(axis=1).sum() - CELL_COST * count.prod())

    def rectangles(self) -> Iterator[tuple[Span, Span]]:
        """Those that start and end near the recognised tiles, in both images."""
        shot, goal = self.layout.shot, self.layout.goal
        return product(
            _spans(self.cells[:, 0], self.homes[:, 0], shot.cols, goal.cols),
            _spans(self.cells[:, 1], self.homes[:, 1], shot.rows, goal.rows),
        )

    def cut(self, across: Span, down: Span) -> Layout:
        (left, goal_left, cols), (top, goal_top, rows) = across, down
        shot, goal, scale = self.layout.shot, self.layout.goal, self.layout.scale
        return Layout(shot.part(left, top, cols, rows), goal.part(goal_left, goal_top, cols, rows), scale)

    def best(self, rectangles: Iterable[tuple[Span, Span]]) -> tuple[Span, Span] | None:
        hopes = sorted(((self.at_best(*pair), pair) for pair in rectangles), reverse=True)
        best, best_score = None, 0.0
        for hope, pair in hopes[:MOST_TRIED]:
            if hope <= best_score:
                break
            if (score := self.score(*pair)) > best_score:
                best, best_score = pair, score
        return best


def find_shuffled_parts(shot: View, goal: View, lattice: Layout, drifts: Drifts) -> Iterator[Layout]:
    """Smallest rectangles of cells that hold the moved tiles, and rearrange a rectangle of the goal."""
    near = drifts.only(on_lattice(lattice, drifts) & (drifts.patch > 0))
    if len(near.patch) < FEWEST_MATCHES:
        return
    cells, pieces = _around(lattice.shot, near.shot, shot), _around(lattice.goal, near.goal, goal)
    search = _search(shot, goal, Layout(cells, pieces, lattice.scale))
    if search is None:
        return
    # Tiles in place share one drift with the page around them. It is the commonest, if the page matches.
    moves = search.cells - search.homes
    at_rest = [Counter(map(tuple, moves)).most_common(1)[0][0]]
    if whole := search.best(search.rectangles()):
        at_rest.insert(0, _drift(*whole))
    for drift in dict.fromkeys(at_rest):
        # Only a tile that moved shows that a cell is on the board.
        if (moved := (moves != drift).any(axis=1)).any():
            tiles = replace(search, cells=search.cells[moved], homes=search.homes[moved])
            if part := tiles.best(pair for pair in tiles.rectangles() if _drift(*pair) == drift):
                yield tiles.cut(*part)


def _drift(across: Span, down: Span) -> tuple[int, int]:
    return across[0] - across[1], down[0] - down[1]


def find_board(shot: View, goal: View, lattice: Layout, drifts: Drifts, size: Size) -> Layout | None:
    """The rectangle of cells that best shows the pieces of a goal whose grid is known."""
    near = drifts.only(on_lattice(lattice, drifts))
    if len(near.patch) < FEWEST_MATCHES:
        return None
    around = _around(lattice.shot, near.shot, shot, overhang=1)
    pieces = lattice.goal.part(0, 0, size.cols, size.rows)
    search = _search(shot, goal, Layout(around, pieces, lattice.scale))
    if search is None:
        return None
    best = search.best(
        ((left, 0, size.cols), (top, 0, size.rows))
        for left, top in product(range(around.cols - size.cols + 1), range(around.rows - size.rows + 1))
    )
    return search.cut(*best) if best else None


def _around(lattice: Grid, points: Floats, view: View, overhang: int = 0) -> Grid:
    """The cells near these points that lie in the image, or overhang it by so many cells."""
    places = lattice.place(points)
    margin = WINDOW / 2 * lattice.pitch
    first = np.ceil((margin - lattice.first) / lattice.pitch) - overhang
    last = np.floor((view.extent - margin - lattice.first) / lattice.pitch) + overhang
    left, top = start = np.maximum(places.min(axis=0) - REACH, first).astype(int)
    cols, rows = np.maximum(np.minimum(places.max(axis=0) + REACH, last) - start + 1, 0).astype(int)
    return lattice.part(left, top, cols, rows)


def _search(shot: View, goal: View, layout: Layout) -> _Search | None:
    if any(min(g.cols, g.rows) < 2 or g.cols * g.rows > MOST_CELLS for g in (layout.shot, layout.goal)):
        return None
    likeness = compare(shot.pixels, goal.pixels, layout)
    pairs = [
        (cell, piece)
        for cell, piece in enumerate(likeness.difference.argmin(axis=1))
        # One rival is allowed, for a preview that happens to lie on the same lattice.
        if likeness.patterned[cell, piece] and sum(map(len, likeness.rivals(cell, piece))) <= 1
    ]
    if not pairs:
        return None
    cells, pieces = np.transpose(pairs)
    return _Search(layout, likeness, layout.shot.places[cells], layout.goal.places[pieces])


def _spans(cells: Ints, homes: Ints, limit: int, goal_limit: int) -> Iterator[Span]:
    """Stretches of one axis that start and end near the recognised tiles, in both images."""

    def ends(places: Ints, most: int) -> set[tuple[int, int]]:
        low, high = np.quantile(places, [0.2, 0.8], method="nearest")
        starts = range(max(places.min() - 2, 0), low + 1)
        stops = range(high + 1, min(places.max() + 3, most) + 1)
        return {(start, stop - start) for start, stop in product(starts, stops) if stop - start >= 2}

    for (start, count), (goal_start, goal_count) in product(ends(cells, limit), ends(homes, goal_limit)):
        if count == goal_count:
            yield start, goal_start, count
