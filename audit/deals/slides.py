"""Whether legal slides lead from one board to another. The search is short, so it tells nothing of parity."""

from functools import lru_cache
from math import factorial

from audit.deals.known_tiles import Cells, compare
from audit.deals.limits import LIMITS
from audit.puzzle.board import Board
from audit.puzzle.moves import slide_line

_MOST_PAIRS = 20_000  # of boards from the two ends, which bounds the search on a large board
_MOST_AT_A_TIME = 3  # slides between two frames in which the tiles show


class SlideChain:
    """Follows a board through the frames of a motion, by the slides that a person could make in the time."""

    def __init__(self, start: Board, time: float) -> None:
        self.start, self.time = start, time
        self.board: Board | None = start  # none, once no such slides explain a frame
        self._slides = 1.0  # how many slides the time so far allows

    def follow(self, cells: Cells, time: float) -> None:
        """Advance to the board that best fits a frame's tiles. A frame that shows few tiles is ignored."""
        if not self.board or 2 * len({*cells} - {None}) < len(cells):
            return
        self._slides = min(self._slides + (time - self.time) / LIMITS.quickest_slide, _MOST_AT_A_TIME)
        slides_to = {self.board: 0}
        for slides in range(1, int(self._slides) + 1):
            slides_to = {moved: slides for board in slides_to for moved in _slides_from(board)} | slides_to
        board = min(slides_to, key=lambda board: (compare(cells, board.tiles)[1], slides_to[board]))
        # Pushing a whole row takes longer than pushing one tile.
        tiles_moved = max(compare(self.board.tiles, board.tiles)[1] - 1, 0)
        self._slides, self.time = self._slides - (slides_to[board] + tiles_moved) / 2, time
        self.board = board if compare(cells, board.tiles)[1] <= 1 else None  # one tile may be mistaken

    def leads_to(self, board: Board, time: float) -> bool:
        slides = self._slides + (time - self.time) / LIMITS.quickest_slide
        return bool(self.board) and (
            board == self.board or slides_between(self.board or board, board, int(slides))
        )


@lru_cache(maxsize=4096)
def slides_between(before: Board, after: Board, most: int = 1) -> bool:
    """Whether at most `most` slides lead from one to the other, and too few for that to be chance."""
    size, most = before.size, min(max(most, 1), LIMITS.most_slides)
    places = {tile: cell for cell, tile in enumerate(after.tiles)}
    if size != after.size or set(before.tiles) != set(places):
        return False
    # A slide moves at most a row's or a column's tiles, each by one cell.
    distance = sum(size.distance(cell, places[tile]) for cell, tile in enumerate(before.tiles) if tile)
    if distance > most * (max(size.rows, size.cols) - 1):
        return False
    most_pairs = min(factorial(size.cells) // LIMITS.chance, _MOST_PAIRS)
    near, far = {before}, {after}  # searched from both ends in turn
    for slide in range(most):
        if slide and len(near) * len(far) > most_pairs:
            break
        near, far = far, near | {moved for board in near for moved in _slides_from(board)}
        if near & far:
            return True
    return False


def _slides_from(board: Board) -> list[Board]:
    cols, (row, col) = board.size.cols, divmod(board.blank, board.size.cols)
    in_line = (*board.tiles[row * cols : (row + 1) * cols], *board.tiles[col::cols])
    return [moved for tile in in_line if (moved := slide_line(board, tile))]
