"""Recognise boards that no shuffle made: later positions of one game, and a demo that idles at the goal.

Two deals can be a move apart by chance, and a short walk makes that common. So neighbours in the input
are taken for one game only where they are close far more often than boards that lie far apart in it.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from audit.analysis.generator import chance
from audit.analysis.generator.distance import fair_moments
from audit.analysis.order import were_sorted
from audit.analysis.positions import TilePlaces, parity_classes
from audit.puzzle.arrays import Boards, Counts, Mask, equal_mask
from audit.puzzle.board import Board
from audit.puzzle.moves import neighbours, slide

_FEW_MOVES = 0.4  # of a fair deal's distance: 5 steps on 3x3, and 14 on 4x4
_MOST_MOVES = 20  # between two screenshots; on a large board, more is a shuffle of the last board
_BY_CHANCE = 0.001
_MOST_MISTAKEN = 0.25  # the share of close neighbours that chance may explain; on 2x2 it explains a sixth
_SHORT_WALK = 0.75  # three boards in four within this share of a fair deal's distance from the goal
_FEWEST_FAR_PAIRS = 5_000  # where the boards make so many
_FEWEST_IDLE = 5  # boards, before it can be said that none was dealt
_IDLE_MOVES = 2


def find_played(boards: Boards, goals: Sequence[Board]) -> Mask:
    """Which boards continue the game of the board before."""
    goal = goals[0]
    played = np.zeros(len(boards), dtype=np.bool_)
    if len(boards) < 2:
        return played
    places = TilePlaces.of(boards, goal)
    steps = places[1:].steps_to(places[:-1])
    means, variances = fair_moments(goal)
    mean, deviation = float(means.mean()), math.sqrt(variances.mean() + means.var())
    longest_slide = max(goal.size.rows, goal.size.cols) - 1
    few = max(longest_slide, min(int(_FEW_MOVES * mean), _MOST_MOVES))

    close = np.flatnonzero((steps > 0) & (steps <= few))
    # No play changes the class, so such a board is judged as a deal: a failure is never hidden.
    close = close[parity_classes(boards[close], goal.size) == parity_classes(boards[close + 1], goal.size)]
    home = np.min([places[close].steps_home(each) for each in goals], axis=0)
    # After a win comes a new deal, however weak its shuffle.
    close = close[(home > 0) | (steps[close] == 1)]
    if not len(close) or were_sorted(boards, goal.size):
        return played

    home = np.min([places.steps_home(each) for each in goals], axis=0)
    short_walk = bool(np.quantile(home, 0.75) <= _SHORT_WALK * mean)
    shares = np.maximum(
        _fair_shares(goal, mean, deviation, 2 * few), _far_shares(places, 2 * few, short_walk)
    )
    moved = int(np.count_nonzero(steps))
    # A game that shuffles its last board again lands just beyond a few moves more often than within them.
    beyond = (
        int(((steps > few) & (steps <= 1.5 * few)).sum()) - moved * shares[few + 1 : few * 3 // 2 + 1].sum()
    )
    most = 1 if beyond > len(close) else few
    most = _steps_beyond_chance(np.bincount(steps[close], minlength=few + 1)[: most + 1], shares, moved)
    played[close[steps[close] <= most] + 1] = True
    # The same position again belongs to the game of the position that it repeats.
    last_change = np.maximum.accumulate(np.arange(len(boards)) * np.append(True, steps > 0))
    return played[last_change]


def mostly_at_goal(boards: Boards, goals: Sequence[Board]) -> bool:
    """Whether most boards are solved or a move or two from it, far beyond chance."""
    if len(boards) < _FEWEST_IDLE:
        return False
    size, near = goals[0].size, set(goals)
    for _ in range(_IDLE_MOVES):
        nearby = ((board, cell) for board in near for cell in neighbours(size)[board.blank])
        near |= {moved for board, cell in nearby if (moved := slide(board, board.tiles[cell]))}
    # Two moves leave all but three cells alone, which rules out nearly every deal in one pass.
    changed = np.min([(boards != np.array(goal.tiles, np.uint16)).sum(axis=1) for goal in goals], axis=0)
    alike = boards[changed <= _IDLE_MOVES + 1]
    seen = sum(int(equal_mask(alike, board).sum()) for board in near)
    # The greater of the chances with a free blank, and with one that always starts at home.
    share = min(max(len(near) / size.cells, len(goals)) / chance.arrangements(size), 1)
    others = len(boards) - seen
    return seen > others and chance.binomial_at_most(others, len(boards), 1 - share) <= _BY_CHANCE


def _steps_beyond_chance(seen: Counts, shares: NDArray[np.float64], pairs: int) -> int:
    """The greatest distance up to which neighbours are close beyond chance. Both arrays are by distance."""
    most = 0
    for steps in np.flatnonzero(seen).tolist():
        further = slice(most + 1, steps + 1)
        number, expected = int(seen[further].sum()), pairs * float(shares[further].sum())
        if expected <= _MOST_MISTAKEN * number and chance.poisson_at_least(number, expected) <= _BY_CHANCE:
            most, pairs = steps, pairs - number
    return most


def _fair_shares(goal: Board, mean: float, deviation: float, most: int) -> NDArray[np.float64]:
    """About how often two fair deals are 0, 1, ... `most` steps apart."""
    within = [chance.normal_at_most((steps + 0.5 - mean) / deviation) for steps in range(most + 1)]
    # The normal curve is too thin at its very end, where each single move's board can be counted.
    one_move = np.mean([len(nearby) for nearby in neighbours(goal.size)]) / goal.size.cells
    return np.asarray(np.maximum(np.diff(within, prepend=0), one_move / chance.arrangements(goal.size)))


def _far_shares(places: TilePlaces, most: int, short_walk: bool) -> NDArray[np.float64]:
    """How often boards that lie far apart in the input are 0, 1, ... `most` steps apart."""
    number = len(places)
    gaps = range(max(3, number // 4), number)[: 2 + _FEWEST_FAR_PAIRS // number]
    steps = np.concatenate([np.zeros(0, np.int64), *(places[gap:].steps_to(places[:-gap]) for gap in gaps)])
    seen = np.bincount(steps[steps <= most], minlength=most + 1)
    # Deals of a short walk are close to one another, even if the few pairs here happen not to show it.
    return np.asarray((seen + short_walk) / (np.count_nonzero(steps) + 1))
