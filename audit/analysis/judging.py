"""Judge all the sound boards of one size at once, each by its own goals."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from audit.analysis.sample import Sample, find_sample
from audit.goals.winning import Goals
from audit.puzzle.arrays import (
    Boards,
    Counts,
    Mask,
    blank_cells,
    chosen,
    groups,
    inversion_counts,
    reach_mask,
)
from audit.puzzle.board import Board, Size


@dataclass(frozen=True)
class Pool:
    """The boards that have the same winning patterns, and so count as the deals of one game."""

    goals: tuple[Board, ...]
    known: bool
    indices: Counts
    sample: Sample


@dataclass(frozen=True)
class Judged:
    """The verdicts on one size's boards. Each array has one entry for each board, in input order."""

    size: Size
    goal_sets: Sequence[Goals]
    pools: Sequence[Pool]
    positions: Counts
    boards: Boards
    ruled_by: Counts  # an index into `goal_sets`
    parts: Counts  # which input it came from
    reached: Counts  # which of its goals the board reaches, or -1
    inversions: Counts
    blank_rows: Counts
    solved: Mask  # it starts as a goal
    copy: Mask
    played: Mask  # a later position of a game
    first_seen: Counts  # the board that a copy repeats, or that a game began with
    counted: Mask

    @cached_property
    def solvable(self) -> Mask:
        return self.reached >= 0

    @cached_property
    def known(self) -> Mask:
        """Which boards have a given or detected goal."""
        return np.array([goals.known for goals in self.goal_sets], dtype=np.bool_)[self.ruled_by]

    @cached_property
    def guessed(self) -> Mask:
        """Which boards are numbered by a guess at their picture, so that no one verdict can be trusted."""
        return np.array([bool(goals.picture) for goals in self.goal_sets], dtype=np.bool_)[self.ruled_by]

    @cached_property
    def assume_standard(self) -> Mask:
        """Which boards have neither a known goal nor a guess at their picture."""
        return ~(self.known | self.guessed)

    def board(self, index: int) -> Board:
        return Board(self.size, tuple(self.boards[index].tolist()))

    def goals(self, index: int) -> Goals:
        return self.goal_sets[int(self.ruled_by[index])]

    def goal(self, index: int) -> Board:
        """The goal that gave a board its verdict."""
        return self.goals(index).boards[max(self.reached[index], 0)]


def goals_reached(boards: Boards, goals: Sequence[Board]) -> Counts:
    reached = np.full(len(boards), -1, dtype=np.int64)
    for index, goal in reversed(list(enumerate(goals))):
        reached[reach_mask(boards, goal)] = index
    return reached


def judge(
    size: Size,
    goal_sets: Sequence[Goals],
    positions: Counts,
    boards: Boards,
    ruled_by: Counts,
    parts: Counts,
    same_content: Mask,
) -> Judged:
    patterns = list(dict.fromkeys(goals.boards for goals in goal_sets))
    number = {pattern: index for index, pattern in enumerate(patterns)}
    pool_of = np.array([number[goals.boards] for goals in goal_sets], dtype=np.int64)[ruled_by]
    known = np.array([goals.known for goals in goal_sets], dtype=np.bool_)[ruled_by]

    reached, first_seen = np.zeros((2, len(boards)), dtype=np.int64)
    solved, copy, played, counted = np.zeros((4, len(boards)), dtype=np.bool_)
    pools = []
    for pool, indices in groups(pool_of):
        own = chosen(boards, indices)
        reached[indices] = goals_reached(own, patterns[pool])
        sample = find_sample(own, patterns[pool], same_content[indices], parts[indices])
        solved[indices], copy[indices], played[indices] = sample.solved, sample.copy, sample.played
        first_seen[indices], counted[indices] = indices[sample.first_seen], sample.counted
        pools.append(Pool(patterns[pool], bool(known[indices].any()), indices, sample))
    working = inversion_counts(boards), size.rows - blank_cells(boards) // size.cols
    rows = positions, boards, ruled_by, parts, reached, *working
    return Judged(size, goal_sets, pools, *rows, solved, copy, played, first_seen, counted)
