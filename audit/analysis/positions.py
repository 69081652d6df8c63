"""Which boards are equal, and how far apart the others are, for many boards at once."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from audit.puzzle.arrays import Boards, Counts, Mask, blank_cells, inversion_counts
from audit.puzzle.board import BLANK, Board, Size

Reals = NDArray[np.float64]

_CELLS_IN_A_CHUNK = 1 << 20  # keeps the working arrays to a few megabytes
_CELLS_IN_CACHE = 1 << 14  # scattered writes are several times faster within so few


def chunks(boards: Boards) -> Iterator[Boards]:
    step = _CELLS_IN_A_CHUNK // boards.shape[1]
    return (boards[start : start + step] for start in range(0, len(boards), step))


def steps_apart(boards: Boards, others: Boards, size: Size) -> Counts:
    """Each pair's Manhattan distance, summed over the tiles. No fewer moves lead from one to the other.

    All have the same tiles. `others` is as long as `boards`, or is one board.
    """
    rows, cols = np.divmod(np.arange(size.cells, dtype=np.int32), size.cols)
    others = np.broadcast_to(others, boards.shape)
    steps = np.empty(len(boards), dtype=np.int64)
    tiles = int(boards[:1].max(initial=0)) + 1
    length = 1 + _CELLS_IN_CACHE // tiles
    # For each board of a chunk and each tile, its row and column in the other board, packed in one number.
    packed = np.empty(length * tiles, dtype=np.int32)
    for start in range(0, len(boards), length):
        chunk = boards[start : start + length]
        firsts = tiles * np.arange(len(chunk))[:, None]
        packed[others[start : start + length] + firsts] = rows << 16 | cols
        there = packed.take(chunk + firsts)
        moved = abs((there >> 16) - rows) + abs((there & 0xFFFF) - cols)
        steps[start : start + length] = np.einsum("bc,bc->b", moved, chunk != BLANK)
    return steps


def steps_home(boards: Boards, goal: Board) -> Counts:
    """Each board's Manhattan distance from the goal."""
    places = np.array(np.divmod(np.arange(goal.size.cells), goal.size.cols), dtype=np.int16)
    homes = np.zeros((2, max(goal.tiles) + 1), dtype=np.int16)
    homes[:, goal.tiles] = places
    moved = (
        (abs(homes.take(chunk, axis=1) - places[:, None]) * (chunk != BLANK)) for chunk in chunks(boards)
    )
    return np.concatenate([np.einsum("abc->b", steps, dtype=np.int64) for steps in moved])


def fair_moments(goal: Board) -> tuple[Reals, Reals]:
    """The exact mean and variance of a fair deal's distance, for each cell that its blank may be in.

    The distance sums one entry from each row and column of a table of homes by cells, so Hoeffding's
    formula applies. The table is never built: a 200x200 board's would not fit in memory.
    """
    size, home = goal.size, goal.blank
    down, across = (abs(np.subtract.outer(np.arange(n), np.arange(n))) * 1.0 for n in (size.rows, size.cols))

    def weighted(weights: Reals) -> Reals:
        """For each cell, the weighted sum of its distances to all cells."""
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


def first_equal(boards: Boards) -> Counts:
    """For each board, the index of the first that equals it."""
    hashes, each = _hashes(boards), np.arange(len(boards))
    if np.diff(np.sort(hashes)).all():
        return each
    order = hashes.argsort()
    starts = np.flatnonzero(np.append(True, np.diff(hashes[order]) != 0))
    equal = np.empty_like(each)
    equal[order] = np.repeat(np.minimum.reduceat(order, starts), np.diff(starts, append=len(order)))
    return np.where((boards[equal] == boards).all(axis=1), equal, each)


def _hashes(boards: Boards) -> NDArray[np.uint64]:
    """A weighted sum of each board's tiles, which changes by one term when a tile moves."""
    return np.asarray(np.einsum("bc,c->b", boards, _weights(boards.shape[1])))


def _weights(cells: int) -> NDArray[np.uint64]:
    return np.random.default_rng(0).integers(2**64, size=cells, dtype=np.uint64)


def pairs_a_move_apart(boards: Boards, size: Size) -> Counts:
    """Two rows of indices, with a column for each pair of these different boards that one move joins."""
    weights, hashes, blanks = _weights(size.cells), _hashes(boards), blank_cells(boards)
    order = hashes.argsort()
    pairs = []
    # Of two boards a move apart, one has the tile to the right of its blank, or below it.
    for step, room in (1, blanks % size.cols < size.cols - 1), (size.cols, blanks < size.cells - size.cols):
        movers = np.flatnonzero(room)
        cells = blanks[movers] + step
        moved = hashes[movers] + boards[movers, cells] * (weights[cells - step] - weights[cells])
        found = order[np.searchsorted(hashes[order], moved) % len(order)]
        pairs.append(np.array([movers, found])[:, hashes[found] == moved])
    return np.hstack(pairs)


def parity_classes(boards: Boards, size: Size) -> Mask:
    """Which of the two classes each board is in. Legal moves join two boards exactly when this agrees."""
    blank_rows = blank_cells(boards) // size.cols
    return np.asarray((inversion_counts(boards) + blank_rows * (size.cols + 1)) % 2 == 1)
