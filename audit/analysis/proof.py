"""The evidence with which a person can check one board's verdict for themselves."""

from dataclasses import dataclass
from functools import lru_cache

from audit.puzzle.board import Board
from audit.puzzle.parity import reaches
from audit.puzzle.repair import dead_end
from audit.puzzle.solver import solve


@dataclass(frozen=True)
class Proof:
    moves: tuple[int, ...]  # the tiles to slide
    shortest: bool
    end: Board  # the goal, or its dead end


@lru_cache(maxsize=32)  # the page writes its report anew at every change
def prove(board: Board, goal: Board, quick: bool = False) -> Proof:
    end = goal if reaches(board, goal) else dead_end(goal)
    solution = solve(board, end, quick)
    return Proof(solution.moves, solution.shortest, end)
