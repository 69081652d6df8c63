"""The named goals. Each is a path through the cells that the numbers follow."""

from collections.abc import Callable
from functools import lru_cache

from audit.puzzle.board import BLANK, Board, Size


def _rows(size: Size) -> list[list[int]]:
    return [list(range(start, start + size.cols)) for start in range(0, size.cells, size.cols)]


def _snail(size: Size) -> list[int]:
    path: list[int] = []
    rest = _rows(size)
    while rest:
        path += rest[0]
        rest = [list(column) for column in zip(*rest[1:], strict=True)][::-1]
    return path


_PATHS: dict[str, Callable[[Size], list[int]]] = {
    "standard": lambda size: list(range(size.cells)),
    "blank-first": lambda size: [*range(1, size.cells), 0],
    "snail": _snail,
    "columns": lambda size: [cell for column in zip(*_rows(size), strict=True) for cell in column],
    "snake": lambda size: [cell for n, row in enumerate(_rows(size)) for cell in row[:: -1 if n % 2 else 1]],
    "bottom-up": lambda size: [cell for row in _rows(size)[::-1] for cell in row],
    "reversed": lambda size: [*range(size.cells - 2, -1, -1), size.cells - 1],
}
GOAL_NAMES = tuple(_PATHS)


@lru_cache(maxsize=256)
def named_goal(name: str, size: Size) -> Board:
    tiles = [BLANK] * size.cells
    for tile, cell in enumerate(_PATHS[name](size)[:-1], start=1):
        tiles[cell] = tile
    return Board(size, tuple(tiles))


def goal_name(board: Board) -> str | None:
    """The first named goal that this board equals, if any."""
    return next((name for name in GOAL_NAMES if named_goal(name, board.size) == board), None)


def goal_label(board: Board) -> str:
    """A goal as `--goal` takes it: by name where it has one."""
    return goal_name(board) or str(board)


def is_in_order(board: Board) -> bool:
    """Whether anyone would take it for a solved board: a named goal, or rising round a blank at rest."""
    rank = {tile: number for number, tile in enumerate(sorted(board.tiles))}
    tiles = tuple(rank[tile] for tile in board.tiles)
    cells, cols = board.size.cells, board.size.cols
    at_rest = board.blank in (0, cols - 1, cells - cols, cells - 1, (cells - 1) / 2)
    rising = [tile for tile in tiles if tile != BLANK] == list(range(1, cells))
    return (rising and at_rest) or goal_name(Board(board.size, tiles)) is not None
