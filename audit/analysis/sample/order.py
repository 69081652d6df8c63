"""Whether boards are still in the order in which they were dealt."""

import numpy as np

from audit.analysis import chance
from audit.puzzle.arrays import Boards
from audit.puzzle.board import Size

_MOST_PAIRS = 2_000  # neighbours that are compared, spread over the input
_MOSTLY = 0.85  # the share that must rise; files sorted one by one, or by a locale's rules, fall short of all
_BY_CHANCE = 0.005


def were_sorted(boards: Boards, size: Size) -> bool:
    """Whether the boards rise or fall, as numbers or as text, so that the order of play is lost."""
    firsts = np.flatnonzero((boards[:-1] != boards[1:]).any(axis=1))
    # A blank that is played from one corner to the other also makes the boards rise.
    if len(firsts) <= size.rows + size.cols:
        return False
    firsts = firsts[:: 1 + len(firsts) // _MOST_PAIRS]
    cells = (boards[firsts] != boards[firsts + 1]).argmax(axis=1)
    before, after = boards[firsts, cells], boards[firsts + 1, cells]
    rises = int((before < after).sum()), int((before.astype(str) < after.astype(str)).sum())
    against = min(min(number, len(firsts) - number) for number in rises)
    return (
        against <= (1 - _MOSTLY) * len(firsts)
        and chance.binomial_at_most(against, len(firsts), 0.5) <= _BY_CHANCE
    )
