"""Judge all the sound boards of one size at once."""

from dataclasses import dataclass

import numpy as np

from audit.analysis.goals import Goals
from audit.analysis.repeats import first_sightings, repeats_beyond_chance
from audit.puzzle.arrays import Boards, Counts, Mask, blank_cells, equal_mask, inversion_counts, reach_mask
from audit.puzzle.board import Board, Size


@dataclass(frozen=True)
class Judged:
    """Each array has one entry for each board, in input order."""

    size: Size
    goals: Goals
    positions: Counts
    boards: Boards
    reached: Counts  # which goal the board reaches, or -1
    inversions: Counts
    blank_rows: Counts
    solved: Mask  # it starts as a goal
    first_seen: Counts  # the first of these boards that equals it
    repeated: Mask  # a repeat that chance does not explain

    @property
    def solvable(self) -> Mask:
        return self.reached >= 0

    @property
    def counted(self) -> Mask:
        return ~(self.solved | self.repeated)

    def board(self, index: int) -> Board:
        return Board(self.size, tuple(self.boards[index].tolist()))


def has_tiles_of(boards: Boards, goal: Board) -> Mask:
    """Which boards, whose tiles are distinct, hold just the goal's tiles."""
    is_tile = np.zeros(2**16, dtype=np.bool_)
    is_tile[list(goal.tiles)] = True
    return np.asarray(is_tile[boards].all(axis=1))


def judge(size: Size, goals: Goals, positions: Counts, boards: Boards) -> Judged:
    reached = np.full(len(boards), -1, dtype=np.int64)
    solved = np.zeros(len(boards), dtype=np.bool_)
    for index, goal in reversed(list(enumerate(goals.boards))):
        reached[reach_mask(boards, goal)] = index
        solved |= equal_mask(boards, goal)
    first_seen = first_sightings(boards)
    blanks = blank_cells(boards)
    return Judged(
        size,
        goals,
        positions,
        boards,
        reached,
        inversion_counts(boards),
        size.rows - blanks // size.cols,
        solved,
        first_seen,
        repeats_beyond_chance(first_seen, blanks, size),
    )
