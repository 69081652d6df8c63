"""Boards that come again: by chance, by a person's copy or retry, or because the generator has few."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from audit.analysis.generator import chance
from audit.analysis.generator.deals import Deals
from audit.analysis.generator.finding import Finding, expected
from audit.phrases import count
from audit.puzzle.arrays import Counts, Mask

# Where chance repeats are under this share, leaving out every repeat costs the other tests nothing.
_FEW_BY_CHANCE = 0.05
_MOST_COPIED = 0.75  # the share of boards that are copies when a whole file is given four times
_MOST_CELLS_TINY = 6  # up to 2x3, a fair deal often equals the one before
_STRETCH_BY_CHANCE = 0.001
_HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)  # odd, with well-mixed bits

_MORE_BOARDS = (
    "Start a new game for each trial. If each was new, seed the random numbers once, from the system, "
    "and shuffle every tile with Fisher-Yates."
)


@dataclass(frozen=True, eq=False)
class Repeats:
    dealt: Mask  # the boards that are not copies
    independent: Mask  # the boards that the other tests can treat as separate draws
    finding: Finding | None
    # Leaving out retries also leaves out chance repeats, which on a tiny board makes neighbours unalike.
    order_kept: bool = True


def sort_out_repeats(deals: Deals, first_seen: Counts) -> Repeats:
    new = first_seen == np.arange(len(deals))
    if new.all():
        return Repeats(new, new, None)
    dealt = np.ones_like(new)
    if not deals.were_sorted:
        dealt = ~_retries(deals, first_seen)
        dealt[dealt] = ~_copied_stretches(first_seen[dealt])
    groups = _group_sizes(deals, dealt)
    seconds, thirds = _by_chance(groups, deals.arrangements)
    independent = new if seconds < _FEW_BY_CHANCE * dealt.sum() else dealt

    times = np.bincount(first_seen[dealt])
    # Any board's second appearance may be a copied file, so only later ones count against the generator.
    later = int(np.maximum(times - 2, 0).sum())
    too_often = chance.poisson_at_least(later - chance.SLIPS, thirds) <= chance.REPEATS
    repeated = int((~new).sum())
    by_chance, _ = _by_chance(_group_sizes(deals, np.ones_like(new)), deals.arrangements)
    evidence = (
        f"{count(len(deals), 'board')} hold {count(int(new.sum()), 'different one')}: "
        f"{count(repeated, 'repeat')}, where chance gives {expected(by_chance)}."
    )
    finding = None
    if too_often or 1 - dealt.mean() > _MOST_COPIED:
        finding = Finding("repeats", "The same boards come again and again.", evidence, _MORE_BOARDS)
    elif not dealt.all() or chance.poisson_at_least(repeated, by_chance) <= chance.WORTH_A_NOTE:
        message = (
            "Some boards come again, which fits a copied file, a retry or a restored game. "
            "They are not held against the generator."
        )
        finding = Finding("copies", message, evidence, _MORE_BOARDS)
    return Repeats(dealt, independent, finding, bool(dealt.all()) or deals.size.cells > _MOST_CELLS_TINY)


def _group_sizes(deals: Deals, chosen: Mask) -> NDArray[np.float64]:
    """How many boards have each blank cell and class. Only boards of one group can be equal."""
    return np.bincount(2 * deals.blanks[chosen] + deals.classes[chosen]).astype(np.float64)


def _by_chance(groups: NDArray[np.float64], arrangements: float) -> tuple[float, float]:
    """The mean number of boards seen at least once before, and at least twice before."""
    if groups.max() * 1e4 < arrangements:  # the exact forms lose their digits, and these are as good
        return float((groups**2).sum() / 2 / arrangements), float((groups**3).sum() / 6 / arrangements**2)
    absent = np.exp(groups * np.log1p(-1 / arrangements))
    once = groups * absent / (arrangements - 1)
    seconds = groups - arrangements * (1 - absent)
    thirds = seconds - arrangements * (1 - absent - once)
    return max(float(seconds.sum()), 0), max(float(thirds.sum()), 0)


def _retries(deals: Deals, first_seen: Counts) -> Mask:
    """Boards equal to the one before, if there are more of them than chance gives."""
    same = np.append(False, first_seen[1:] == first_seen[:-1])
    # Less one, for the game that never deals its goal: on 2x2, that is a third of the boards.
    mean = (_group_sizes(deals, np.ones_like(same)) ** 2).sum() / len(deals) / (deals.arrangements - 1)
    return (
        same if chance.poisson_at_least(int(same.sum()), mean) <= chance.WORTH_A_NOTE else np.zeros_like(same)
    )


def _copied_stretches(ids: Counts) -> Mask:
    """Boards in a stretch that repeats an earlier one, and is too long for that to be chance."""
    copied = np.zeros(len(ids), dtype=np.bool_)
    times = np.bincount(ids).astype(np.float64)
    if times.max() in (1, len(ids)):
        return copied
    # Judged by these boards' own variety, since a generator with few boards repeats short stretches too.
    alike = (times * (times - 1)).sum() / (len(ids) * (len(ids) - 1))
    length = int(np.ceil(np.log(2 * _STRETCH_BY_CHANCE / len(ids) ** 2) / np.log(alike)))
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
