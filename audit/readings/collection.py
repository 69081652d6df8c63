"""All the readings of one audit, with the sound boards packed into one array for each size."""

from array import array
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from audit.puzzle.arrays import Boards, Counts
from audit.puzzle.board import Board, Size
from audit.readings.values import TYPED, Detail, Doubt, Notice, Reading, Stack, StatedGoal


@dataclass
class Readings:
    """A trial's position is its place in input order, counted from 0."""

    sources: list[str] = field(default_factory=list)
    details: list[Detail] = field(default_factory=list)
    doubts: dict[int, Doubt] = field(default_factory=dict)
    goals: list[StatedGoal] = field(default_factory=list)
    set_aside: list[Reading] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    provenance: list[str] = field(default_factory=list)  # how captured screenshots were taken
    files: list[Path] = field(default_factory=list)
    _positions: defaultdict[Size, "array[int]"] = field(
        default_factory=lambda: defaultdict(lambda: array("q"))
    )
    _tiles: defaultdict[Size, "array[int]"] = field(default_factory=lambda: defaultdict(lambda: array("H")))

    def add(self, found: Reading | Stack | StatedGoal | Notice) -> None:
        match found:
            case Reading():
                self.fill(self.reserve(), found)
            case Stack():
                self._positions[found.size].extend(
                    range(len(self.sources), len(self.sources) + len(found.sources))
                )
                self._tiles[found.size].frombytes(found.boards.tobytes())
                self.sources += found.sources
                self.details += [TYPED] * len(found.sources)
            case StatedGoal():
                self.goals.append(found)
            case Notice():
                self.notices.append(found.message)

    def reserve(self) -> int:
        """Keep a trial's place in the order, for a reading that comes later."""
        self.sources.append("")
        self.details.append(TYPED)
        return len(self.sources) - 1

    def fill(self, position: int, reading: Reading) -> None:
        self.sources[position], self.details[position] = reading.source, reading.detail
        if isinstance(reading.result, Board):
            self._positions[reading.result.size].append(position)
            self._tiles[reading.result.size].extend(reading.result.tiles)
        else:
            self.doubts[position] = reading.result

    @property
    def sizes(self) -> list[Size]:
        """The sizes that have a sound board."""
        return sorted(self._positions)

    def boards(self, size: Size) -> tuple[Counts, Boards]:
        """The positions and the tiles of one size's sound boards, in input order."""
        positions = np.array(self._positions.get(size, ()), dtype=np.int64)
        boards = np.array(self._tiles.get(size, ()), dtype=np.uint16).reshape(-1, size.cells)
        order = np.argsort(positions, kind="stable")
        return positions[order], boards[order]

    def in_order(self) -> list[Reading]:
        results: dict[int, Board | Doubt] = dict(self.doubts)
        for size in self.sizes:
            positions, boards = self.boards(size)
            results |= {
                at: Board(size, tuple(tiles))
                for at, tiles in zip(positions.tolist(), boards.tolist(), strict=True)
            }
        return [Reading(source, results[at], self.details[at]) for at, source in enumerate(self.sources)]
