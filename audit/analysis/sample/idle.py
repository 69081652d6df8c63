"""Recognise a board that idles at the goal, as before a shuffle or behind a menu."""

from collections.abc import Sequence

import numpy as np

from audit.analysis import chance
from audit.puzzle.arrays import Boards, equal_mask
from audit.puzzle.board import Board
from audit.puzzle.moves import IDLE_MOVES, nearly_solved

_FEWEST = 5  # boards, before it can be said that none was dealt
_BY_CHANCE = 0.001


def mostly_at_goal(boards: Boards, goals: Sequence[Board]) -> bool:
    """Whether most boards are solved or a move or two from it, far beyond chance."""
    # Two moves leave all but three cells alone, which rules out nearly every deal in one pass.
    changed = [(boards != np.array(goal.tiles, np.uint16)).sum(axis=1, dtype=np.uint16) for goal in goals]
    alike = boards[np.min(changed, axis=0) <= IDLE_MOVES + 1]
    if len(boards) < _FEWEST or 2 * len(alike) <= len(boards):
        return False
    size, near = goals[0].size, frozenset[Board]().union(*map(nearly_solved, goals))
    seen = sum(int(equal_mask(alike, board).sum()) for board in near)
    # The greater of the chances with a free blank, and with one that always starts at home.
    share = min(max(len(near) / size.cells, len(goals)) / chance.arrangements(size), 1)
    others = len(boards) - seen
    return seen > others and chance.binomial_at_most(others, len(boards), 1 - share) <= _BY_CHANCE
