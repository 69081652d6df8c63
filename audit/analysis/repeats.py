"""Tell a copied file or a retry from two fair deals that happen to be the same."""

import math

import numpy as np

from audit.puzzle.arrays import Boards, Counts, Mask
from audit.puzzle.board import Size

_BEYOND_CHANCE = 0.005  # for each of two tests, so that a fair game loses its repeats 1 time in 100 at most


def first_sightings(boards: Boards) -> Counts:
    """For each board, the index of the first that equals it."""
    packed = np.ascontiguousarray(
        boards if boards.shape[1] > 255 or boards.max(initial=0) > 255 else boards.astype(np.uint8)
    )
    keys = packed.view(f"V{packed.shape[1] * packed.itemsize}").ravel()
    _, first, which = np.unique(keys, return_index=True, return_inverse=True)
    return first[which].astype(np.int64)


def repeats_beyond_chance(first_seen: Counts, blanks: Counts, size: Size) -> Mask:
    deals = len(first_seen)
    repeats: Mask = first_seen != np.arange(deals)
    if not repeats.any():
        return repeats
    from scipy.special import bdtrc, pdtrc

    # The solvable boards that a fair game could deal. Many always start the blank in one cell.
    free = size.cells - int((blanks == blanks[0]).all())
    chance = 2 / math.factorial(min(free, 30))
    pairs = deals * (deals - 1) / 2
    distinct = -math.expm1(deals * math.log1p(-chance)) / chance
    expected = pairs * chance if deals * chance < 1e-4 else deals - distinct
    if pdtrc(int(repeats.sum()) - 1, expected) < _BEYOND_CHANCE:
        return repeats
    # A retry follows its original, which chance does far less often than it repeats any earlier board.
    again = np.append(False, first_seen[1:] == first_seen[:-1])
    suspicious = again.any() and bdtrc(int(again.sum()) - 1, deals - 1, chance) < _BEYOND_CHANCE
    return again if suspicious else np.zeros(deals, dtype=np.bool_)
