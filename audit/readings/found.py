"""The kinds of value that a reader can return."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

import numpy as np

from audit.messages import Message
from audit.puzzle.arrays import Boards, Counts, Mask
from audit.puzzle.board import Board, Size
from audit.readings.chain import Places
from audit.readings.claims import GoalClaim
from audit.readings.values import TYPED, Detail, Doubt

# The goals in a board's own row. None is an empty cell in a column of goals, which repeats the one above.
RowGoals = tuple[GoalClaim, ...] | None


@dataclass(frozen=True, slots=True)
class Reading:
    source: str
    result: Board | Doubt
    detail: Detail = TYPED
    goals: RowGoals = ()

    def as_goal(self) -> GoalClaim:
        return GoalClaim(self.source, self.result, self.result.size, detail=self.detail)


@dataclass(frozen=True, slots=True)
class BoardArray:
    """Sound typed boards of one size, which are too many to be worth an object each."""

    sources: Places
    size: Size
    boards: Boards
    kinds: Counts  # each board's index into `details` and `goals`
    details: Sequence[Detail]
    goals: Sequence[RowGoals]

    def take(self, rows: slice | Mask) -> "BoardArray":
        used, kinds = np.unique(self.kinds[rows], return_inverse=True)
        details, goals = ([values[kind] for kind in used.tolist()] for values in (self.details, self.goals))
        sources = Places(self.sources.prefix, self.sources.lines[rows])
        return BoardArray(sources, self.size, self.boards[rows], kinds, details, goals)

    def readings(self) -> list[Reading]:
        rows = zip(self.sources[:], self.boards.tolist(), self.kinds.tolist(), strict=True)
        return [
            Reading(source, Board(self.size, tuple(tiles)), self.details[kind], self.goals[kind])
            for source, tiles, kind in rows
        ]


@dataclass(frozen=True, slots=True)
class Notice:
    """Something about the inputs that the user should know, such as a file that was passed over."""

    message: Message


@dataclass(frozen=True, slots=True)
class Provenance:
    """A sentence on how the trials were made."""

    message: Message


class ObservationKind(StrEnum):
    NO_WIN = "no-win"
    DEAD_END = "dead-end"
    ILLEGAL_MOVE = "illegal-move"
    OTHER_RULE = "other-rule"
    ONE_DEAL = "one-deal"
    OTHER_SIZES = "other-sizes"


@dataclass(frozen=True, slots=True)
class Observation:
    """What the game itself was seen to do, apart from its deals."""

    kind: ObservationKind
    size: Size | None
    message: Message
    images: tuple[Path, ...] = ()
    board: Board | None = None


Found = Reading | BoardArray | GoalClaim | Notice | Provenance | Observation


def one_by_one(contents: Iterable[Found]) -> list[Found]:
    return [
        each
        for found in contents
        for each in (found.readings() if isinstance(found, BoardArray) else [found])
    ]


def details_in(contents: Iterable[Found]) -> Iterator[Detail]:
    """Yield the detail of every board in `contents`."""
    for found in contents:
        if isinstance(found, Reading | BoardArray):
            yield from found.details if isinstance(found, BoardArray) else [found.detail]


def with_details(found: Found, change: Callable[[Detail], Detail]) -> Found:
    """A board or an array of boards with each of its details changed. Anything else stays as it is."""
    if isinstance(found, BoardArray):
        return replace(found, details=[*map(change, found.details)])
    return replace(found, detail=change(found.detail)) if isinstance(found, Reading) else found
