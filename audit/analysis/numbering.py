"""Whether typed boards that fail are really numbered from 0, with the highest number as the blank."""

import numpy as np

from audit.analysis.goals import Goals
from audit.analysis.judging import Judged, goals_reached, groups
from audit.puzzle.arrays import Mask, renumbered
from audit.puzzle.board import Board
from audit.puzzle.goals import is_in_order

# A faulty game's boards all pass under the other numbering 1 time in 2 for each board.
_FEWEST_BOARDS = 5
_FEWEST_IN_A_CORNER = 3  # where the highest number also keeps to one corner, as a blank does


def pass_with_highest_as_blank(judged: Judged, ambiguous: Mask) -> Mask:
    """The boards of each input that has failures, and none under that numbering. `ambiguous` were typed."""
    doubted = np.zeros(len(judged.boards), dtype=np.bool_)
    highest, fails = judged.size.cells - 1, ~judged.solvable
    if not (fails & ambiguous).any():
        return doubted
    for _, indices in groups(judged.parts * len(judged.goal_sets) + judged.ruled_by):
        boards, counted = judged.boards[indices], judged.counted[indices].sum()
        if not (fails[indices].any() and ambiguous[indices].all() and boards.max() == highest):
            continue
        in_a_corner = (boards[:, -1] == highest).all() or (boards[:, 0] == highest).all()
        goals = _renumbered_goals(judged.goals(indices[0]))
        if goals and counted >= (_FEWEST_IN_A_CORNER if in_a_corner else _FEWEST_BOARDS):
            doubted[indices] = all(
                (goals_reached(renumbered(some, highest), goals) >= 0).all() for some in (boards[:64], boards)
            )
    return doubted


def _renumbered_goals(goals: Goals) -> list[Board]:
    """A typed goal is numbered as the boards are. If it is then out of order, 0 is the blank after all."""
    typed = {
        board for board, place in goals.stated if place.goal == board and place.detail.read_by == "typed"
    }
    found = []
    for goal in goals.boards:
        tiles = renumbered(np.array([goal.tiles], dtype=np.uint16), goal.size.cells - 1)
        other = Board(goal.size, tuple(tiles[0].tolist()))
        if goal in typed and not is_in_order(other):
            return []
        found.append(other if goal in typed else goal)
    return found
