"""What can be done with a board that cannot reach its goal."""

from audit.messages import AuditError, Message
from audit.puzzle.board import Board
from audit.puzzle.moves import neighbours
from audit.puzzle.parity import reaches


def repair(board: Board, goal: Board) -> tuple[int, int]:
    """Two adjacent tiles whose exchange lets the board reach the goal.

    Any two tiles would do, so these are the two that it brings nearest to their homes.
    """
    if reaches(board, goal):
        raise AuditError(Message("needs-no-repair", "this board reaches its goal, and needs no repair"))
    home = {tile: cell for cell, tile in enumerate(goal.tiles)}
    blank, distance = board.blank, board.size.distance

    def added_distance(cells: tuple[int, int]) -> int:
        return sum(
            distance(new, home[board.tiles[old]]) - distance(old, home[board.tiles[old]])
            for old, new in (cells, cells[::-1])
        )

    pairs = (
        (cell, near)
        for cell, nearby in enumerate(neighbours(board.size))
        for near in nearby
        if cell < near and blank not in (cell, near)
    )
    first, second = min(pairs, key=added_distance)
    return board.tiles[first], board.tiles[second]


def dead_end(goal: Board) -> Board:
    """The goal with its two highest tiles exchanged. Every board reaches either this or the goal."""
    first, second = sorted(goal.tiles)[-2:]
    return goal.swapped(goal.tiles.index(first), goal.tiles.index(second))
