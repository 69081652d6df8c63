"""How far the deals are from the goal: the Manhattan distance, summed over the tiles."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import special

from audit.analysis.generator import chance
from audit.analysis.generator.deals import Deals, chunks
from audit.analysis.generator.finding import USE_FISHER_YATES, Finding, rarity
from audit.phrases import count
from audit.puzzle.arrays import Boards, Counts, blank_cells, reach_mask
from audit.puzzle.board import BLANK, Board
from audit.puzzle.generators import Walkers, exchange_two_tiles, unchecked

Reals = NDArray[np.float64]

_MOST_BARS = 30
_SPREAD_SHOWN = 3.5  # standard deviations each side of the fair mean
_MOST_CELLS_SIMULATED = 25  # with more tiles, their sum is as good as normal
_FEWEST_SIMULATED, _MOST_SIMULATED = 5_000, 100_000  # boards; enough that the curve is smoother than the bars
_WALKED_CELLS = 4_096  # over all the boards that measure a walk: 256 of 4x4 give its length to about 5%
_LONGEST_WALK = 2_000  # moves; a bound on time
_WALK_GROWTH = 1.15  # the walk is measured each time it has grown by this factor


@dataclass(frozen=True, eq=False)
class Distances:
    goal: Board
    each: Counts
    fair_mean: float  # of one deal
    fair_variance: float  # of one deal, once its blank is known
    chance: float  # that fair deals are as near

    @property
    def mean(self) -> float:
        return float(self.each.mean())


@dataclass(frozen=True, slots=True)
class DistanceBars:
    """The share of deals in each range of distance, beside the share of fair ones."""

    deals: str  # how many, in words
    first: int  # the least distance in the first bar
    width: int
    seen: tuple[float, ...]
    fair: tuple[float, ...]
    mean: float
    fair_mean: float


def measure_distances(deals: Deals) -> Distances:
    """The distances from the goal that the deals are most surprisingly near."""
    return min((_measure(deals, goal) for goal in deals.goals), key=lambda distances: distances.chance)


def near_goal(deals: Deals, distances: Distances, fits_walk: bool) -> Finding | None:
    if not is_near(distances):
        return None
    message = "The deals are too near the goal."
    if fits_walk:
        message += f" That fits a short walk from it: {_walk_length(deals, distances)}."
    evidence = (
        f"Over {deals.tally}, the tiles are {distances.mean:,.1f} steps from home in all, on "
        f"average, against {distances.fair_mean:,.1f} for fair deals. {rarity(distances.chance)}"
    )
    return Finding("near-goal", message, evidence, USE_FISHER_YATES)


def is_near(distances: Distances) -> bool:
    return distances.chance <= chance.NEAR_GOAL


def distance_bars(deals: Deals, distances: Distances) -> DistanceBars:
    deviation = distances.fair_variance**0.5
    first = max(0, min(int(distances.each.min()), int(distances.fair_mean - _SPREAD_SHOWN * deviation)))
    last = max(int(distances.each.max()), int(distances.fair_mean + _SPREAD_SHOWN * deviation))
    # The blank's colour decides whether a distance is odd or even, so bars of odd width would be jagged.
    width = 2 * (1 + (last - first) // (2 * _MOST_BARS))
    first -= first % width
    edges = np.arange(first, last + width + 1, width) - 0.5
    if deals.size.cells <= _MOST_CELLS_SIMULATED:
        simulated = _distances(_fair_like(deals), distances.goal)
        fair = np.histogram(simulated, edges)[0] / len(simulated)
    else:
        fair = np.diff(special.ndtr((edges - distances.fair_mean) / deviation))
    seen = np.histogram(distances.each, edges)[0] / len(deals)
    return DistanceBars(
        deals.tally,
        first,
        width,
        tuple(seen.tolist()),
        tuple(fair.tolist()),
        distances.mean,
        distances.fair_mean,
    )


def fair_moments(goal: Board) -> tuple[Reals, Reals]:
    """The exact mean and variance of a fair deal's distance, for each cell that its blank may be in.

    The distance sums one entry from each row and column of a table of homes by cells, so Hoeffding's
    formula applies. The table is never built: a 200x200 board's would not fit in memory.
    """
    size, home = goal.size, goal.blank
    down, across = (abs(np.subtract.outer(np.arange(n), np.arange(n))) * 1.0 for n in (size.rows, size.cols))

    def weighted(weights: Reals) -> Reals:
        """For each cell, the sum of its distances to all cells, each times that cell's weight."""
        grid = weights.reshape(size.rows, size.cols)
        return np.ravel(np.add.outer(down @ grid.sum(axis=1), across @ grid.sum(axis=0)))

    sums = weighted(np.ones(size.cells))
    squares = (
        np.add.outer(size.cols * (down**2).sum(axis=1), size.rows * (across**2).sum(axis=1))
        + 2 * np.outer(down.sum(axis=1), across.sum(axis=1))
    ).ravel()
    gap = weighted(np.eye(1, size.cells, home)[0])
    # Strike out the blank's home from the table's rows, and the blank's cell from its columns.
    total = sums.sum() - sums[home] - sums + gap
    total_squares = squares.sum() - squares[home] - squares + gap**2
    margins = (sums**2).sum() - 2 * weighted(sums) + squares
    margin_squares = margins - (sums[home] - gap) ** 2 + margins[home] - (sums - gap) ** 2
    tiles = size.cells - 1
    return total / tiles, (total_squares - margin_squares / tiles + (total / tiles) ** 2) / (tiles - 1)


def _measure(deals: Deals, goal: Board) -> Distances:
    each = _distances(deals.boards, goal)
    mean, variance = (float(deals.blank_counts @ moment) for moment in fair_moments(goal))
    # Given the blanks, the total moves in steps of 2, so half a step is 1.
    p = chance.normal_at_most((int(each.sum()) + 1 - mean) / (variance * deals.spread) ** 0.5)
    return Distances(goal, each, mean / len(deals), variance / len(deals), min(1, p * len(deals.goals)))


def _distances(boards: Boards, goal: Board) -> Counts:
    places = np.array(np.divmod(np.arange(goal.size.cells), goal.size.cols), dtype=np.int16)
    homes = np.zeros((2, max(goal.tiles) + 1), dtype=np.int16)
    homes[:, goal.tiles] = places
    return np.concatenate(
        [
            ((abs(homes[0][chunk] - places[0]) + abs(homes[1][chunk] - places[1])) * (chunk != BLANK)).sum(1)
            for chunk in chunks(boards)
        ]
    )


def _fair_like(deals: Deals) -> Boards:
    """Fair boards with the blanks and classes of these deals."""
    random = np.random.default_rng(chance.SEED)
    number = min(max(4 * len(deals), _FEWEST_SIMULATED), _MOST_SIMULATED)
    models, each = random.integers(len(deals), size=number), np.arange(number)
    boards = unchecked(deals.goals[0], number, random)
    boards[each, blank_cells(boards)] = boards[each, deals.blanks[models]]
    boards[each, deals.blanks[models]] = BLANK
    return exchange_two_tiles(boards, reach_mask(boards, deals.goals[0]) != deals.classes[models])


def _walk_length(deals: Deals, distances: Distances) -> str:
    direct, wandering = (_moves_to_reach(distances.mean, distances.goal, undo) for undo in (False, True))
    if direct is None:
        return f"over {_LONGEST_WALK:,} moves, which is still few for {deals.size}"
    longer = f"over {_LONGEST_WALK:,}" if wandering is None else f"{wandering:,}"
    return f"roughly {count(direct, 'move')} if none undoes the last, or {longer} if one may"


def _moves_to_reach(distance: float, goal: Board, undo: bool) -> int | None:
    """The length of walk, to two figures, that takes boards this far on average."""
    walkers = Walkers(
        goal, max(4, _WALKED_CELLS // goal.size.cells), np.random.default_rng(chance.SEED), undo
    )
    moves, reached = 0, 0.0
    while moves < _LONGEST_WALK:
        more = max(1, round(moves * (_WALK_GROWTH - 1)))
        walkers.advance(more)
        further = float(_distances(walkers.boards, goal).mean())
        if further >= distance:
            length = moves + more * (distance - reached) / (further - reached)
            return max(1, round(float(f"{length:.2g}")))
        moves, reached = moves + more, further
    return None
