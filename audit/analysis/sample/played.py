"""Recognise the later positions of one game, which no shuffle made.

Two deals can be a move apart by chance, and a short walk makes that common. So neighbours in the input
are taken for one game only where they are close far more often than boards that lie far apart in it.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from audit.analysis import chance
from audit.analysis.positions import fair_moments, pairs_a_move_apart, parity_classes, steps_apart, steps_home
from audit.analysis.sample.order import were_sorted
from audit.puzzle.arrays import Boards, Counts, Mask
from audit.puzzle.board import Board
from audit.puzzle.moves import neighbours

Shares = NDArray[np.float64]  # how often two boards are 0, 1, 2 ... steps apart

_FEW_MOVES = 0.4  # of a fair deal's distance: 5 steps on 3x3, and 14 on 4x4
_MOST_MOVES = 20  # between two screenshots; on a large board, more is a shuffle of the last board
_BY_CHANCE = 0.001  # for a single move, and again for all the greater distances together
_MOST_MISTAKEN = 0.2  # the share of close neighbours that chance may explain
_SHORT_WALK = 0.75  # three boards in four within this share of a fair deal's distance from the goal
_CHOICES = 1.7  # for each move of a walk that never goes back, on 3x3; larger boards have more
_FEWEST_SAME_MOVES = 2  # nearer the goal, the boards that lie far apart give the chance
_FEWEST_FAR_PAIRS = 5_000  # where the boards make so many
_MOST_CELLS_JOINED = 1 << 20  # over boards in no order; no person plays more positions
_MOSTLY_JOINED = 0.8  # the share of boards in no order that must be a move from another
_JOINED_BY_CHANCE = 0.05  # the most of that share that fair deals may explain


@dataclass(frozen=True, eq=False)
class _Positions:
    boards: Boards
    goals: Sequence[Board]
    fair_mean: float  # of the steps between two fair deals
    fair_deviation: float

    @property
    def one_move(self) -> float:
        """The chance that two fair deals are one move apart."""
        size = self.goals[0].size
        return sum(map(len, neighbours(size))) / size.cells**2 / chance.arrangements(size)

    @cached_property
    def steps_home(self) -> Counts:
        return np.asarray(np.min([steps_home(self.boards, goal) for goal in self.goals], axis=0))

    @property
    def fit_a_short_walk(self) -> bool:
        return bool(np.quantile(self.steps_home, 0.75) <= _SHORT_WALK * self.fair_mean)


def game_starts(boards: Boards, goals: Sequence[Board], ids: Counts) -> Counts:
    """For each board, the first board of its game: itself, if it is a deal. Equal boards have equal `ids`."""
    means, variances = fair_moments(goals[0])
    deviation = math.sqrt(variances.mean() + means.var())
    positions = _Positions(boards, goals, float(means.mean()), deviation)
    played = _continue_the_last(positions)
    if (starts := _starts_in_no_order(positions, ids, played)) is not None:
        return starts
    return np.maximum.accumulate(np.arange(len(boards)) * ~played)


def _continue_the_last(positions: _Positions) -> Mask:
    boards, size = positions.boards, positions.goals[0].size
    played = np.zeros(len(boards), dtype=np.bool_)
    steps = steps_apart(boards[1:], boards[:-1], size)
    longest_slide = max(size.rows, size.cols) - 1
    few = max(longest_slide, min(int(_FEW_MOVES * positions.fair_mean), _MOST_MOVES))

    close = np.flatnonzero((steps > 0) & (steps <= few))
    # No play changes the class, so such a board is judged as a deal: a failure is never hidden.
    close = close[parity_classes(boards[close], size) == parity_classes(boards[close + 1], size)]
    further, moved = few * 3 // 2, int(np.count_nonzero(steps))
    # The other chances can only be greater, and take far longer to find.
    seen = np.bincount(steps[close], minlength=few + 1)
    if not _steps_beyond_chance(seen, _fair_shares(positions, few), moved) or were_sorted(boards, size):
        return played
    # After a win comes a new deal, however weak its shuffle.
    close = close[(positions.steps_home[close] > 0) | (steps[close] == 1)]

    shares = np.max([null(positions, further) for null in (_fair_shares, _far_shares, _walk_shares)], axis=0)
    # A game that shuffles its last board again lands just beyond a few moves more often than within them.
    beyond = ((steps > few) & (steps <= further)).sum() - moved * shares[few + 1 :].sum()
    seen = np.bincount(steps[close], minlength=few + 1)
    most = _steps_beyond_chance(seen[:2] if beyond > len(close) else seen, shares, moved)
    played[close[steps[close] <= most] + 1] = True
    # The same position again belongs to the game of the position that it repeats.
    return played[np.maximum.accumulate(np.arange(len(boards)) * np.append(True, steps > 0))]


def _steps_beyond_chance(seen: Counts, shares: Shares, pairs: int) -> int:
    """The greatest distance up to which consecutive boards are too close for chance, given its counts."""
    most = 0
    for steps in np.flatnonzero(seen).tolist():
        further = slice(most + 1, steps + 1)
        number, share = int(seen[further].sum()), min(float(shares[further].sum()), 1)
        # The pairs that are not close are surely deals, and tell how many deals are close by chance.
        few_mistaken = (pairs - number) * share <= _MOST_MISTAKEN * number * (1 - share)
        by_chance = _BY_CHANCE / (1 if steps == 1 else len(seen) - 2)
        if few_mistaken and chance.binomial_at_most(pairs - number, pairs, 1 - share) <= by_chance:
            most, pairs = steps, pairs - number
    return most


def _fair_shares(positions: _Positions, most: int) -> Shares:
    scores = (np.arange(most + 1) + 0.5 - positions.fair_mean) / positions.fair_deviation
    within = [chance.normal_at_most(score) for score in scores]
    # The normal curve is too thin at its very end, where the boards can be counted instead.
    return np.asarray(np.maximum(np.diff(within, prepend=0), positions.one_move))


def _far_shares(positions: _Positions, most: int) -> Shares:
    """The distances between boards far apart in the input, which share any bias of consecutive ones."""
    boards, size = positions.boards, positions.goals[0].size
    gaps = range(max(3, len(boards) // 4), len(boards))[: 2 + _FEWEST_FAR_PAIRS // len(boards)]
    by_gap = (steps_apart(boards[gap:], boards[:-gap], size) for gap in gaps)
    steps = np.concatenate([np.zeros(0, np.int64), *by_gap])
    seen = np.bincount(steps[steps <= most], minlength=most + 1)
    return np.asarray(seen / max(int(np.count_nonzero(steps)), 1))


def _walk_shares(positions: _Positions, most: int) -> Shares:
    """The distances between deals of a short walk, which end close together if they begin alike."""
    if not positions.fit_a_short_walk:
        return np.zeros(most + 1)
    same_moves = np.quantile(positions.steps_home, 0.25) - np.arange(most + 1) / 2
    return np.asarray(_CHOICES ** -np.maximum(same_moves, _FEWEST_SAME_MOVES))


def _starts_in_no_order(positions: _Positions, ids: Counts, played: Mask) -> Counts | None:
    """Find games whose positions were sorted or mixed up: nearly every board is a move from another."""
    if positions.boards.size > _MOST_CELLS_JOINED:
        return None
    _, firsts, which = np.unique(ids, return_index=True, return_inverse=True)
    if len(firsts) * positions.one_move > _JOINED_BY_CHANCE:
        return None
    pairs = pairs_a_move_apart(positions.boards[firsts], positions.goals[0].size)
    joined = len(np.unique(pairs))
    # Order has been kept if it explains most of them, and then it tells apart games that meet at the goal.
    if joined < max(_MOSTLY_JOINED * len(firsts), 4 * played.sum()) or positions.fit_a_short_walk:
        return None
    from scipy.sparse import coo_array, csgraph

    moves = coo_array((np.ones(pairs.shape[1]), tuple(pairs)), shape=(len(firsts), len(firsts)))
    games = csgraph.connected_components(moves, directed=False)[1][which]
    starts = np.unique(games, return_index=True)[1][games]
    # A board that comes again is left for the test of copies, unless it is a later position.
    return np.where(ids == ids[starts], np.arange(len(ids)), starts)
