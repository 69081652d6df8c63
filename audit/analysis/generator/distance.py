"""How far the deals are from the goal: the Manhattan distance, summed over the tiles."""

from dataclasses import dataclass

import numpy as np

from audit.analysis import chance
from audit.analysis.generator.deals import Deals
from audit.analysis.positions import fair_moments, steps_home
from audit.messages import Message
from audit.puzzle.arrays import Boards, Counts, blank_cells, reach_mask
from audit.puzzle.board import BLANK, Board
from audit.puzzle.generators import exchange_two_tiles, unchecked

_MOST_BARS = 30
_SPREAD_SHOWN = 3.5  # standard deviations each side of the fair mean
_MOST_CELLS_SIMULATED = 25  # with more tiles, their sum is as good as normal
_FEWEST_SIMULATED, _MOST_SIMULATED = 5_000, 100_000  # boards; enough that the curve is smoother than the bars


@dataclass(frozen=True, eq=False)
class Distances:
    goal: Board
    each: Counts
    fair_mean: float  # of one deal
    fair_variance: float  # of one deal, once its blank is known
    p_value: float  # the chance that fair deals are as near

    @property
    def mean(self) -> float:
        return float(self.each.mean())

    @property
    def too_near(self) -> bool:
        return self.p_value <= chance.NEAR_GOAL


@dataclass(frozen=True, slots=True)
class DistanceBars:
    """The share of deals in each range of distance, beside the share of fair ones."""

    deals: Message  # how many
    first: int  # the least distance in the first bar
    width: int
    seen: tuple[float, ...]
    fair: tuple[float, ...]
    mean: float
    fair_mean: float


def measure_distances(deals: Deals) -> Distances:
    """Measure the distances from whichever goal the deals are most surprisingly near."""
    return min((_measure(deals, goal) for goal in deals.goals), key=lambda distances: distances.p_value)


def distance_bars(deals: Deals, distances: Distances) -> DistanceBars:
    deviation = distances.fair_variance**0.5
    first = max(0, min(int(distances.each.min()), int(distances.fair_mean - _SPREAD_SHOWN * deviation)))
    last = max(int(distances.each.max()), int(distances.fair_mean + _SPREAD_SHOWN * deviation))
    # The blank's colour decides whether a distance is odd or even, so bars of odd width would be jagged.
    width = 2 * (1 + (last - first) // (2 * _MOST_BARS))
    first -= first % width
    edges = np.arange(first, last + width + 1, width) - 0.5
    if deals.size.cells <= _MOST_CELLS_SIMULATED:
        simulated = steps_home(_fair_like(deals), distances.goal)
        fair = np.histogram(simulated, edges)[0] / len(simulated)
    else:
        fair = np.diff([chance.normal_at_most(score) for score in (edges - distances.fair_mean) / deviation])
    seen = np.histogram(distances.each, edges)[0] / len(deals)
    return DistanceBars(
        deals.in_words,
        first,
        width,
        tuple(seen.tolist()),
        tuple(fair.tolist()),
        distances.mean,
        distances.fair_mean,
    )


def _measure(deals: Deals, goal: Board) -> Distances:
    each = steps_home(deals.boards, goal)
    mean, variance = (float(deals.blank_counts @ moment) for moment in fair_moments(goal))
    # Given the blanks, the total moves in steps of 2, so half a step is 1.
    p = chance.normal_at_most((int(each.sum()) + 1 - mean) / (variance * deals.variance_factor) ** 0.5)
    return Distances(goal, each, mean / len(deals), variance / len(deals), min(1, p * len(deals.goals)))


def _fair_like(deals: Deals) -> Boards:
    """Fair random boards with the same blank cells and parity classes as these deals."""
    random = np.random.default_rng(chance.SEED)
    number = min(max(4 * len(deals), _FEWEST_SIMULATED), _MOST_SIMULATED)
    models, each = random.integers(len(deals), size=number), np.arange(number)
    boards = unchecked(deals.goals[0], number, random)
    boards[each, blank_cells(boards)] = boards[each, deals.blanks[models]]
    boards[each, deals.blanks[models]] = BLANK
    return exchange_two_tiles(boards, reach_mask(boards, deals.goals[0]) != deals.classes[models])
