"""Which known fault, if any, a biased table of tiles by cells fits.

Each fault leaves its own pattern. One is named only if it explains most of the bias, and clearly beats
every other.
"""

from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from audit.analysis.generator import chance
from audit.analysis.generator.deals import Deals
from audit.analysis.generator.tiles import tile_order
from audit.puzzle.arrays import Counts
from audit.puzzle.board import BLANK, Board
from audit.puzzle.generators import randomly_sorted

Pattern = NDArray[np.float64]  # the chance that what starts in each place (a row) ends in each place

_STRENGTHS = (0.1, 0.25, 0.5, 0.75, 0.9, 0.999)  # a fault may touch only some deals, as when a check retries
_WANDERINGS = (0.1, 0.2, 0.4, 0.8, 1.6, 3.2, 6.4, 12.8)  # mean squared steps of a tile along one axis
_CLEAR_LEAD = 5  # in log likelihood: about 150 to 1
_MOST_UNEXPLAINED = 0.3  # share of the bias; real shuffles differ from the models in details
_NOISE = 2  # standard deviations allowed on top of that
_SORTS = 4_096  # simulated, which gives the comparator's pattern to within a few percent


class Cause(Enum):
    WALK = auto()
    COMPARATOR = auto()
    SATTOLO = auto()
    NAIVE_SWAP = auto()
    FEW_SWAPS = auto()
    TILES_LEFT_OUT = auto()


def likely_cause(deals: Deals, table: Counts) -> Cause | None:
    fair = np.full(table.shape, 1 / len(table))
    best: dict[Cause | None, tuple[float, Pattern]] = {None: (_likelihood(table, fair), fair)}
    for cause, pattern in _candidates(deals, table):
        # As the share of each cell's tiles, which takes the blank's habits as given.
        shares = (pattern + 1e-12) / (pattern + 1e-12).sum(axis=0)
        for strength in _STRENGTHS:
            model = strength * shares + (1 - strength) * fair
            if (score := _likelihood(table, model)) > best.get(cause, (-np.inf,))[0]:
                best[cause] = score, model
    first, second = sorted(best, key=lambda cause: -best[cause][0])[:2]
    score, model = best[first]
    if score - best[second][0] < _CLEAR_LEAD or (first is Cause.WALK and not deals.one_class):
        return None
    bias, _ = _misfit(table, fair)
    left, noise = _misfit(table, model)
    return first if left <= _MOST_UNEXPLAINED * bias + _NOISE * noise else None


def _likelihood(table: Counts, model: Pattern) -> float:
    return float((table * np.log(model)).sum())


def _misfit(table: Counts, model: Pattern) -> tuple[float, float]:
    """The squared error beyond what sampling gives, and its standard deviation if the model is right."""
    means = model * table.sum(axis=0)
    variances = means * (1 - model)
    return float(((table - means) ** 2 - variances).sum()), float(2 * (variances**2).sum()) ** 0.5


def _candidates(deals: Deals, table: Counts) -> Iterator[tuple[Cause | None, Pattern]]:
    size, tiles = deals.size, tile_order(deals)
    for goal in deals.goals:
        homes = [goal.tiles.index(tile) for tile in tiles]
        for steps in _WANDERINGS:
            yield Cause.WALK, np.kron(_diffusion(size.rows, steps), _diffusion(size.cols, steps))[homes]
    for layout in deals.layouts:
        yield from _shuffles_of(layout, deals)
    if (stuck := table == len(deals)).any():
        free = np.outer(~stuck.any(axis=1), ~stuck.any(axis=0))
        yield Cause.TILES_LEFT_OUT, (stuck | free).astype(np.float64)


def _shuffles_of(layout: Board, deals: Deals) -> Iterator[tuple[Cause | None, Pattern]]:
    # A game with a fixed blank shuffles only the tiles, and lays them round it.
    items = [tile for tile in layout.tiles if tile != BLANK or deals.fixed_blank is None]
    cells = [cell for cell in range(deals.size.cells) if cell != deals.fixed_blank]
    rows = [items.index(tile) for tile in tile_order(deals)]
    for cause, on_list in _list_patterns(len(items)):
        pattern = np.zeros((len(rows), deals.size.cells))
        pattern[:, cells] = on_list[rows]
        yield cause, pattern


def _list_patterns(length: int) -> Iterator[tuple[Cause | None, Pattern]]:
    yield Cause.COMPARATOR, _comparator(length)
    yield Cause.SATTOLO, 1 - np.eye(length)
    yield Cause.FEW_SWAPS, np.eye(length)
    naive = _naive_swap(length)
    yield Cause.NAIVE_SWAP, naive
    yield Cause.NAIVE_SWAP, naive[::-1, ::-1]  # the loop run from the other end
    # Many faults keep tiles near their place in the list. They have no one name, and must not get another's.
    for steps in _WANDERINGS:
        yield None, _diffusion(length, 4 * steps)


def _diffusion(length: int, steps: float) -> Pattern:
    """Where a random walker on a line ends, by the line's cosine modes."""
    waves = np.pi * np.arange(length) / length
    modes = np.cos(np.outer(np.arange(length) + 0.5, waves))
    modes /= np.linalg.norm(modes, axis=0)
    return np.asarray(np.maximum((modes * np.exp(-steps * (1 - np.cos(waves)))) @ modes.T, 0))


def _naive_swap(length: int) -> Pattern:
    pattern = np.eye(length)
    for place in range(length):
        pattern = pattern * (1 - 1 / length) + pattern[:, [place]] / length
        pattern[:, place] = 1 / length
    return pattern


@lru_cache(maxsize=2)
def _comparator(length: int) -> Pattern:
    orders = randomly_sorted(length, _SORTS, np.random.default_rng(chance.SEED))
    return np.array([np.bincount(column, minlength=length) for column in orders.T]).T / _SORTS
