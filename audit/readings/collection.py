"""All the readings of one audit, with the sound boards packed into one array for each size."""

from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Hashable
from copy import copy
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Self, TypeVar

import numpy as np

from audit.messages import Message
from audit.puzzle.arrays import Boards, Counts, Mask, numbered_kinds
from audit.puzzle.board import Board, Size
from audit.readings.chain import ChainedSequence
from audit.readings.claims import GoalClaim
from audit.readings.flags import UNLABELLED
from audit.readings.found import BoardArray, Found, Notice, Observation, Provenance, Reading, RowGoals
from audit.readings.values import Detail, Doubt, Guess

Key = TypeVar("Key", bound=Hashable)
NO_GOAL, GOAL_ABOVE = -1, -2


@dataclass(frozen=True, slots=True)
class Span:
    """The boards of one file, from `start` up to the next span's."""

    start: int = 0
    name: str = ""
    folder: Path | None = None
    is_image: bool = False  # the file is an image or a recording
    is_copy: bool = False  # an earlier file has the same bytes

    @property
    def folder_name(self) -> str:
        return self.name.rpartition("/")[0]


@dataclass(frozen=True)
class Invocation:
    """How a command would ask for the same audit again."""

    inputs: tuple[str, ...] = ()  # none, if some came from standard input or as arguments
    flags: tuple[str, ...] = ()
    folders: tuple[Path, ...] = ()  # those that hold nothing but inputs, as the user spelt them
    captured: bool = False  # `capture` dealt some of them


@dataclass
class Rows:
    """Boards in input order, kept by column. A position counts these rows from 0."""

    sources: ChainedSequence[str] = field(default_factory=ChainedSequence)
    doubts: dict[int, Doubt] = field(default_factory=dict)
    _details: list[Detail] = field(default_factory=list)  # many rows share one
    _detail_of: "array[int]" = field(default_factory=partial(array, "i"))
    _order: "array[int]" = field(default_factory=partial(array, "i"))
    _positions: dict[Size, "array[int]"] = field(default_factory=lambda: defaultdict(partial(array, "q")))
    _tiles: dict[Size, "array[int]"] = field(default_factory=lambda: defaultdict(partial(array, "H")))

    def __len__(self) -> int:
        return len(self._order)

    @property
    def order(self) -> Counts:
        """Each row's place among all the boards that were read, whether they are trials or not."""
        return np.array(self._order, dtype=np.int64)

    @property
    def sizes(self) -> list[Size]:
        """The sizes that have a sound board."""
        return sorted(self._positions)

    def boards(self, size: Size) -> tuple[Counts, Boards]:
        """The positions and the tiles of one size's sound boards."""
        positions = np.array(self._positions.get(size, ()), dtype=np.int64)
        return positions, np.array(self._tiles.get(size, ()), dtype=np.uint16).reshape(-1, size.cells)

    def detail(self, position: int) -> Detail:
        return self._details[self._detail_of[position]]

    def by_detail(self, key: Callable[[Detail], Key]) -> tuple[Counts, list[Key]]:
        """Group the rows by a key of their details. Return each row's group number, and each group's key."""
        kinds, keys = numbered_kinds([*map(key, self._details)])
        return kinds[np.asarray(self._detail_of)], keys

    def where(self, test: Callable[[Detail], object]) -> Mask:
        kinds, keys = self.by_detail(lambda detail: bool(test(detail)))
        return np.array(keys, dtype=np.bool_)[kinds]

    def positions_where(self, test: Callable[[Detail], object]) -> list[int]:
        positions: list[int] = np.flatnonzero(self.where(test)).tolist()
        return positions

    def by_label(self) -> tuple[Counts, list[str]]:
        return self.by_detail(lambda detail: detail.label or UNLABELLED)

    def with_guess(self, guess: Guess, positions: Counts) -> Self:
        """A copy in which these rows rest on one more guess."""
        if not len(positions):
            return self
        other = copy(self)
        other._details, other._detail_of = self._details[:], self._detail_of[:]
        for position in positions.tolist():
            other._detail_of[position], detail = len(other._details), self.detail(position)
            other._details.append(replace(detail, guesses=detail.guesses | {guess}))
        return other

    def reading(self, position: int) -> Reading:
        result: Board | Doubt | None = self.doubts.get(position)
        for size, positions in self._positions.items():
            if (index := bisect_left(positions, position)) < len(positions) and positions[index] == position:
                result = Board(size, tuple(self._tiles[size][index * size.cells : (index + 1) * size.cells]))
        assert result is not None
        return Reading(self.sources[position], result, self.detail(position))

    def in_order(self) -> list[Reading]:
        return [*map(self.reading, range(len(self)))]

    def _add_reading(self, reading: Reading, order: int) -> None:
        if isinstance(reading.result, Board):
            self._positions[reading.result.size].append(len(self))
            self._tiles[reading.result.size].extend(reading.result.tiles)
        else:
            self.doubts[len(self)] = reading.result
        self.sources.append(reading.source)
        self._detail_of.append(len(self._details))
        self._details.append(reading.detail)
        self._order.append(order)

    def _add_array(self, added: BoardArray, order: Counts) -> None:
        self._positions[added.size].frombytes((np.arange(len(order), dtype=np.int64) + len(self)).tobytes())
        self._tiles[added.size].frombytes(added.boards.tobytes())
        self.sources.attach(added.sources)
        self._detail_of.frombytes((added.kinds.astype(np.intc) + len(self._details)).tobytes())
        self._details += added.details
        self._order.frombytes(order.astype(np.intc).tobytes())


@dataclass
class Readings(Rows):
    """Everything that was read for one audit. The inherited rows are the trials."""

    left_out: Rows = field(default_factory=Rows)  # the boards that were passed over or set aside
    spans: list[Span] = field(default_factory=lambda: [Span()])
    goals: list[GoalClaim] = field(default_factory=list)  # all but those in a board's own row
    row_goals: list[tuple[GoalClaim, ...]] = field(default_factory=list)
    set_aside_goals: list[GoalClaim] = field(default_factory=list)
    notices: list[Message] = field(default_factory=list)
    provenance: list[Message] = field(default_factory=list)
    observations: list[Observation] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)
    invocation: Invocation = field(default_factory=Invocation)
    _row_goal_index: dict[object, int] = field(default_factory=dict)
    _goal_of_row: "array[int]" = field(default_factory=partial(array, "i"))

    @property
    def boards_read(self) -> int:
        return len(self._goal_of_row)

    @property
    def goal_of_row(self) -> Counts:
        """For each board that was read, an index into `row_goals`, NO_GOAL or GOAL_ABOVE."""
        return np.array(self._goal_of_row, dtype=np.int64)

    def with_observations(self, more: list[Observation]) -> Self:
        other = copy(self)
        other.observations = [*self.observations, *more]
        return other

    def span_of(self, order: Counts) -> Counts:
        starts = np.array([span.start for span in self.spans], dtype=np.int64)
        return np.searchsorted(starts, order, side="right").astype(np.int64) - 1

    def add(self, found: Found) -> None:
        match found:
            case Reading():
                (self if found.detail.is_trial else self.left_out)._add_reading(found, self.boards_read)
                self._goal_of_row.append(self._index_of(found.goals))
            case BoardArray():
                order = np.arange(len(found.boards), dtype=np.int64) + self.boards_read
                is_trial = np.array([detail.is_trial for detail in found.details])[found.kinds]
                for rows, chosen in (self, is_trial), (self.left_out, ~is_trial):
                    if chosen.any():
                        rows._add_array(found if chosen.all() else found.take(chosen), order[chosen])
                indices = np.array([*map(self._index_of, found.goals)], dtype=np.intc)
                self._goal_of_row.frombytes(indices[found.kinds].tobytes())
            case GoalClaim():
                (self.set_aside_goals if found.detail.set_aside else self.goals).append(found)
            case Notice():
                self.notices.append(found.message)
            case Provenance():
                self.provenance.append(found.message)
            case Observation():
                self.observations.append(found)

    def _index_of(self, goals: RowGoals) -> int:
        if not goals:
            return GOAL_ABOVE if goals is None else NO_GOAL
        key = (
            len(self.spans),
            *((goal.goal, goal.size, goal.detail.guesses, goal.detail.picture) for goal in goals),
        )
        if key not in self._row_goal_index:
            self._row_goal_index[key] = len(self.row_goals)
            self.row_goals.append(goals)
        return self._row_goal_index[key]
