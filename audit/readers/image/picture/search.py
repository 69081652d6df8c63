"""Search a shot for the board that its goal's pieces make."""

from collections.abc import Iterable, Iterator

import numpy as np

from audit.puzzle.board import Size
from audit.readers.image.picture.borders import whole_board
from audit.readers.image.picture.drifts import Drifts
from audit.readers.image.picture.extent import find_board, find_shuffled_part
from audit.readers.image.picture.geometry import Grid, Layout
from audit.readers.image.picture.lattice import guess_lattices, guess_shot_lattices
from audit.readers.image.picture.pairing import Pairing, pair
from audit.readers.image.picture.view import View

MOST_STRAYS = 0.5  # share of the cells; with more, this is not a board of these pieces
FEWEST_RECOGNISED = 2
RIVAL_MOVES = 3  # different drifts outside the board that make a second one; a preview has one
RIVAL_SHARE = 0.4  # of the pieces, seen outside the board


def find_cut(shot: View, goal: View, scales: list[Drifts], size: Size | None) -> Pairing | None:
    """How the goal was cut up to make this shot."""

    def pairings() -> Iterator[Pairing]:
        for drifts in scales:
            for lattice in guess_lattices(shot.pixels, drifts):
                if part := find_shuffled_part(shot, goal, lattice, drifts):
                    pairing = pair(shot, goal, whole_board(shot, goal, part))
                    if pairing.moves and not pairing.too_fine and size in (None, pairing.layout.shot.size):
                        yield pairing

    return best_of(pairings())


def find_pieces(shot: View, goal: View, scales: list[Drifts], grid: Grid) -> Pairing | None:
    """Where this shot shows the pieces of a goal whose grid is known."""

    def pairings() -> Iterator[Pairing]:
        for drifts in scales:
            inside = drifts.only(grid.holds(drifts.goal))
            for lattice in guess_shot_lattices(grid, inside) if len(inside.patch) else ():
                if layout := find_board(shot, goal, lattice, inside, grid.size):
                    yield pair(shot, goal, layout)

    return best_of(pairings())


def best_of(pairings: Iterable[Pairing]) -> Pairing | None:
    """The first that shows every piece beyond doubt, shuffled, or else the one that comes nearest."""
    tried = []
    for pairing in pairings:
        if pairing.whole and not pairing.twins and len(pairing.moves) > 1:
            return pairing
        cells = len(pairing.pieces)
        if len(pairing.strays) <= MOST_STRAYS * cells and len(pairing.recognised) >= FEWEST_RECOGNISED:
            tried.append(pairing)
    return max(tried, key=_merit, default=None)


def _merit(pairing: Pairing) -> tuple[bool, float]:
    """A shuffled board comes before one in order, which may be a preview. Then the area explained decides."""
    explained = len(pairing.recognised) - max(len(pairing.strays) - 1, 0) / 2
    return bool(pairing.moves), explained * float(pairing.layout.shot.pitch.prod())


def shows_second_board(layout: Layout, scales: list[Drifts]) -> bool:
    """Whether the goal's pieces also lie shuffled somewhere else in the shot."""
    for drifts in scales:
        outside = drifts.only(layout.goal.holds(drifts.goal) & ~layout.shot.holds(drifts.shot))
        pieces = np.unique(layout.goal.place(outside.goal), axis=0)
        if len(pieces) >= RIVAL_SHARE * layout.goal.size.cells:
            moves = (outside.shot / outside.scale - outside.goal) / layout.goal.pitch
            counts = np.unique(np.rint(moves - moves[0]), axis=0, return_counts=True)[1]
            if len(counts) >= RIVAL_MOVES and counts.max() < counts.sum() / 2:
                return True
    return False
