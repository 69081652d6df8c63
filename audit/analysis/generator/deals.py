"""The boards that the tests see, each an independent deal.

The null hypothesis takes each deal's blank and parity class as given, and says that every arrangement
of the tiles which has them is as likely. So neither a fixed blank nor a missing parity check is a bias.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from audit.analysis.generator.chance import SLIPS
from audit.puzzle.arrays import Boards, Counts, Mask, blank_cells
from audit.puzzle.board import BLANK, Board, Size

_CELLS_IN_A_CHUNK = 1 << 20  # keeps the working arrays to a few megabytes
_MOSTLY = 0.8  # the share of deals that must agree before the rest can be put down to slips


@dataclass(frozen=True, eq=False)
class Deals:
    boards: Boards
    classes: Mask  # whether each board reaches the first goal
    goals: tuple[Board, ...]

    def __len__(self) -> int:
        return len(self.boards)

    @property
    def size(self) -> Size:
        return self.goals[0].size

    @property
    def arrangements(self) -> float:
        """The boards that share one blank cell and parity class. Past 30 tiles, it is as good as endless."""
        return math.factorial(min(self.size.cells - 1, 30)) / 2

    @property
    def spread(self) -> int:
        """The most by which knowing the class multiplies a variance: it ties pairs of tiles only on 2x2."""
        return 2 if self.size.cells == 4 else 1

    @property
    def one_class(self) -> bool:
        return bool(self.classes.all() or not self.classes.any())

    @cached_property
    def blanks(self) -> Counts:
        return blank_cells(self.boards)

    @cached_property
    def blank_counts(self) -> Counts:
        return np.bincount(self.blanks, minlength=self.size.cells)

    @cached_property
    def fixed_blank(self) -> int | None:
        """The cell where the blank always starts, but for a board or two that was copied after a move."""
        cell = int(self.blank_counts.argmax())
        return cell if self.blank_counts[cell] >= max(len(self) - SLIPS, _MOSTLY * len(self)) else None

    @cached_property
    def layouts(self) -> tuple[Board, ...]:
        """What a shuffle is likely to start from: a goal, or the tiles in order with the blank at an end."""
        ascending = sorted(self.goals[0].tiles)
        in_order = Board(self.size, (*ascending[1:], BLANK)), Board(self.size, tuple(ascending))
        return tuple(dict.fromkeys((*self.goals, *in_order)))

    def only(self, kept: Mask) -> "Deals":
        return self if kept.all() else replace(self, boards=self.boards[kept], classes=self.classes[kept])


def chunks(boards: Boards) -> Iterator[Boards]:
    step = _CELLS_IN_A_CHUNK // boards.shape[1]
    return (boards[start : start + step] for start in range(0, len(boards), step))
