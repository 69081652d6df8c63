"""`--blank N`: typed boards in which another number than 0 is the blank."""

from dataclasses import replace
from typing import TypeVar, cast

import numpy as np

from audit.puzzle.arrays import renumbered
from audit.puzzle.board import Board
from audit.readings.values import Found, Reading, Stack, StatedGoal

F = TypeVar("F", bound=Found)


def with_blank(found: F, blank: int | None) -> F:
    if not blank:
        return found
    changed: Found = found
    if isinstance(found, Stack):
        changed = replace(found, boards=renumbered(found.boards, blank))
    elif isinstance(found, Reading) and isinstance(found.result, Board):
        changed = replace(found, result=_board(found.result, blank))
    elif isinstance(found, StatedGoal) and isinstance(found.goal, Board):
        changed = replace(found, goal=_board(found.goal, blank))
    return cast(F, changed)


def _board(board: Board, blank: int) -> Board:
    return Board(board.size, tuple(renumbered(np.array([board.tiles], dtype=np.uint16), blank)[0].tolist()))
