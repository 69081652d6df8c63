"""What people changed in the evidence, and whether it helped the game."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from audit.analysis.goals import goals_for
from audit.analysis.size_result import SizeResult
from audit.puzzle.board import Board
from audit.puzzle.parity import same_tiles
from audit.readings.collection import Readings
from audit.readings.values import Reading


@dataclass(frozen=True)
class SetAside:
    reading: Reading
    read_as_unsolvable: bool


def set_aside(readings: Readings, sizes: Sequence[SizeResult]) -> Iterator[SetAside]:
    for reading in readings.set_aside:
        yield SetAside(reading, _was_unsolvable(reading, readings, sizes))


def _was_unsolvable(reading: Reading, readings: Readings, sizes: Sequence[SizeResult]) -> bool:
    """Whether it fails a goal in use, as the person or as the reader saw it."""
    first = reading.detail.first_reading
    boards = [reading.result] if isinstance(reading.result, Board) else []
    with suppress(ValueError):
        boards.append(Board.from_rows([[int(tile) for tile in row.split()] for row in first.split("/")]))
    for board in boards:
        in_use = [goals for result in sizes if result.size == board.size for goals in result.judged.goal_sets]
        for goals in in_use or [goals_for(board.size, readings.goals)]:
            if same_tiles(board, goals.boards[0]) and not goals.reached_by(board):
                return True
    return False
