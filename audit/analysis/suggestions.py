"""What else could explain the boards when the goal is only assumed. These hints change no verdict."""

from dataclasses import dataclass

import numpy as np

from audit.analysis.judging import Judged
from audit.puzzle.arrays import equal_mask, home_cells
from audit.puzzle.board import Board
from audit.puzzle.goals import GOAL_NAMES, named_goal
from audit.puzzle.parity import reaches
from audit.puzzle.working import by_columns

_BOARDS_MEASURED = 2000
_MOST_LOOKALIKES = 5


@dataclass(frozen=True)
class Suggestions:
    other_goals: tuple[str, ...] = ()  # named goals that reverse every verdict, nearest to the boards first
    slips: tuple[str, ...] = ()  # habits of copying that do the same
    lookalikes: tuple[tuple[int, str], ...] = ()  # the position of a trial that is a named goal, and the name


def suggest(judged: Judged) -> Suggestions:
    if judged.goals.known or not len(judged.boards):
        return Suggestions()
    assumed = judged.goals.boards[0]
    named = {name: named_goal(name, judged.size) for name in GOAL_NAMES}
    others = [name for name, goal in named.items() if not reaches(goal, assumed)]
    others.sort(key=lambda name: _mean_distance(judged, named[name]))

    lookalikes: dict[int, str] = {}
    for name, goal in named.items():
        same = equal_mask(judged.boards, goal)
        if same.any():
            lookalikes.setdefault(int(judged.positions[same.argmax()]), name)
    return Suggestions(tuple(others), _slips(assumed), tuple(sorted(lookalikes.items())[:_MOST_LOOKALIKES]))


def _mean_distance(judged: Judged, goal: Board) -> float:
    home_rows, home_cols = np.divmod(
        home_cells(judged.boards[:_BOARDS_MEASURED], goal).astype(np.int64), goal.size.cols
    )
    rows, cols = np.divmod(np.arange(goal.size.cells), goal.size.cols)
    return float((abs(home_rows - rows) + abs(home_cols - cols)).mean())


def _slips(goal: Board) -> tuple[str, ...]:
    # Each of these moves every board to the other class or none, so trying it on the goal settles it.
    copies = {
        "the rows were copied from the bottom up": Board.from_rows(goal.grid[::-1]),
        "each row was copied from right to left": Board.from_rows([row[::-1] for row in goal.grid]),
    }
    if goal.size.rows == goal.size.cols:
        copies = {"the boards were read by columns": Board(goal.size, by_columns(goal)), **copies}
    return tuple(slip for slip, copy in copies.items() if not reaches(copy, goal))
