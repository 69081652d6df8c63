"""A claim that some board is the goal, with who made it and where. `audit.goals` weighs the claims."""

from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

from audit.messages import Message
from audit.puzzle.board import Board, Size
from audit.puzzle.goals import is_in_order, named_goal
from audit.readings.values import SHAPE_GUESSES, TYPED, Detail, Doubt


class Authority(IntEnum):
    """Who made a claim, from the strongest."""

    FLAG = 0
    PROTOCOL = 1
    PAGE = 2
    CAPTURE = 3
    INPUT = 4
    ANSWER = 5  # given for those boards of one file that have no other goal


@dataclass(frozen=True, slots=True)
class Scope:
    """Where a claim was found."""

    folder: Path | None
    span: int | None = None  # the index of its file, if that also has boards; None applies it to the folder
    after: int = 0  # how many boards were read before it; 0 if its place in the file does not matter
    named: bool = False  # its file was named as an input, and not met in a folder


@dataclass(frozen=True, slots=True)
class GoalClaim:
    source: str | Message
    goal: Board | str | Doubt  # a board, a goal's name, or why it could not be read
    size: Size | None = None  # a name with no size holds for every size
    authority: Authority = Authority.INPUT
    detail: Detail = TYPED
    implied: bool = False  # a name or a sentence only hints at a goal, and the board is in order
    logged: bool = False  # a log records a goal when it is learnt, so it holds for the boards above too
    won: Path | None = None  # the screen on which the game declared a win at this goal
    scope: Scope | None = None  # with none, it applies to every trial

    @property
    def shape(self) -> Size | None:
        """The goal's size, if that is certain enough to split one-line boards into rows."""
        return None if self.detail.set_aside or self.detail.guesses & SHAPE_GUESSES else self.size

    @property
    def is_shuffled(self) -> bool:
        return isinstance(self.goal, Board) and not is_in_order(self.goal)

    def board(self, size: Size) -> Board | None:
        """The goal that is claimed for this size, if any."""
        if self.size not in (None, size) or isinstance(self.goal, Doubt):
            return None
        return named_goal(self.goal, size) if isinstance(self.goal, str) else self.goal


def upward(folder: Path | None) -> list[Path]:
    """A folder and those above it, from the nearest."""
    return [folder, *folder.parents] if folder else []
