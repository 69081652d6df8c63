"""All the readings of one audit, with the sound boards packed into one array for each size."""

from array import array
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from audit.messages import Message
from audit.puzzle.arrays import Boards, Counts
from audit.puzzle.board import Board, Size
from audit.readings.chain import Chain
from audit.readings.values import (
    TYPED,
    Detail,
    Doubt,
    Found,
    Notice,
    Observation,
    Provenance,
    Reading,
    Stack,
    StatedGoal,
)


@dataclass(frozen=True, slots=True)
class Span:
    """The trials of one file, from `start` up to the next span's."""

    start: int = 0
    name: str = ""
    folder: Path | None = None
    folder_name: str = ""
    is_image: bool = False  # or a recording
    is_copy: bool = False  # an earlier file has the same bytes


@dataclass(frozen=True)
class Invocation:
    """How a command would name the inputs again."""

    inputs: tuple[str, ...] = ()  # none, if some came from standard input or as arguments
    folder: str = ""  # the first among them
    captured: bool = False  # `capture` dealt some of them


@dataclass
class Readings:
    """A trial's position is its place in input order, counted from 0."""

    sources: Chain[str] = field(default_factory=Chain)
    details: list[Detail] = field(default_factory=list)
    detailed: list[int] = field(default_factory=list)  # the positions whose detail is more than `TYPED`
    doubts: dict[int, Doubt] = field(default_factory=dict)
    spans: list[Span] = field(default_factory=lambda: [Span()])
    goals: list[StatedGoal] = field(default_factory=list)  # all but those in a board's own row
    row_goals: list[tuple[StatedGoal, ...]] = field(default_factory=list)
    set_aside: list[Reading] = field(default_factory=list)
    set_aside_goals: list[StatedGoal] = field(default_factory=list)
    notices: list[Message] = field(default_factory=list)
    provenance: list[Message] = field(default_factory=list)
    observations: list[Observation] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)
    invocation: Invocation = field(default_factory=Invocation)
    _row_goal_index: dict[object, int] = field(default_factory=dict)
    _goal_of_row: "array[int]" = field(default_factory=lambda: array("q"))
    _positions: defaultdict[Size, "array[int]"] = field(
        default_factory=lambda: defaultdict(lambda: array("q"))
    )
    _tiles: defaultdict[Size, "array[int]"] = field(default_factory=lambda: defaultdict(lambda: array("H")))

    def __len__(self) -> int:
        return len(self.details)

    def __bool__(self) -> bool:
        return True

    def add(self, found: Found) -> None:
        match found:
            case Reading() if found.detail.set_aside:
                self.set_aside.append(found)
            case StatedGoal() if found.detail.set_aside:
                self.set_aside_goals.append(found)
            case Reading():
                self._add_reading(found)
            case Stack():
                self._add_stack(found)
            case StatedGoal():
                self.goals.append(found)
            case Notice():
                self.notices.append(found.message)
            case Provenance():
                self.provenance.append(found.message)
            case Observation():
                self.observations.append(found)

    def _add_reading(self, reading: Reading) -> None:
        if isinstance(reading.result, Board):
            self._positions[reading.result.size].append(len(self))
            self._tiles[reading.result.size].extend(reading.result.tiles)
        else:
            self.doubts[len(self)] = reading.result
        self._goal_of_row.append(-1 if reading.goals is None else self._index_of(reading.goals))
        self.sources.append(reading.source)
        self.detailed += [len(self)] * (reading.detail is not TYPED)
        self.details.append(reading.detail)

    def _add_stack(self, stack: Stack) -> None:
        rows = len(stack.boards)
        self._positions[stack.size].frombytes(
            np.arange(len(self), len(self) + rows, dtype=np.int64).tobytes()
        )
        self._tiles[stack.size].frombytes(stack.boards.tobytes())
        indices = np.array([*map(self._index_of, stack.goals), -1], dtype=np.int64)
        self._goal_of_row.frombytes(
            indices[np.full(rows, -1) if stack.goal_of_row is None else stack.goal_of_row].tobytes()
        )
        self.sources.attach(stack.sources)
        self.detailed += [
            at for at, detail in enumerate(stack.details or (), len(self)) if detail is not TYPED
        ]
        self.details += stack.details or [TYPED] * rows

    def _index_of(self, goals: tuple[StatedGoal, ...]) -> int:
        key = len(self.spans), *((goal.goal, goal.size) for goal in goals)
        if key not in self._row_goal_index:
            self._row_goal_index[key] = len(self.row_goals)
            self.row_goals.append(goals)
        return self._row_goal_index[key]

    @property
    def goal_of_row(self) -> Counts:
        """For each trial, an index into `row_goals`, or -1."""
        return np.array(self._goal_of_row, dtype=np.int64)

    @property
    def every_goal(self) -> list[StatedGoal]:
        return [*self.goals, *(goal for goals in self.row_goals for goal in goals)]

    def span_of(self, positions: Counts) -> Counts:
        starts = np.array([span.start for span in self.spans], dtype=np.int64)
        return np.searchsorted(starts, positions, side="right").astype(np.int64) - 1

    @property
    def sizes(self) -> list[Size]:
        """The sizes that have a sound board."""
        return sorted(self._positions)

    def boards(self, size: Size) -> tuple[Counts, Boards]:
        """The positions and the tiles of one size's sound boards, in input order."""
        positions = np.array(self._positions.get(size, ()), dtype=np.int64)
        return positions, np.array(self._tiles.get(size, ()), dtype=np.uint16).reshape(-1, size.cells)

    def in_order(self) -> list[Reading]:
        results: dict[int, Board | Doubt] = dict(self.doubts)
        for size in self.sizes:
            positions, boards = self.boards(size)
            results |= {
                at: Board(size, tuple(tiles))
                for at, tiles in zip(positions.tolist(), boards.tolist(), strict=True)
            }
        return [Reading(source, results[at], self.details[at]) for at, source in enumerate(self.sources)]
