"""What else could explain the boards when the goal is in doubt. These hints change no verdict."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from audit.analysis.judging import Judged
from audit.goals.winning import Goals
from audit.messages import Message
from audit.puzzle.arrays import Boards, equal_mask, home_cells
from audit.puzzle.board import Board
from audit.puzzle.goals import GOAL_NAMES, named_goal
from audit.puzzle.parity import reaches, same_tiles
from audit.puzzle.working import by_columns

_BOARDS_MEASURED = 2000
_MOST_LOOKALIKES = 5


@dataclass(frozen=True)
class Suggestions:
    other_goals: tuple[str, ...] = ()
    slips: tuple[Message, ...] = ()  # habits of copying that do the same
    lookalikes: tuple[tuple[int, str], ...] = ()  # the position of a trial that is a named goal, and the name


def suggest(judged: Judged, failed: Sequence[Goals]) -> Suggestions:
    """Suggest goals for the boards whose goal is assumed, or that all fail a known goal."""
    doubted = [*(goals for goals in judged.goal_sets if not (goals.known or goals.guesses)), *failed]
    if not doubted:
        return Suggestions()
    own = judged.ruled_by == judged.goal_sets.index(doubted[0])
    boards, positions, goal = judged.boards[own], judged.positions[own], doubted[0].boards[0]
    named = {name: named_goal(name, judged.size) for name in GOAL_NAMES}
    if not len(boards) or not same_tiles(goal, named["standard"]):
        return Suggestions()
    lookalikes: dict[int, str] = {}
    for name, other in named.items():
        same = equal_mask(boards, other)
        if same.any():
            lookalikes.setdefault(int(positions[same.argmax()]), name)
    return Suggestions(
        other_goals(boards, goal), _slips(goal), tuple(sorted(lookalikes.items())[:_MOST_LOOKALIKES])
    )


def other_goals(boards: Boards, goal: Board) -> tuple[str, ...]:
    """The named goals that would reverse every verdict, the nearest to the boards first."""
    named = {name: named_goal(name, goal.size) for name in GOAL_NAMES}
    others = [name for name, other in named.items() if not reaches(other, goal)]
    return tuple(sorted(others, key=lambda name: _mean_distance(boards, named[name])))


def _mean_distance(boards: Boards, goal: Board) -> float:
    homes = home_cells(boards[:_BOARDS_MEASURED], goal).astype(np.int64)
    home_rows, home_cols = np.divmod(homes, goal.size.cols)
    rows, cols = np.divmod(np.arange(goal.size.cells), goal.size.cols)
    return float((abs(home_rows - rows) + abs(home_cols - cols)).mean())


def _slips(goal: Board) -> tuple[Message, ...]:
    # Each of these moves every board to the other class or none, so trying it on the goal settles it.
    copies = {
        Message("copied-bottom-up", "the rows were copied from the bottom up"): Board.from_rows(
            goal.grid[::-1]
        ),
        Message("copied-right-to-left", "each row was copied from right to left"): Board.from_rows(
            [row[::-1] for row in goal.grid]
        ),
    }
    if goal.size.rows == goal.size.cols:
        copies = {
            Message("copied-by-columns", "the boards were read by columns"): Board(
                goal.size, by_columns(goal)
            ),
            **copies,
        }
    return tuple(slip for slip, copy in copies.items() if not reaches(copy, goal))
