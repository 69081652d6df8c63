"""Beam search: breadth first, keeping only the most promising positions at each depth.

A pass that never has to drop a position is exhaustive, which is how a solution is proved shortest.
"""

import sys
from bisect import bisect_left
from collections.abc import Sequence
from operator import itemgetter
from typing import NamedTuple

from audit.puzzle.board import Board, Size
from audit.puzzle.moves import neighbours

_UNLIMITED = sys.maxsize
_MOST_CELLS_PROVED = 9  # a 3x3 has 181,440 positions, and the lower bound rules out most of them
_MOST_CELLS_SEARCHED = 25  # a larger board is searched only when it is nearly solved
_NEARLY_SOLVED = 40  # moves, by the lower bound
# Effort is counted in positions, not seconds, so that every machine gives the same answer.
FULL_EFFORT = 120_000
QUICK_EFFORT = 15_000  # for a report, which solves several boards unasked
_NARROWEST = 50  # positions at each depth; a beam with fewer seldom arrives


class Route(NamedTuple):
    moves: tuple[int, ...]
    shortest: bool


class Search:
    """Searches that share one allowance of effort."""

    def __init__(self, effort: int) -> None:
        self._effort = effort

    def route(self, start: Board, goal: Board) -> Route | None:
        """Find a route. None means that the search gave up, or up to 3x3, that there is no route."""
        puzzle = _Puzzle(start, goal)
        cells = start.size.cells
        if cells <= _MOST_CELLS_PROVED:
            known = puzzle.beam(_NARROWEST, _UNLIMITED).moves
            return puzzle.improved(known, _UNLIMITED)
        if cells > _MOST_CELLS_SEARCHED and puzzle.bound > _NEARLY_SOLVED:
            return None
        # A search that has gone this deep is lost, and placing a line will do better.
        depth = 2 * puzzle.bound + 30
        width = self._effort * 2 // 3 // depth
        if width < _NARROWEST:
            return None
        known = puzzle.beam(width, depth).moves
        if known is None:
            self._effort -= puzzle.visited
            return None
        return puzzle.improved(known, width)


class _Pass(NamedTuple):
    moves: tuple[int, ...] | None
    exhaustive: bool


class _LineCost(dict[bytes, int]):
    """A lower bound on the moves across one row or column that its tiles need, by the line's contents.

    It is their Manhattan distance in that direction, and two moves for each tile that must step out of
    its home line to let another pass (a linear conflict).
    """

    def __init__(self, line: int, home_lines: Sequence[int], blank: int) -> None:
        self._line, self._home_lines, self._blank = line, home_lines, blank

    def __missing__(self, homes: bytes) -> int:
        cost = 0
        in_order: list[int] = []  # as long as the longest run of tiles that need not pass each other
        for home in homes:
            if home == self._blank:
                continue
            if away := self._home_lines[home] - self._line:
                cost += abs(away)
            elif (place := bisect_left(in_order, home)) == len(in_order):
                in_order.append(home)
            else:
                in_order[place] = home
                cost += 2
        self[homes] = cost
        return cost


class _Puzzle:
    """A position is a byte for each cell: the home cell of what stands there."""

    def __init__(self, start: Board, goal: Board) -> None:
        size, self._tiles, self._blank = goal.size, goal.tiles, goal.blank
        home = {tile: cell for cell, tile in enumerate(goal.tiles)}
        self._start = bytes(home[tile] for tile in start.tiles)
        rows, columns = _lines(size, self._blank)
        self.bound = sum(cost[self._start[cells]] for cost, cells in rows + columns)
        self.visited = 0
        # For each cell of the blank: each cell that it can go to, and the two lines whose cost changes.
        self._steps = [
            [
                (near, *columns[cell % size.cols], *columns[near % size.cols])
                if cell // size.cols == near // size.cols
                else (near, *rows[cell // size.cols], *rows[near // size.cols])
                for near in nearby
            ]
            for cell, nearby in enumerate(neighbours(size))
        ]
        self._slides = [
            bytes.maketrans(bytes([tile, self._blank]), bytes([self._blank, tile]))
            for tile in range(size.cells)
        ]

    def improved(self, known: tuple[int, ...] | None, width: int) -> Route | None:
        """Find a shorter route than the known one, or prove that there is none, if this width allows."""
        # All routes between two boards have lengths of one parity.
        shorter = self.beam(width, _UNLIMITED if known is None else len(known) - 2, only_proof=True)
        best = known if shorter.moves is None else shorter.moves
        return None if best is None else Route(best, shorter.exhaustive)

    def beam(self, width: int, most_moves: int, only_proof: bool = False) -> _Pass:
        before = {self._start: self._start}
        layer = [(self.bound, self._start)] if self.bound <= most_moves else []
        steps, slides, blank = self._steps, self._slides, self._blank
        exhaustive = True
        while layer:
            if layer[0][0] == 0:
                return _Pass(self._moves_to(layer[0][1], before), exhaustive)
            self.visited += len(layer)
            most_moves -= 1
            following = []
            for bound, position in layer:
                for near, left, left_cells, entered, entered_cells in steps[position.index(blank)]:
                    after = position.translate(slides[position[near]])
                    if after in before:
                        continue
                    new_bound = bound + left[after[left_cells]] + entered[after[entered_cells]]
                    new_bound -= left[position[left_cells]] + entered[position[entered_cells]]
                    if new_bound <= most_moves:
                        before[after] = position
                        following.append((new_bound, after))
            if len(following) > width:
                exhaustive = False
                if only_proof:
                    break
            following.sort(key=itemgetter(0))
            layer = following[:width]
        return _Pass(None, exhaustive)

    def _moves_to(self, position: bytes, before: dict[bytes, bytes]) -> tuple[int, ...]:
        moves = []
        while position != self._start:
            earlier = before[position]
            moves.append(self._tiles[earlier[position.index(self._blank)]])
            position = earlier
        return tuple(reversed(moves))


def _lines(size: Size, blank: int) -> tuple[list[tuple[_LineCost, slice]], list[tuple[_LineCost, slice]]]:
    """The rows and the columns, each with its cost and its cells."""
    home_rows = [cell // size.cols for cell in range(size.cells)]
    home_columns = [cell % size.cols for cell in range(size.cells)]
    return (
        [
            (_LineCost(n, home_rows, blank), slice(n * size.cols, (n + 1) * size.cols))
            for n in range(size.rows)
        ],
        [(_LineCost(n, home_columns, blank), slice(n, None, size.cols)) for n in range(size.cols)],
    )
