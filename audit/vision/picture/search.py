"""Search a shot for the board that its goal's pieces make."""

from collections.abc import Iterable, Iterator

import numpy as np

from audit.puzzle.board import Size
from audit.vision.picture.drifts import Drifts
from audit.vision.picture.extent import find_board, find_shuffled_parts
from audit.vision.picture.geometry import Grid, Layout
from audit.vision.picture.lattice import guess_lattices, guess_shot_lattices
from audit.vision.picture.outline import is_outlined, whole_board
from audit.vision.picture.pairing import Pairing, pair
from audit.vision.picture.view import View

MOST_STRAYS = 0.5  # share of the cells; with more, this is not a board of these pieces
FEWEST_RECOGNISED = 2
TRUSTED_MOVES = 4  # a deal with tiles out of place in so many ways all but never leaves a whole row in place
RIVAL_MOVES = 3  # different drifts outside the board that make a second one; a preview has one
RIVAL_SHARE = 0.4  # of the pieces, seen outside the board


def find_cut(shot: View, goal: View, scales: list[Drifts], size: Size | None) -> Pairing | None:
    """How the goal was cut up to make this shot."""

    def pairings() -> Iterator[Pairing]:
        for drifts in scales:
            for lattice in guess_lattices(shot.pixels, drifts):
                for part in find_shuffled_parts(shot, goal, lattice, drifts):
                    if pairing := _whole_cut(shot, goal, part, size):
                        yield pairing

    return best_of(pairings())


def _whole_cut(shot: View, goal: View, part: Layout, size: Size | None) -> Pairing | None:
    """The board that this shuffled part belongs to, unless it may be only a part of that too."""
    pairing = pair(shot, goal, part)
    # Only a move along an axis measures the pitch on it.
    if not _is_board(pairing) or not np.any([*pairing.moves, (0, 0)], axis=0).all() or pairing.too_fine:
        return None
    if part.shot.size != size:
        trusted = len(pairing.moves) >= TRUSTED_MOVES and min(part.shot.cols, part.shot.rows) > 2
        layout = whole_board(shot, goal, part, trusted)
        if layout is None or size not in (None, layout.shot.size):
            return None
        pairing = pairing if layout is part else pair(shot, goal, layout)
    return pairing if pairing.clear or is_outlined(goal, pairing.layout.goal) else None


def find_pieces(shot: View, goal: View, scales: list[Drifts], grid: Grid) -> Pairing | None:
    """Where this shot shows the pieces of a goal whose grid is known."""

    def pairings() -> Iterator[Pairing]:
        for drifts in scales:
            for lattice in guess_shot_lattices(grid, drifts):
                if layout := find_board(shot, goal, lattice, drifts, grid.size):
                    yield pair(shot, goal, layout)

    return best_of(pairings())


def best_of(pairings: Iterable[Pairing]) -> Pairing | None:
    """The first that shows every piece beyond doubt, shuffled, or else the one that comes nearest."""
    tried = []
    for pairing in pairings:
        if pairing.clear and len(pairing.moves) > 1:
            return pairing
        if _is_board(pairing):
            tried.append(pairing)
    return max(tried, key=_merit, default=None)


def _is_board(pairing: Pairing) -> bool:
    few_strays = len(pairing.strays) <= MOST_STRAYS * len(pairing.pieces)
    return few_strays and len(pairing.recognised) >= FEWEST_RECOGNISED


def _merit(pairing: Pairing) -> tuple[bool, float]:
    """A shuffled board comes before one in order, which may be a preview. Then the area explained decides."""
    faults = max(len(pairing.strays) - 1, 0) + len(pairing.twins) / 2
    explained = len(pairing.moves) + (len(pairing.recognised) / len(pairing.pieces)) - faults / 4
    return bool(pairing.moves), explained * float(pairing.layout.shot.pitch.prod())


def shows_second_board(layout: Layout, scales: list[Drifts]) -> bool:
    """Whether the goal's pieces also lie shuffled somewhere else in the shot."""
    for drifts in scales:
        outside = drifts.only(~layout.shot.holds(drifts.shot))
        pieces = np.unique(layout.goal.place(outside.goal), axis=0)
        if len(pieces) >= RIVAL_SHARE * layout.goal.size.cells:
            moves = (outside.shot / outside.scale - outside.goal) / layout.goal.pitch
            counts = np.unique(np.rint(moves - moves[0]), axis=0, return_counts=True)[1]
            if len(counts) >= RIVAL_MOVES and counts.max() < counts.sum() / 2:
                return True
    return False
