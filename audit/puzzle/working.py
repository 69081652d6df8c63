"""The rule as a person works it by hand. It explains a verdict, and never gives one."""

from dataclasses import dataclass
from functools import lru_cache

from audit.messages import Message, Plural
from audit.puzzle.arrays import inversion_shares
from audit.puzzle.board import Board, Size


@dataclass(frozen=True, slots=True)
class Working:
    size: Size
    inversions: int
    blank_row: int  # from the bottom, where the last row is 1

    @property
    def total(self) -> int:
        """The number whose parity no move changes."""
        return self.inversions + (0 if self.size.cols % 2 else self.blank_row)

    @property
    def message(self) -> Message:
        parity = odd_or_even(self.total)
        if self.size.cols % 2:
            return Plural(
                "working-odd-width",
                "{n:,} inversion: {parity}",
                "{n:,} inversions: {parity}",
                n=self.inversions,
                parity=parity,
            )
        return Plural(
            "working-even-width",
            "{n:,} inversion + blank in row {row} from the bottom = {total}: {parity}",
            "{n:,} inversions + blank in row {row} from the bottom = {total}: {parity}",
            n=self.inversions,
            row=self.blank_row,
            total=self.total,
            parity=parity,
        )

    def __str__(self) -> str:
        return str(self.message)


@lru_cache(maxsize=64)
def working_of(board: Board) -> Working:
    return Working(
        board.size, sum(inversion_shares(board.tiles)), board.size.rows - board.blank // board.size.cols
    )


def odd_or_even(number: int) -> Message:
    return Message("odd", "odd") if number % 2 else Message("even", "even")


def rule_for(goal: Board) -> Message:
    needed = odd_or_even(working_of(goal).total)
    if goal.size.cols % 2:
        return Message(
            "rule-odd-width",
            "the width is odd, so for this goal the inversions must be {parity}",
            parity=needed,
        )
    return Message(
        "rule-even-width",
        "the width is even, so for this goal the inversions plus the "
        "blank's row from the bottom must be {parity}",
        parity=needed,
    )


def judgement(working: Working, goal: Board, solvable: bool) -> Message:
    """One sentence that sets a board's count against the goal's."""
    needed = working_of(goal).total
    if ((working.total - needed) % 2 == 0) != solvable:
        raise RuntimeError(f"the hand count ({working}) and the parity rule disagree for the goal {goal}")
    if solvable:
        return Message("working-agrees", "{working}, as the goal needs", working=working.message)
    return Message(
        "working-disagrees",
        "{working}, but the goal needs {parity}",
        working=working.message,
        parity=odd_or_even(needed),
    )


def counting_the_blank(board: Board) -> tuple[int, int]:
    """The second hand method: inversions with the blank as tile 0, and the blank's colour on a chessboard."""
    return working_of(board).inversions + board.blank, board.size.distance(0, board.blank) % 2


def by_columns(board: Board) -> tuple[int, ...]:
    """The tiles in the order of someone who reads down each column."""
    return tuple(tile for column in zip(*board.grid, strict=True) for tile in column)
