"""Check whether the blank starts in each cell equally often."""

from functools import lru_cache

import numpy as np

from audit.analysis import chance
from audit.analysis.generator.case import Case
from audit.analysis.generator.deals import Deals, colours
from audit.analysis.generator.finding import REPLACE_SHUFFLE, Finding, FindingKind, expected, rarity, where
from audit.messages import Message, sentences
from audit.puzzle.arrays import Counts
from audit.puzzle.moves import neighbours

_MOST_SIMULATED = 60  # deals; with more, the gamma curve is close enough
_SIMULATIONS = 20_000


def fixed_blank(case: Case) -> Finding | None:
    if not case.measured or (cell := (deals := case.measured.deals).fixed_blank) is None:
        return None
    there, cells, place = int(deals.blank_counts[cell]), deals.size.cells, where(deals.size, cell)
    if cells * chance.binomial_at_most(len(deals) - there, len(deals), 1 - 1 / cells) > chance.WORTH_A_NOTE:
        return None
    if there == len(deals):
        message = Message("fixed-blank", "The blank always starts {where}.", where=place)
    else:
        message = Message("fixed-blank-nearly", "The blank nearly always starts {where}.", where=place)
    evidence = Message(
        "fixed-blank-evidence", "It is there in {times:,} of {deals}.", times=there, deals=deals.in_words
    )
    fix = Message(
        "fix-fixed-blank",
        "None is needed. That is a choice, not a bias, and the other tests take it as given.",
    )
    return Finding("fixed-blank", FindingKind.NOTE, message, evidence, fix, needs_shuffle=False)


def one_colour(case: Case) -> Finding | None:
    if not case.measured:
        return None
    deals = case.measured.completed
    colour = colours(deals.size)
    seen = np.unique(colour[deals.blank_counts > 0])
    if deals.fixed_blank is not None or len(seen) > 1:
        return None
    share = float((colour == seen[0]).mean())
    # Either colour would have been remarked on.
    p = share ** len(deals) + (1 - share) ** len(deals)
    if p > chance.ONE_COLOUR:
        return None
    message = Message(
        "one-colour", "The blank always starts on one colour of a chessboard, so some boards are never dealt."
    )
    walk = Message("cause-fixed-walk", "That fits a walk of a fixed number of moves, however long.")
    evidence = Message(
        "one-colour-evidence",
        "In all {deals} it is on the colour of {place}.",
        deals=deals.in_words,
        place=deals.size.place(int(seen[0])),
    )
    return Finding(
        "blank-one-colour",
        FindingKind.BIAS,
        sentences(message, walk if deals.one_class else None),
        sentences(evidence, rarity(p)),
        REPLACE_SHUFFLE,
        explains=("blank-uneven",),
    )


def uneven_blank(case: Case) -> Finding | None:
    if not case.measured:
        return None
    deals = case.measured.completed
    if deals.fixed_blank is not None or (p := _unevenness(deals.blank_counts)) > chance.BLANK_UNEVEN:
        return None
    counts, mean = deals.blank_counts, len(deals) / deals.size.cells
    cell = int(abs(counts - mean).argmax())
    message = Message("uneven-blank", "The blank starts in some cells more often than in others.")
    walk = Message("cause-long-walk", "That fits a walk of legal moves, which meets corners least.")
    evidence = Message(
        "uneven-blank-evidence",
        "It is {where} in {times:,} of {deals}, where chance gives {expected}. That stands out most of all "
        "the cells, which are tested together.",
        where=where(deals.size, cell),
        times=int(counts[cell]),
        deals=deals.in_words,
        expected=expected(mean),
    )
    return Finding(
        "blank-uneven",
        FindingKind.BIAS,
        sentences(message, walk if _fits_walk(deals) else None),
        sentences(evidence, rarity(p)),
        REPLACE_SHUFFLE,
    )


def _unevenness(counts: Counts) -> float:
    """Pearson's test, expressed as the number of pairs of deals whose blanks share a cell."""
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
    """Whether the blank's cells fit a long walk, which favours each cell by its number of neighbours."""
    ways_in = np.array([len(nearby) for nearby in neighbours(deals.size)])
    means = len(deals) * ways_in / ways_in.sum()
    misfit = ((deals.blank_counts - means) ** 2 / means).sum()
    even_misfit = ((deals.blank_counts - means.mean()) ** 2 / means.mean()).sum()
    fits = chance.chi_square_at_least(misfit, len(means) - 1) > chance.WORTH_A_NOTE
    return bool(deals.one_class and fits and misfit < even_misfit)
