"""The independent deals that the statistical tests are given.

The null hypothesis takes each deal's blank and parity class as given, and says that every arrangement
of the tiles which has them is as likely. So neither a fixed blank nor a missing parity check is a bias.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from audit.analysis.chance import USER_MISTAKES, arrangements
from audit.analysis.positions import first_equal
from audit.messages import Message, Plural
from audit.puzzle.arrays import Boards, Counts, Mask, blank_cells
from audit.puzzle.board import BLANK, Board, Size
from audit.puzzle.parity import reaches

_MOSTLY = 0.8  # the share of deals that must agree before the rest can be put down to slips


@dataclass(frozen=True, eq=False)
class Deals:
    boards: Boards
    classes: Mask  # whether each board reaches the first goal
    goals: tuple[Board, ...]
    some_left_out: bool = False  # whether copies, played positions or solved boards were left out
    goals_added: int = 0  # solved boards that were added, to make up for a game that never deals one

    def __len__(self) -> int:
        return len(self.boards)

    @property
    def size(self) -> Size:
        return self.goals[0].size

    @property
    def in_words(self) -> Message:
        """Their number in words, noting any difference from the number of boards that were read."""
        number = len(self) - self.goals_added
        if self.some_left_out:
            dealt = Plural("separate-deals", "{n:,} separate deal", "{n:,} separate deals", n=number)
        else:
            dealt = Plural("dealt-boards", "{n:,} deal", "{n:,} deals", n=number)
        if not self.goals_added:
            return dealt
        return Message(
            "deals-and-goals", "{deals} (plus the goal {added:,} times)", deals=dealt, added=self.goals_added
        )

    @property
    def arrangements(self) -> float:
        return arrangements(self.size)

    @property
    def variance_factor(self) -> int:
        """The most that knowing the parity class can multiply a variance. It matters only on 2x2."""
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
        """The cell where the blank always starts, allowing for a board or two copied after a move."""
        cell = int(self.blank_counts.argmax())
        return (
            cell if self.blank_counts[cell] >= max(len(self) - USER_MISTAKES, _MOSTLY * len(self)) else None
        )

    @cached_property
    def starting_orders(self) -> tuple[Board, ...]:
        """What a shuffle is likely to start from: a goal, or the tiles in order with the blank at an end."""
        ascending = sorted(self.goals[0].tiles)
        in_order = Board(self.size, (*ascending[1:], BLANK)), Board(self.size, tuple(ascending))
        return tuple(dict.fromkeys((*self.goals, *in_order)))

    def only(self, kept: Mask) -> "Deals":
        if kept.all():
            return self
        return replace(self, boards=self.boards[kept], classes=self.classes[kept], some_left_out=True)

    @cached_property
    def firsts(self) -> Mask:
        """The first occurrence of each board."""
        return np.asarray(first_equal(self.boards) == np.arange(len(self)))

    def different(self) -> "Deals":
        return self.only(self.firsts)

    def expected(self, board: Board) -> float:
        """How often a fair generator would have dealt this board."""
        alike = (self.blanks == board.blank) & (self.classes == reaches(board, self.goals[0]))
        return int(alike.sum()) / self.arrangements


def colours(size: Size) -> Counts:
    """Each cell's colour on a chessboard: 0 for that of the top left cell, or 1."""
    rows, cols = np.divmod(np.arange(size.cells), size.cols)
    return np.asarray((rows + cols) % 2)
