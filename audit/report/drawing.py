"""A board in plain text."""

from audit.puzzle.board import Board
from audit.readings.values import Doubt


def labels(result: Board | Doubt) -> list[list[str]]:
    """Each cell as it is shown, with nothing for the blank."""
    rows = result.grid if isinstance(result, Board) else result.best
    return [["" if str(tile) == "0" else str(tile) for tile in row] for row in rows]


def drawn(result: Board | Doubt) -> list[str]:
    rows = labels(result)
    width = max((len(label) for row in rows for label in row), default=1)
    return ["  ".join((label or "_").rjust(width) for label in row) for row in rows]
