"""Whether the unsolvable boards have the blank in particular cells."""

import math
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from audit.analysis.generator.deals import Deals, colours
from audit.puzzle.arrays import Counts, Mask
from audit.puzzle.board import Size

ENOUGH_FOR_PATTERNS = 5  # deals for each cell, before a pattern by cell would be plain
_CLEAR_PATTERN = np.log(200)  # odds against one rate for all cells; chance reaches k to 1 at most 1 time in k
_CLEAR_CONTRAST = 0.35  # between two rates of failure; a biased shuffle with no check gives less
_MOST_CELLS_DRAWN = 144


class GroupedBy(Enum):
    """A way to group the blank's cells."""

    ALTERNATE_ROWS = auto()
    ALTERNATE_COLUMNS = auto()
    COLOUR = auto()
    ROW = auto()
    COLUMN = auto()
    CELL = auto()


@dataclass(frozen=True, slots=True)
class FailurePattern:
    """The blank's cells in which deals fail more often, with the deals and failures there."""

    by: GroupedBy
    cells: tuple[int, ...]
    deals: int
    failures: int


@dataclass(frozen=True, slots=True)
class FailureGrid:
    """For each cell, in reading order, the deals whose blank is there and how many are unsolvable."""

    size: Size
    deals: tuple[int, ...]
    failures: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class _Grouping:
    by: GroupedBy
    group_of_cell: Counts
    deals: Counts
    failures: Counts

    @property
    def log_likelihood(self) -> float:
        """The log likelihood of the failures if each group has its own rate, under Jeffreys' prior."""
        from scipy import special

        passes = self.deals - self.failures
        return float((special.betaln(self.failures + 0.5, passes + 0.5) - math.log(math.pi)).sum())


def failure_pattern(deals: Deals, failed: Mask) -> FailurePattern | None:
    number, failures = len(deals), int(failed.sum())
    if failures in (0, number):
        return None
    best = max(_groupings(deals, failed), key=lambda grouping: grouping.log_likelihood)
    one_rate = sum(part * math.log(part / number) for part in (failures, number - failures) if part)
    if best.log_likelihood - one_rate < _CLEAR_PATTERN:
        return None
    rates = best.failures / np.maximum(best.deals, 1)
    worse = rates > (rates.max() + rates[best.deals > 0].min()) / 2
    failed_there, there = int(best.failures[worse].sum()), int(best.deals[worse].sum())
    if there in (0, number):
        return None
    if failed_there / there - (failures - failed_there) / (number - there) < _CLEAR_CONTRAST:
        return None
    cells = np.flatnonzero(worse[best.group_of_cell])
    return FailurePattern(best.by, tuple(cells.tolist()), there, failed_there)


def failure_grid(deals: Deals, failed: Mask, follows_blank: bool) -> FailureGrid | None:
    cells = deals.size.cells
    enough = follows_blank or len(deals) >= ENOUGH_FOR_PATTERNS * cells
    mixed = failed.any() and not failed.all()
    if not (enough and mixed) or deals.fixed_blank is not None or cells > _MOST_CELLS_DRAWN:
        return None
    failures = np.bincount(deals.blanks[failed], minlength=cells)
    return FailureGrid(deals.size, tuple(deals.blank_counts.tolist()), tuple(failures.tolist()))


def _groupings(deals: Deals, failed: Mask) -> list[_Grouping]:
    cells = np.arange(deals.size.cells)
    rows, cols = np.divmod(cells, deals.size.cols)
    ways = {
        GroupedBy.ALTERNATE_ROWS: rows % 2,
        GroupedBy.ALTERNATE_COLUMNS: cols % 2,
        GroupedBy.COLOUR: colours(deals.size),
        GroupedBy.ROW: rows,
        GroupedBy.COLUMN: cols,
        GroupedBy.CELL: cells,
    }
    by_cell = deals.blank_counts, np.bincount(deals.blanks[failed], minlength=len(cells))
    return [
        _Grouping(by, groups, *(np.bincount(groups, counts).astype(np.int64) for counts in by_cell))
        for by, groups in ways.items()
    ]
