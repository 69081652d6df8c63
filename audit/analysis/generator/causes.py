"""Match a biased table of tiles by cells to a known faulty shuffle.

Each fault leaves its own pattern. One is named only if it explains most of the bias, and clearly beats
every other.
"""

from collections.abc import Callable, Iterator
from enum import Enum, auto
from functools import cache

import numpy as np
from numpy.typing import NDArray

from audit.analysis.chance import USER_MISTAKES
from audit.analysis.generator.deals import Deals
from audit.analysis.generator.tiles import tile_order
from audit.puzzle.arrays import Boards, Counts
from audit.puzzle.board import BLANK
from audit.puzzle.parity import reaches

Pattern = NDArray[np.float64]  # the chance that what starts in each place (a row) ends in each place

_HALVINGS = 10  # which find the strength of a pattern to 1 part in 1,000
_DIFFUSION_STEPS = (0.1, 0.2, 0.4, 0.8, 1.6, 3.2, 6.4, 12.8)  # mean squared steps of a tile along one axis
_CLEAR_LEAD = 5  # in log likelihood: about 150 to 1
_MOST_UNEXPLAINED = 0.3  # share of the bias; real shuffles differ from the models in details
_MOST_CELLS_TRACED = 1 << 16  # over the deals whose cycles are counted
_NOISE = 2  # standard deviations allowed on top of that


class Cause(Enum):
    WALK = auto()
    COMPARATOR = auto()
    NONE_STAYS = auto()
    SATTOLO = auto()
    SATTOLO_THEN_CHECK = auto()
    NAIVE_SWAP = auto()
    ROUNDED_INDEX = auto()
    FEW_SWAPS = auto()
    TILES_LEFT_OUT = auto()


def likely_cause(deals: Deals, table: Counts) -> Cause | None:
    fair = np.full(table.shape, 1 / len(table))
    best: dict[Cause | None, tuple[float, Pattern]] = {None: (_likelihood(table, fair), fair)}
    for cause, pattern in _candidates(deals, table):
        # As the share of each cell's tiles, which takes the blank's habits as given.
        shares = (pattern + 1e-12) / (pattern + 1e-12).sum(axis=0)
        model = fair + _strength(table, shares) * (shares - fair)
        if (score := _likelihood(table, model)) > best.get(cause, (-np.inf,))[0]:
            best[cause] = score, model
    first, second = sorted(best, key=lambda cause: -best[cause][0])[:2]
    score, model = best[first]
    if score - best[second][0] < _CLEAR_LEAD or (first is Cause.WALK and not _all_reach_a_goal(deals)):
        return None
    bias, _ = _misfit(table, fair)
    left, noise = _misfit(table, model)
    if left > _MOST_UNEXPLAINED * bias + _NOISE * noise:
        return None
    return _why_none_stays(deals) if first is Cause.NONE_STAYS else first


def _all_reach_a_goal(deals: Deals) -> bool:
    return deals.one_class and any(reaches(goal, deals.goals[0]) == deals.classes[0] for goal in deals.goals)


def _why_none_stays(deals: Deals) -> Cause:
    """Tell Sattolo's shuffle from its look-alikes: it makes a single cycle, and so a single parity.

    The table of tiles by cells cannot tell it from any other shuffle that moves every tile.
    """
    boards = deals.boards[: _MOST_CELLS_TRACED // deals.size.cells]
    if deals.fixed_blank is not None:
        boards = np.delete(boards[boards[:, deals.fixed_blank] == BLANK], deals.fixed_blank, axis=1)
    length = boards.shape[1]
    # Of the shuffles that move every tile and have a cycle's parity, this share are one cycle anyway.
    anyway = min(2 * np.e / length, 1)
    for items in _lists(deals):
        cycles = _cycle_counts(boards, items)
        same_parity = int((cycles % 2).sum())
        if not same_parity or (cycles == 1).sum() < same_parity * (1 + anyway) / 2:
            continue
        if len(boards) - same_parity <= USER_MISTAKES:
            return Cause.SATTOLO
        # A parity check that exchanges two tiles, or shuffles again, brings in the other parity.
        if deals.one_class:
            return Cause.SATTOLO_THEN_CHECK
    return Cause.NONE_STAYS


def _cycle_counts(boards: Boards, items: tuple[int, ...]) -> Counts:
    """Count the cycles of the permutation that turns the starting list into each board."""
    places = np.zeros(max(items) + 1, dtype=np.int64)
    places[list(items)] = np.arange(len(items))
    onward = places[boards]
    least = np.broadcast_to(np.arange(len(items)), onward.shape)
    for _ in range(len(items).bit_length()):
        least = np.minimum(least, np.take_along_axis(least, onward, axis=1))
        onward = np.take_along_axis(onward, onward, axis=1)
    return np.asarray((least == np.arange(len(items))).sum(axis=1))


def _strength(table: Counts, shares: Pattern) -> float:
    """Estimate the share of deals that show a pattern if the rest are fair, as when a check retries."""
    seen = table > 0
    counts, excess = table[seen], shares[seen] * len(table) - 1
    strength = 0.5
    for halving in range(2, _HALVINGS + 2):
        slope = (counts * excess / (1 + strength * excess)).sum()
        strength += 0.5**halving * (1 if slope > 0 else -1)
    return strength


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
        for steps in _DIFFUSION_STEPS:
            spread = np.kron(_diffusion(size.rows, steps), _diffusion(size.cols, steps))
            yield Cause.WALK, np.asarray(spread[homes], dtype=np.float64)
    yield from _shuffles(deals)
    if (stuck := table == len(deals)).any():
        free = np.outer(~stuck.any(axis=1), ~stuck.any(axis=0))
        yield Cause.TILES_LEFT_OUT, (stuck | free).astype(np.float64)


def _lists(deals: Deals) -> list[tuple[int, ...]]:
    """The lists that the game may have shuffled. With a fixed blank, it shuffled only the tiles."""
    lists = (
        tuple(tile for tile in layout.tiles if tile != BLANK or deals.fixed_blank is None)
        for layout in deals.starting_orders
    )
    return list(dict.fromkeys(lists))


def _shuffles(deals: Deals) -> Iterator[tuple[Cause | None, Pattern]]:
    cells = [cell for cell in range(deals.size.cells) if cell != deals.fixed_blank]
    starts = [[items.index(tile) for tile in tile_order(deals)] for items in _lists(deals)]
    for cause, on_list in _list_patterns(len(cells)):
        for rows in starts:
            pattern = np.zeros((len(rows), deals.size.cells))
            pattern[:, cells] = on_list[rows]
            yield cause, pattern


def _list_patterns(length: int) -> Iterator[tuple[Cause | None, Pattern]]:
    # Which sort a browser uses depends on its version, the list's length and how often the code has run.
    yield Cause.COMPARATOR, _insertion_sort(length, _by_halving, opening_run=True)
    yield Cause.COMPARATOR, _insertion_sort(length, _by_halving, opening_run=False)
    yield Cause.COMPARATOR, _insertion_sort(length, _by_stepping_back, opening_run=False)
    yield Cause.NONE_STAYS, 1 - np.eye(length)
    yield Cause.FEW_SWAPS, np.eye(length)
    naive = _exchanges(length, lambda place: np.full(length, 1 / length))
    rounded = _exchanges(length, lambda place: _by_rounding(place, length))
    for cause, pattern in (Cause.NAIVE_SWAP, naive), (Cause.ROUNDED_INDEX, rounded):
        yield cause, pattern
        yield cause, pattern[::-1, ::-1]  # the loop run from the other end
    # Many faults keep tiles near their place in the list. They have no one name, and must not get another's.
    for steps in _DIFFUSION_STEPS:
        yield None, _diffusion(length, 4 * steps)


def _diffusion(length: int, steps: float) -> Pattern:
    """The distribution of a random walk on a line, computed from the line's cosine modes."""
    waves = np.pi * np.arange(length) / length
    modes = np.cos(np.outer(np.arange(length) + 0.5, waves))
    modes /= np.linalg.norm(modes, axis=0)
    return np.asarray(np.maximum((modes * np.exp(-steps * (1 - np.cos(waves)))) @ modes.T, 0))


def _exchanges(length: int, partners: Callable[[int], Pattern]) -> Pattern:
    """Model a swap loop from the last place down. `partners(place)` gives each partner's probability."""
    pattern = np.eye(length)
    for place in reversed(range(length)):
        chances = partners(place)
        brought = pattern @ chances
        pattern += (pattern[:, [place]] - pattern) * chances
        pattern[:, place] = brought
    return pattern


def _by_rounding(place: int, length: int) -> Pattern:
    """Model Math.round(Math.random() * place), which picks each end half as often as the rest."""
    return np.diff(np.clip((np.arange(length + 1) - 0.5) / max(place, 0.5), 0, 1))


def _insertion_sort(length: int, landing: Callable[[int], Pattern], opening_run: bool) -> Pattern:
    """Model a sort that compares by coin toss. `landing(n)` is where an item goes among n sorted ones.

    With `opening_run`, as in Timsort, the first items are kept, or reversed, while they seem to be in order.
    """
    pattern = np.zeros((length, length))
    inserting = 0.0  # the chance that the opening run is over
    for item in range(1, length + 1):
        # The run ends here if the toss says so, or there is no more of the list.
        ends = (1 - inserting) * (1 if not opening_run or item == length else 0.5 * (item > 1))
        pattern[:item, :item] += ends * (np.eye(item) + np.eye(item)[::-1]) / 2
        inserting += ends
        if item < length:
            chances = landing(item)
            pushed = pattern[:item, :item] * chances.cumsum()[:item]
            pattern[:item, :item] -= pushed
            pattern[:item, 1 : item + 1] += pushed
            pattern[item, : item + 1] = inserting * chances
    return pattern


@cache
def _by_halving(items: int) -> Pattern:
    if items == 0:
        return np.ones(1)
    return np.concatenate([_by_halving(items // 2), _by_halving((items - 1) // 2)]) / 2


def _by_stepping_back(items: int) -> Pattern:
    return np.array([0.5 ** min(items + 1 - place, items) for place in range(items + 1)])
