"""Which piece each cell of a board shows."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from audit.vision.picture.geometry import Layout
from audit.vision.picture.likeness import SAME_COLOUR, compare
from audit.vision.picture.surface import plain_cells
from audit.vision.picture.view import View

UNLIKE = 1000.0  # more than any difference in grey levels


@dataclass(frozen=True, slots=True)
class Pairing:
    layout: Layout
    pieces: tuple[int, ...]  # by cell, the goal's cell that it suits best, each used once
    strays: tuple[int, ...]  # the cells that don't show that piece: the blank, or something amiss
    twins: tuple[int, ...]  # the cells that could as well be showing another piece
    plain: tuple[int, ...]  # the cells of one colour
    plain_pieces: tuple[int, ...]
    recognised: tuple[int, ...]  # the cells that show their piece's pattern, and no other's

    @property
    def whole(self) -> bool:
        """Whether every cell but one shows a piece."""
        return len(self.strays) <= 1

    @property
    def clear(self) -> bool:
        """Whether it is whole, and no tile could be taken for another."""
        return self.whole and not self.twins

    @property
    def moves(self) -> set[tuple[int, ...]]:
        """The different ways in which recognised tiles are out of place."""
        places = self.layout.shot.places
        return {tuple(places[cell] - places[self.pieces[cell]]) for cell in self.recognised} - {(0, 0)}

    @property
    def too_fine(self) -> bool:
        """Whether cells only ever moved in blocks, which are then the real tiles."""
        grid = self.layout.shot
        moves = (grid.places - grid.places[list(self.pieces)]).reshape(grid.rows, grid.cols, 2).astype(float)
        moves.reshape(-1, 2)[[*self.strays, *self.twins]] = np.nan
        for axis, table in enumerate((moves.swapaxes(0, 1), moves)):
            for block in range(2, len(table) // 2 + 1):
                if len(table) % block == 0 and not np.nansum(table[..., axis] % block):
                    blocks = table.reshape(-1, block, *table.shape[1:])
                    if not np.nansum(np.abs(np.diff(blocks, axis=1))):
                        return True
        return False


def pair(shot: View, goal: View, layout: Layout) -> Pairing:
    likeness = compare(shot.pixels, goal.pixels, layout)
    pieces = linear_sum_assignment(np.where(likeness.alike, likeness.difference, UNLIKE))[1].tolist()
    strays = [cell for cell, piece in enumerate(pieces) if not likeness.alike[cell, piece]]
    twins: set[int] = set()
    for cell, piece in enumerate(pieces):
        if cell not in strays:
            other_cells, other_pieces = likeness.rivals(cell, piece)
            if len(other_cells) or len(other_pieces):
                twins |= {cell, *other_cells.tolist()}
    recognised = [cell for cell, piece in enumerate(pieces) if likeness.patterned[cell, piece]]
    plain, plain_pieces = plain_cells(shot.pixels, layout.shot), plain_cells(goal.pixels, layout.goal)
    # A translucent blank shows a faint pattern, which is another in each place.
    faint = [
        c for c in strays if pieces[c] in plain_pieces and likeness.difference[c, pieces[c]] < SAME_COLOUR
    ]
    return Pairing(
        layout,
        tuple(pieces),
        tuple(strays),
        tuple(sorted(twins)),
        tuple(sorted({*plain, *faint})),
        tuple(plain_pieces),
        tuple(cell for cell in recognised if cell not in twins),
    )
