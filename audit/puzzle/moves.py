"""Legal moves. A move is named by the tile that slides."""

from collections.abc import Iterable
from functools import lru_cache

from audit.messages import AuditError, Message
from audit.puzzle.board import BLANK, Board, Size

IDLE_MOVES = 2


@lru_cache(maxsize=64)
def neighbours(size: Size) -> tuple[tuple[int, ...], ...]:
    """For each cell, the cells that share an edge with it."""
    return tuple(
        tuple(
            near
            for near in (cell - size.cols, cell - 1, cell + 1, cell + size.cols)
            if 0 <= near < size.cells and size.distance(cell, near) == 1
        )
        for cell in range(size.cells)
    )


def slide(board: Board, tile: int) -> Board | None:
    """The board after a tile next to the blank slides into it; None if that is not a legal move."""
    if tile not in board.tiles or board.size.distance(board.tiles.index(tile), board.blank) != 1:
        return None
    return board.swapped(board.tiles.index(tile), board.blank)


def slide_line(board: Board, tile: int) -> Board | None:
    """The board after a tile in the blank's row or column pushes those between; None for any other tile."""
    if tile == BLANK or tile not in board.tiles:
        return None
    cell, blank, cols = board.tiles.index(tile), board.blank, board.size.cols
    if cell // cols != blank // cols and cell % cols != blank % cols:
        return None
    step = (cell - blank) // board.size.distance(cell, blank)
    tiles = list(board.tiles)
    for hole in range(blank, cell, step):
        tiles[hole] = tiles[hole + step]
    tiles[cell] = BLANK
    return Board(board.size, tuple(tiles))


def replay(board: Board, moves: Iterable[int]) -> Board:
    """The board after each of these tiles slides in turn."""
    cells = {tile: cell for cell, tile in enumerate(board.tiles)}
    for number, tile in enumerate(moves, start=1):
        if tile == BLANK or tile not in cells:
            raise AuditError(
                Message("move-no-such-tile", "move {move}: there is no tile {tile}", move=number, tile=tile)
            )
        if board.size.distance(cells[tile], cells[BLANK]) != 1:
            raise AuditError(
                Message(
                    "move-not-next-to-blank",
                    "move {move}: tile {tile} is not next to the blank",
                    move=number,
                    tile=tile,
                )
            )
        cells[tile], cells[BLANK] = cells[BLANK], cells[tile]
    return Board(board.size, tuple(sorted(cells, key=cells.__getitem__)))


@lru_cache(maxsize=64)
def nearly_solved(goal: Board) -> frozenset[Board]:
    """The goal, and the boards a move or two from it, which a game shows while it idles."""
    near = {goal}
    for _ in range(IDLE_MOVES):
        near |= {
            board.swapped(board.blank, cell) for board in near for cell in neighbours(goal.size)[board.blank]
        }
    return frozenset(near)
