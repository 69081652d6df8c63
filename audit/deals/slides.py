"""Whether one board is a few slides from another. The search is short, so it tells nothing of parity."""

from functools import lru_cache
from math import factorial

from audit.puzzle.board import Board
from audit.puzzle.moves import slide_line

QUICKEST_SLIDE = 0.15  # seconds; a person is slower, and an animated shuffle quicker
MOST_SLIDES = 8
CHANCE = 1000  # no more than one fair deal in so many may lie close enough to be taken for play
MOST_PAIRS = 20_000  # of boards from the two ends, which bounds the search on a large board
FEWEST_CELLS = 8  # below this, boards are too few for one to be recognised as more than chance


def played_to(before: Board, after: Board, seconds: float) -> bool:
    """Whether a person could have played from one board to the other, in so long out of sight."""
    if before.size != after.size:
        return False
    changed = {cell for cell, tile in enumerate(before.tiles) if tile != after.tiles[cell]}
    # A game that lets a tile wrap round a row's end has made a bad move, and not a deal.
    if before.size.cells >= FEWEST_CELLS and changed == {before.blank, after.blank}:
        return True
    return _within(before, after, min(1 + int(max(seconds, 0) / QUICKEST_SLIDE), MOST_SLIDES))


@lru_cache(maxsize=4096)
def _within(before: Board, after: Board, slides: int) -> bool:
    size = before.size
    # A slide moves at most a row's or a column's tiles, each by one cell.
    places = {tile: cell for cell, tile in enumerate(after.tiles)}
    if set(before.tiles) != set(places):
        return False
    distance = sum(size.distance(cell, places[tile]) for cell, tile in enumerate(before.tiles) if tile)
    if distance > slides * (max(size.rows, size.cols) - 1):
        return False
    most = min(factorial(size.cells) // CHANCE, MOST_PAIRS)
    near, far = {before}, {after}  # searched from both ends in turn
    for slide in range(slides):
        if slide and len(near) * len(far) > most:
            break
        near, far = far, near | {moved for board in near for moved in _slides_from(board)}
        if near & far:
            return True
    return False


def _slides_from(board: Board) -> list[Board]:
    cols, (row, col) = board.size.cols, divmod(board.blank, board.size.cols)
    in_line = (*board.tiles[row * cols : (row + 1) * cols], *board.tiles[col::cols])
    return [moved for tile in in_line if (moved := slide_line(board, tile))]
