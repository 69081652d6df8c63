"""Tell a person's copies from the repeats that chance, or a generator with few boards, makes.

Copying leaves marks that dealing does not: every board twice, a board straight after itself, a whole
stretch again, or a repeat among boards that are otherwise too varied to meet.
"""

import math
from dataclasses import dataclass

import numpy as np

from audit.analysis import chance
from audit.analysis.positions import first_equal, parity_classes
from audit.analysis.sample.order import were_sorted
from audit.puzzle.arrays import Boards, Counts, Mask, blank_cells
from audit.puzzle.board import BLANK, Size

_STRETCH_BY_CHANCE = 0.001
_FEWEST_MULTIPLIED = 11  # different boards; chance gives each an even count 1 time in 1,000
_MOST_CELLS_COMPARED = 1 << 18  # over the boards whose likeness is measured
_MISSED_IN_A_RUN = 5  # repeats that should have fallen within one file, before their absence tells
_HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)  # odd, with well-mixed bits


@dataclass(frozen=True, slots=True)
class RepeatCounts:
    """How many boards were seen before, and twice before, beside the means for a fair generator."""

    boards: int
    seconds: int
    expected_seconds: float
    thirds: int
    expected_thirds: float

    @property
    def different(self) -> int:
        return self.boards - self.seconds

    @property
    def too_many_for_copies(self) -> bool:
        """Any board's second appearance may be a copy, so only later ones count against the generator."""
        return (
            chance.poisson_at_least(self.thirds - chance.USER_MISTAKES, self.expected_thirds)
            <= chance.REPEATS
        )


def find_copies(boards: Boards, size: Size, ids: Counts, runs: Counts, solved: Mask) -> Mask:
    """Which boards are copies of an earlier one. Equal boards have equal `ids`."""
    kept = np.ones(len(boards), dtype=np.bool_)
    if np.bincount(ids).max() == 1:
        return ~kept
    groups = _groups(boards, size)
    if not were_sorted(boards, size):
        kept = ~_retries(ids, groups, size)
        kept[kept] = ~_copied_stretches(ids[kept])
    kept[kept] = ~_multiples(ids[kept])
    # The goal comes again for reasons of its own, and says nothing of the other boards' variety.
    rest = kept & ~solved
    if rest.any() and not _dealt_again(boards[rest], size, ids[rest], groups[rest], runs[rest]):
        kept[rest] = _appearance(ids[rest]) == 0
    return ~kept


def excess_repeats(boards: Boards, size: Size) -> RepeatCounts | None:
    """The counts, if these boards repeat too often for chance and a person's copies to explain."""
    ids = first_equal(boards)
    if np.bincount(ids).max(initial=0) < 3:
        return None
    counts = _count(ids, _groups(boards, size), size)
    return counts if counts.too_many_for_copies else None


def _groups(boards: Boards, size: Size) -> Counts:
    """A number for each board's blank cell and parity class. Only boards of one group can be equal."""
    return 2 * blank_cells(boards) + parity_classes(boards, size)


def _count(ids: Counts, groups: Counts, size: Size) -> RepeatCounts:
    times, sizes = np.bincount(ids), np.bincount(groups).astype(np.float64)
    boards = chance.arrangements(size)
    if sizes.max() * 1e4 < boards:  # the exact forms lose their digits, and these are as good
        seconds, thirds = sizes * (sizes - 1) / 2 / boards, sizes**3 / 6 / boards**2
    else:
        absent = np.exp(sizes * np.log1p(-1 / boards))
        seconds = sizes - boards * (1 - absent)
        thirds = seconds - boards * (1 - absent - sizes * absent / (boards - 1))
    return RepeatCounts(
        len(ids),
        int(np.maximum(times - 1, 0).sum()),
        max(float(seconds.sum()), 0),
        int(np.maximum(times - 2, 0).sum()),
        max(float(thirds.sum()), 0),
    )


def _equal_pairs(ids: Counts) -> int:
    times = np.bincount(ids)
    return int((times * (times - 1)).sum()) // 2


def _share_equal(ids: Counts) -> float:
    """The chance that two of these boards, picked at random, are equal."""
    return _equal_pairs(ids) / max(math.comb(len(ids), 2), 1)


def _appearance(ids: Counts) -> Counts:
    """For each board, how many times it has come before."""
    order = np.argsort(ids, kind="stable")
    before = np.empty_like(order)
    before[order] = np.arange(len(ids)) - np.searchsorted(ids[order], ids[order])
    return before


def _retries(ids: Counts, groups: Counts, size: Size) -> Mask:
    """The boards that equal the previous one, if that happens more than their variety explains."""
    same = np.append(False, ids[1:] == ids[:-1])
    # Less one, for the game that never deals its goal: on 2x2, that is a third of the boards.
    fair = _share_equal(groups) / (chance.arrangements(size) - 1)
    mean = len(ids) * max(fair, _share_equal(ids[~same]))
    return np.asarray(same & (chance.poisson_at_least(int(same.sum()), mean) <= chance.WORTH_A_NOTE))


def _copied_stretches(ids: Counts) -> Mask:
    """The boards in a run that repeats an earlier run, and is too long for that to be chance."""
    copied = np.zeros(len(ids), dtype=np.bool_)
    # Judged by these boards' own variety, since a generator with few boards repeats short stretches too.
    if (alike := _share_equal(ids)) in (0, 1):
        return copied
    length = math.ceil(math.log(2 * _STRETCH_BY_CHANCE / len(ids) ** 2) / math.log(alike))
    starts = len(ids) - length + 1
    if starts < 2:
        return copied
    hashes = np.zeros(starts, dtype=np.uint64)
    for offset in range(length):
        hashes = (hashes ^ (hashes >> np.uint64(32))) * _HASH_FACTOR + ids[offset:][:starts].astype(np.uint64)
    again = np.ones(starts, dtype=np.bool_)
    again[np.unique(hashes, return_index=True)[1]] = False
    for offset in range(length):
        copied[offset:][:starts] |= again
    return copied


def _multiples(ids: Counts) -> Mask:
    """The later appearances, if every board's count is a multiple of one number, as after pasting twice."""
    times = np.bincount(ids)
    factor = int(np.gcd.reduce(times))
    if factor == 1 or np.count_nonzero(times) < _FEWEST_MULTIPLIED:
        return np.zeros(len(ids), dtype=np.bool_)
    return np.asarray(_appearance(ids) >= times[ids] // factor)


def _dealt_again(boards: Boards, size: Size, ids: Counts, groups: Counts, runs: Counts) -> bool:
    """Whether the repeats that are left, which follow no pattern of copying, are the generator's own."""
    repeats = _count(ids, groups, size)
    if chance.poisson_at_least(repeats.seconds, repeats.expected_seconds) > chance.WORTH_A_NOTE:
        return True
    if _only_across_runs(ids, runs):
        return False
    if repeats.too_many_for_copies:
        return True
    fair = math.log(max(_equal_pairs(groups), 1) * 2) - math.lgamma(size.cells)
    mean = math.exp(min(fair + _log_likeness(boards[_appearance(ids) == 0]), math.log(len(ids))))
    return chance.poisson_at_least(repeats.seconds, mean) > chance.WORTH_A_NOTE


def _only_across_runs(ids: Counts, runs: Counts) -> bool:
    """Whether repeats occur only between files or folders. A generator's would fall anywhere."""
    _, runs = np.unique(runs, return_inverse=True)
    if _equal_pairs(ids) * _share_equal(runs) < _MISSED_IN_A_RUN:
        return False
    return len(np.unique(ids * len(ids) + runs)) == len(ids)


def _log_likeness(boards: Boards) -> float:
    """The log of how much more often than fair deals these different boards should meet.

    Boards that resemble one another, as after a short walk, meet far more often. A fair deal has one tile
    in the same cell as another, on average. One that has k is about k times as likely for each tile.
    """
    boards = boards[:: 1 + boards.size // _MOST_CELLS_COMPARED]
    cells = boards.shape[1]
    placed = boards.astype(np.int64) * cells + np.arange(cells)
    _, which, times = np.unique(placed.ravel(), return_inverse=True, return_counts=True)
    shared = ((times[which] - 1).reshape(boards.shape) * (boards != BLANK)).sum(axis=1)
    logs = (cells - 1) * np.log(np.maximum(shared / max(len(boards) - 1, 1), 1))
    return float(np.logaddexp.reduce(logs)) - math.log(len(boards))
