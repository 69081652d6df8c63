"""How far apart boards are, for many boards at once."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from audit.puzzle.arrays import Boards, Counts, Mask, blank_cells, inversion_counts
from audit.puzzle.board import Board, Size


@dataclass(frozen=True, eq=False)
class TilePlaces:
    """The row and column of each tile, the blank left out: one tile a row, and one board a column."""

    rows: NDArray[np.int16]
    cols: NDArray[np.int16]

    @classmethod
    def of(cls, boards: Boards, goal: Board) -> "TilePlaces":
        """The boards have the goal's size and tiles."""
        rank = np.zeros(max(goal.tiles) + 1, dtype=np.intp)
        rank[sorted(goal.tiles)] = np.arange(goal.size.cells) * len(boards)
        cells, each = np.empty(boards.size, dtype=np.uint16), np.arange(len(boards))
        for cell, tiles in enumerate(np.ascontiguousarray(boards.T)):
            cells[rank[tiles] + each] = cell
        places = cells.reshape(goal.size.cells, len(boards))[1:]
        rows = places // np.uint16(goal.size.cols)
        return cls(rows.view(np.int16), (places - rows * np.uint16(goal.size.cols)).view(np.int16))

    def __len__(self) -> int:
        return self.rows.shape[1]

    def __getitem__(self, boards: slice | Counts) -> "TilePlaces":
        return TilePlaces(self.rows[:, boards], self.cols[:, boards])

    def steps_to(self, other: "TilePlaces") -> Counts:
        """The Manhattan distance, summed over the tiles. No fewer moves lead from one board to the other."""
        steps = abs(self.rows - other.rows) + abs(self.cols - other.cols)
        return np.asarray(steps.sum(axis=0, dtype=np.int32), dtype=np.int64)

    def steps_home(self, goal: Board) -> Counts:
        return self.steps_to(TilePlaces.of(np.array([goal.tiles], dtype=np.uint16), goal))


def parity_classes(boards: Boards, size: Size) -> Mask:
    """Which of the two classes each board is in. Legal moves join two boards exactly when this agrees."""
    blank_rows = blank_cells(boards) // size.cols
    return np.asarray((inversion_counts(boards) + blank_rows * (size.cols + 1)) % 2 == 1)
