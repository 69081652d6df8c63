"""How far apart boards are, for many boards at once."""

import numpy as np
from numpy.typing import NDArray

from audit.puzzle.arrays import Boards, Counts, Mask, blank_cells, inversion_counts
from audit.puzzle.board import BLANK, Board, Size

_CELLS_IN_CACHE = 1 << 14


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
    return steps_apart(boards, np.array([goal.tiles], dtype=np.uint16), goal.size)


def board_hashes(boards: Boards) -> NDArray[np.uint64]:
    """A weighted sum of each board's tiles, which changes by one term when a tile moves."""
    return np.asarray(np.einsum("bc,c->b", boards, _weights(boards.shape[1])))


def _weights(cells: int) -> NDArray[np.uint64]:
    return np.random.default_rng(0).integers(2**64, size=cells, dtype=np.uint64)


def pairs_a_move_apart(boards: Boards, size: Size) -> Counts:
    """Two rows of indices, with a column for each pair of these different boards that one move joins."""
    weights, hashes, blanks = _weights(size.cells), board_hashes(boards), blank_cells(boards)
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
