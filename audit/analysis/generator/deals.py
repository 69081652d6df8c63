"""The boards that the tests see, each an independent deal.

The null hypothesis takes each deal's blank and parity class as given, and says that every arrangement
of the tiles which has them is as likely. So neither a fixed blank nor a missing parity check is a bias.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from audit.analysis.generator.chance import SLIPS, arrangements
from audit.phrases import count
from audit.puzzle.arrays import Boards, Counts, Mask, blank_cells, equal_mask
from audit.puzzle.board import BLANK, Board, Size

_CELLS_IN_A_CHUNK = 1 << 20  # keeps the working arrays to a few megabytes
_MOSTLY = 0.8  # the share of deals that must agree before the rest can be put down to slips


@dataclass(frozen=True, eq=False)
class Deals:
    boards: Boards
    classes: Mask  # whether each board reaches the first goal
    goals: tuple[Board, ...]
    thinned: bool = False  # whether copies, played positions or solved boards were left out
    put_back: int = 0  # solved boards that were added, to make up for a game that never deals one

    def __len__(self) -> int:
        return len(self.boards)

    @property
    def size(self) -> Size:
        return self.goals[0].size

    @property
    def tally(self) -> str:
        """How many they are, in words that own up to any difference from the number of boards read."""
        dealt = count(len(self) - self.put_back, "separate deal" if self.thinned else "deal")
        return f"{dealt} (plus the goal {count(self.put_back, 'time')})" if self.put_back else dealt

    @property
    def arrangements(self) -> float:
        return arrangements(self.size)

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
        if kept.all():
            return self
        return replace(self, boards=self.boards[kept], classes=self.classes[kept], thinned=True)

    def without_goals(self) -> "Deals":
        return self.only(~np.any([equal_mask(self.boards, goal) for goal in self.goals], axis=0))


def chunks(boards: Boards) -> Iterator[Boards]:
    step = _CELLS_IN_A_CHUNK // boards.shape[1]
    return (boards[start : start + step] for start in range(0, len(boards), step))
