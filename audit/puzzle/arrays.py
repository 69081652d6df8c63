"""The parity rule and the hand count for many boards at once: one board a row, the blank as 0."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from audit.puzzle.board import BLANK, Board

Boards = NDArray[np.uint16]
Mask = NDArray[np.bool_]
Counts = NDArray[np.int64]
T = TypeVar("T")

# Past this many cells, comparing every pair costs more than sorting each board on its own.
_MOST_CELLS_BY_PAIRS = 400
_BOARDS_IN_CACHE = 16_384  # of 4x4, half a megabyte


def numbered_kinds(values: Sequence[T]) -> tuple[Counts, list[T]]:
    """Return each value's index among the distinct values, and the distinct values."""
    index = {value: number for number, value in enumerate(dict.fromkeys(values))}
    return np.fromiter(map(index.__getitem__, values), dtype=np.int64, count=len(values)), list(index)


def groups(kinds: Counts) -> Iterator[tuple[int, Counts]]:
    """Each number that occurs, with the indices that have it, in order."""
    order = np.argsort(kinds, kind="stable")
    for indices in np.split(order, np.flatnonzero(np.diff(kinds[order])) + 1) if len(order) else ():
        yield int(kinds[indices[0]]), indices


def chosen(boards: Boards, indices: Counts) -> Boards:
    """The boards at these rising indices, without copying a million boards when all are chosen."""
    return boards if len(indices) == len(boards) else boards.take(indices, axis=0)


def equal_mask(boards: Boards, board: Board) -> Mask:
    return rows_equal(boards, board.tiles)


def rows_equal(rows: Boards, row: ArrayLike) -> Mask:
    """Which rows equal this one. Comparing each row's bytes as one value is ten times as fast as by cells."""
    one = np.array(row, dtype=np.uint16)
    whole = f"V{one.nbytes}"
    return np.asarray(np.ascontiguousarray(rows, dtype=np.uint16).view(whole)[:, 0] == one.view(whole))


def blank_cells(boards: Boards) -> Counts:
    return np.asarray((boards == BLANK).argmax(axis=1))


def home_cells(boards: Boards, goal: Board) -> Boards:
    """For each cell, where its tile (or the blank) stands in the goal. The boards have the goal's tiles."""
    home = np.zeros(max(goal.tiles) + 1, dtype=np.uint16)
    home[list(goal.tiles)] = np.arange(goal.size.cells)
    return home.take(boards)


def inversion_counts(boards: Boards) -> Counts:
    """Pairs of tiles in which the larger comes first, reading row by row and skipping the blank."""
    if boards.shape[1] > _MOST_CELLS_BY_PAIRS:
        return np.array([sum(inversion_shares(tiles.tolist())) for tiles in boards], dtype=np.int64)
    cells = np.ascontiguousarray(boards.T)
    counts = np.zeros(len(boards), dtype=np.int64)
    for cell in range(len(cells) - 1):
        counts += (cells[cell + 1 :] < cells[cell]).sum(axis=0, dtype=np.uint16)
    # The blank, as 0, was counted once for each tile before it.
    return counts - blank_cells(boards)


def inversion_shares(tiles: Sequence[int]) -> list[int]:
    """For each cell, how many smaller tiles come after it. The blank has none, and is not counted."""
    later: list[int] = []
    shares = [0] * len(tiles)
    for cell in reversed(range(len(tiles))):
        if tiles[cell] != BLANK:
            shares[cell] = bisect_left(later, tiles[cell])
            later.insert(shares[cell], tiles[cell])
    return shares


def reach_mask(boards: Boards, goal: Board) -> Mask:
    """`parity.reaches` for each board. The boards have the goal's size and tiles."""
    is_odd = _odd_by_pairs if goal.size.cells <= _MOST_CELLS_BY_PAIRS else _odd_by_exchanges
    odd = np.zeros(len(boards), dtype=np.bool_)
    for start in range(0, len(boards), _BOARDS_IN_CACHE):
        some = slice(start, start + _BOARDS_IN_CACHE)
        odd[some] = is_odd(home_cells(boards[some], goal))
    rows, cols = np.divmod(blank_cells(boards), goal.size.cols)
    steps = abs(rows - goal.blank // goal.size.cols) + abs(cols - goal.blank % goal.size.cols)
    return np.asarray(odd == (steps % 2 == 1))


def _odd_by_pairs(homes: Boards) -> Mask:
    """Whether each row is an odd permutation, from the pairs that are out of order."""
    cells = np.ascontiguousarray(homes.T)
    odd = np.zeros(len(homes), dtype=np.bool_)
    for cell in range(len(cells) - 1):
        odd ^= np.logical_xor.reduce(cells[cell + 1 :] < cells[cell])
    return odd


def _odd_by_exchanges(homes: Boards) -> Mask:
    """Whether each row is an odd permutation, from the exchanges that sort it. This overwrites the rows."""
    each, cells = np.arange(len(homes)), homes.shape[1]
    holder = np.empty_like(homes)  # the cell that now holds each home's tile
    np.put_along_axis(holder, homes, np.arange(cells, dtype=np.uint16), axis=1)
    odd = np.zeros(len(homes), dtype=np.bool_)
    for cell in range(cells - 1):
        # Bring this cell's own tile home with one exchange, unless it is there.
        source, displaced = holder[:, cell].copy(), homes[:, cell].copy()
        odd ^= source != cell
        homes[each, source] = displaced
        holder[each, displaced] = source
    return odd


def renumbered(boards: Boards, blank: int) -> Boards:
    """Renumber boards so that another number is the blank and 0 is the first tile, if they hold it."""
    moved = np.where(boards == blank, BLANK, boards + (boards < blank)).astype(np.uint16)
    return np.where((boards == blank).any(axis=1, keepdims=True), moved, boards)
