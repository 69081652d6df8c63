"""Place one outer row or column tile by tile, as a person would, which leaves a smaller puzzle."""

from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

from audit.puzzle.board import BLANK, Board
from audit.puzzle.moves import neighbours

State = TypeVar("State", bound=Hashable)
Lines = list[list[int]]  # cells in parallel lines, from the line to be placed inwards


def place_line(start: Board, goal: Board) -> tuple[list[int], Board, Board]:
    """The moves that finish one outer line, then the start and the goal of what remains.

    The board is larger than 2x2. Each possible line is tried from each end, and the best is kept.
    """
    attempts = (_attempt(start, goal, lines) for lines in _ways_in(goal))
    return min(attempts, key=lambda attempt: len(attempt[0]) + _MOVES_PER_STEP * _distance(*attempt[1:]))


# Bringing a tile one step nearer home takes about this many moves, as the blank must go round it.
_MOVES_PER_STEP = 3


def _distance(start: Board, goal: Board) -> int:
    home = {tile: cell for cell, tile in enumerate(goal.tiles)}
    return sum(
        start.size.distance(cell, home[tile]) for cell, tile in enumerate(start.tiles) if tile != BLANK
    )


def _ways_in(goal: Board) -> Iterator[Lines]:
    """The lines to place next: the shorter sides, to keep the rest near square, but not the blank's."""
    size = goal.size
    rows = [list(range(first, first + size.cols)) for first in range(0, size.cells, size.cols)]
    columns = [list(column) for column in zip(*rows, strict=True)]
    for lines in (rows, rows[::-1], columns, columns[::-1]):
        if len(lines) >= len(lines[0]) and goal.blank not in lines[0]:
            yield lines
            yield [line[::-1] for line in lines]


def _attempt(start: Board, goal: Board, lines: Lines) -> tuple[list[int], Board, Board]:
    game = _Game(start)
    for cell in lines[0][:-2]:
        game.bring(goal.tiles[cell], {cell})
        game.locked.add(cell)
    game.place_pair([goal.tiles[cell] for cell in lines[0][-2:]], [line[-2:] for line in lines[:3]])
    return game.moves, _without(Board(start.size, tuple(game.tiles)), lines[0]), _without(goal, lines[0])


def _without(board: Board, line: list[int]) -> Board:
    placed = {board.tiles[cell] for cell in line}
    rows = [[tile for tile in row if tile not in placed] for row in board.grid]
    return Board.from_rows([row for row in rows if row])


class _Game:
    """A board in play, with cells that must no longer be disturbed."""

    def __init__(self, board: Board) -> None:
        self.size = board.size
        self.neighbours = neighbours(board.size)
        self.tiles = list(board.tiles)
        self.blank = board.blank
        self.locked: set[int] = set()
        self.moves: list[int] = []

    def bring(self, tile: int, targets: set[int]) -> None:
        """Step a tile to the nearest target, each time by the step that the blank can prepare soonest."""
        cell = self.tiles.index(tile)
        if cell in targets:
            return
        target = min(sorted(targets), key=lambda target: self.size.distance(cell, target))
        while cell not in targets:
            left = self.size.distance(cell, target)
            nearer = {near for near in self.neighbours[cell] if self.size.distance(near, target) < left}
            self.move_blank(nearer, avoiding={cell})
            ahead = self.blank
            self.follow([cell])
            cell = ahead

    def place_pair(self, pair: list[int], corner: Lines) -> None:
        """A line's last two tiles can only go in together: gather them in a 3x2 corner, and search that."""
        homes = tuple(corner[0])
        if tuple(map(self.tiles.index, pair)) == homes:
            return
        window = {cell for line in corner for cell in line}
        # The blank must be inside too, or the pair might bar its way in.
        if not window.issuperset(map(self.tiles.index, [*pair, BLANK])):
            self.bring(pair[0], {homes[1]})
            self.locked.add(homes[1])
            self.bring(pair[1], window - self.locked)
            self.locked.remove(homes[1])
        first, second = map(self.tiles.index, pair)
        self.move_blank(window, avoiding={first, second})

        def steps(state: tuple[int, int, int]) -> Iterator[tuple[int, int, int]]:
            blank, one, other = state
            for near in self.neighbours[blank]:
                if near in window:
                    yield near, blank if near == one else one, blank if near == other else other

        path = _shortest_path((self.blank, first, second), steps, lambda state: state[1:] == homes)
        self.follow(state[0] for state in path)

    def move_blank(self, targets: set[int], avoiding: set[int]) -> None:
        closed = self.locked | avoiding

        def steps(cell: int) -> list[int]:
            return [near for near in self.neighbours[cell] if near not in closed]

        self.follow(_shortest_path(self.blank, steps, targets.__contains__))

    def follow(self, path: Iterable[int]) -> None:
        """Take the blank through these cells."""
        for cell in path:
            tile = self.tiles[cell]
            self.tiles[self.blank], self.tiles[cell], self.blank = tile, BLANK, cell
            if self.moves[-1:] == [tile]:
                self.moves.pop()  # the same tile twice goes nowhere
            else:
                self.moves.append(tile)


def _shortest_path(
    start: State, steps: Callable[[State], Iterable[State]], done: Callable[[State], bool]
) -> tuple[State, ...]:
    """The states after the start, breadth first."""
    paths: dict[State, tuple[State, ...]] = {start: ()}
    queue = deque([start])
    while queue:
        state = queue.popleft()
        if done(state):
            return paths[state]
        for following in steps(state):
            if following not in paths:
                paths[following] = (*paths[state], following)
                queue.append(following)
    raise RuntimeError("the solver shut the blank in")
