"""Where the blank starts."""

from functools import lru_cache

import numpy as np
from scipy import special

from audit.analysis.generator import chance
from audit.analysis.generator.deals import Deals
from audit.analysis.generator.finding import USE_FISHER_YATES, Finding, expected, rarity, where
from audit.puzzle.arrays import Counts
from audit.puzzle.board import Size
from audit.puzzle.moves import neighbours

_MOST_SIMULATED = 60  # deals; with more, the gamma curve is close enough
_SIMULATIONS = 20_000


def colours(size: Size) -> Counts:
    """Each cell's colour on a chessboard: 0 for that of the top left cell, or 1."""
    rows, cols = np.divmod(np.arange(size.cells), size.cols)
    return np.asarray((rows + cols) % 2)


def fixed_blank(deals: Deals) -> Finding | None:
    if (cell := deals.fixed_blank) is None:
        return None
    there, cells = int(deals.blank_counts[cell]), deals.size.cells
    if cells * chance.binomial_at_most(len(deals) - there, len(deals), 1 - 1 / cells) > chance.WORTH_A_NOTE:
        return None
    return Finding(
        "fixed-blank",
        f"The blank {'always' if there == len(deals) else 'nearly always'} starts {where(deals.size, cell)}.",
        f"It is there in {there:,} of {deals.tally}.",
        "None is needed. That is a choice, not a bias, and the other tests take it as given.",
    )


def one_colour(deals: Deals) -> Finding | None:
    colour = colours(deals.size)
    seen = np.unique(colour[deals.blank_counts > 0])
    if deals.fixed_blank is not None or len(seen) > 1:
        return None
    share = float((colour == seen[0]).mean())
    # Either colour would have been remarked on.
    p = share ** len(deals) + (1 - share) ** len(deals)
    if p > chance.ONE_COLOUR:
        return None
    cause = " That fits a walk of a fixed number of moves, however long." if deals.one_class else ""
    return Finding(
        "blank-one-colour",
        f"The blank always starts on one colour of a chessboard, so some boards are never dealt.{cause}",
        f"In all {deals.tally} it is on the colour of {deals.size.place(int(seen[0]))}. {rarity(p)}",
        USE_FISHER_YATES,
    )


def uneven_blank(deals: Deals) -> Finding | None:
    if deals.fixed_blank is not None or (p := _unevenness(deals.blank_counts)) > chance.BLANK_UNEVEN:
        return None
    counts, mean = deals.blank_counts, len(deals) / deals.size.cells
    cell = int(abs(counts - mean).argmax())
    cause = " That fits a walk of legal moves, which meets corners least." if _fits_walk(deals) else ""
    return Finding(
        "blank-uneven",
        f"The blank starts in some cells more often than in others.{cause}",
        f"It is {where(deals.size, cell)} in {counts[cell]:,} of {deals.tally}, where chance "
        f"gives {expected(mean)}. Over all the cells: {rarity(p).lower()}",
        USE_FISHER_YATES,
    )


def _unevenness(counts: Counts) -> float:
    """Pearson's test, put as the number of pairs of deals whose blanks share a cell."""
    number, share = int(counts.sum()), 1 / len(counts)
    together = int((counts * (counts - 1)).sum()) // 2
    pairs = number * (number - 1) / 2
    variance = pairs * share * (1 - share)
    third_moment = variance * (1 - 2 * share + 2 * (number - 2) * share)
    p = chance.skewed_at_least(together - pairs * share, variance, third_moment)
    if number > _MOST_SIMULATED or p > chance.WORTH_A_NOTE:
        return p
    as_many = int((_simulated_pairs(number, len(counts)) >= together).sum())
    return (1 + as_many) / (1 + _SIMULATIONS)


@lru_cache(maxsize=8)
def _simulated_pairs(number: int, cells: int) -> Counts:
    blanks = np.random.default_rng(chance.SEED).integers(cells, size=(number, _SIMULATIONS), dtype=np.uint16)
    pairs = np.zeros(_SIMULATIONS, dtype=np.int64)
    for deal in range(1, number):
        pairs += (blanks[:deal] == blanks[deal]).sum(axis=0, dtype=np.uint8)
    return pairs


def _fits_walk(deals: Deals) -> bool:
    """An endless walk leaves the blank in each cell in proportion to the cell's neighbours."""
    ways_in = np.array([len(nearby) for nearby in neighbours(deals.size)])
    means = len(deals) * ways_in / ways_in.sum()
    misfit = ((deals.blank_counts - means) ** 2 / means).sum()
    even_misfit = ((deals.blank_counts - means.mean()) ** 2 / means.mean()).sum()
    fits = special.chdtrc(len(means) - 1, misfit) > chance.WORTH_A_NOTE
    return bool(deals.one_class and fits and misfit < even_misfit)
