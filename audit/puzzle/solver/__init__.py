"""Moves from a start to any goal: outer lines are placed by rule until the rest can be searched."""

from dataclasses import dataclass

from audit.messages import AuditError, Message
from audit.puzzle.board import Board
from audit.puzzle.moves import replay
from audit.puzzle.parity import reaches, same_tiles
from audit.puzzle.solver.lines import place_line
from audit.puzzle.solver.search import FULL_EFFORT, QUICK_EFFORT, Search

MOST_CELLS = 256  # the search keeps a cell in a byte


@dataclass(frozen=True, slots=True)
class Solution:
    moves: tuple[int, ...]  # the tiles to slide, in order
    shortest: bool  # true only where that is proved


def solve(start: Board, goal: Board, quick: bool = False) -> Solution:
    """Solve, and check the moves by replay. An unsolvable or oversized start raises AuditError."""
    if start.size.cells > MOST_CELLS:
        raise AuditError(
            Message(
                "solver-too-large",
                "the solver takes boards of up to {most} cells (16x16), not {size}",
                most=MOST_CELLS,
                size=start.size,
            )
        )
    if not same_tiles(start, goal) or not reaches(start, goal):
        raise AuditError(
            Message("solver-no-route", "no moves lead from {start} to {goal}", start=start, goal=goal)
        )
    solution = _find(start, goal, Search(QUICK_EFFORT if quick else FULL_EFFORT))
    try:
        end = replay(start, solution.moves)
    except AuditError as error:
        raise RuntimeError(f"the solver made an illegal move from {start}: {error}") from error
    if end != goal:
        raise RuntimeError(f"the parity rule says that {start} reaches {goal}, but the solver ended at {end}")
    return solution


def _find(start: Board, goal: Board, search: Search) -> Solution:
    placed: list[int] = []
    whole = start.size
    while (route := search.route(start, goal)) is None:
        if start.size.cells == 4:
            return Solution(tuple(placed), shortest=False)  # no line is left, and the replay will object
        moves, start, goal = place_line(start, goal)
        placed += moves
    return Solution((*placed, *route.moves), shortest=route.shortest and start.size == whole)
