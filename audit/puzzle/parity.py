"""The rule that gives every verdict."""

from audit.puzzle.board import Board


def reaches(start: Board, goal: Board) -> bool:
    """Whether legal moves lead from start to goal. Both have the same size and tiles."""
    # Each move is one exchange and one step of the blank, so the two parities change together.
    return permutation_parity(start, goal) == start.size.distance(start.blank, goal.blank) % 2


def permutation_parity(start: Board, goal: Board) -> int:
    """Whether an even (0) or odd (1) number of exchanges turns start into goal."""
    home = {tile: cell for cell, tile in enumerate(goal.tiles)}
    homes = [home[tile] for tile in start.tiles]
    exchanges = 0
    for cell in range(len(homes)):
        while (target := homes[cell]) != cell:
            homes[cell], homes[target] = homes[target], target
            exchanges += 1
    return exchanges % 2


def same_tiles(first: Board, second: Board) -> bool:
    return first.size == second.size and set(first.tiles) == set(second.tiles)
