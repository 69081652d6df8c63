"""Ways to deal boards: two that always give a solvable one, and the faulty ones that real games use."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.random import Generator

from audit.puzzle.arrays import Boards, Counts, Mask, blank_cells, inversion_counts, reach_mask
from audit.puzzle.board import BLANK, Board
from audit.puzzle.moves import neighbours

Method = Callable[[Board, int, Generator], Boards]  # the goal, how many boards, and the source of chance

_CELLS_IN_A_BATCH = 1 << 19  # a few megabytes, which bounds memory however many boards are wanted


def batches(method: Method, goal: Board, number: int, seed: int | None) -> Iterator[Boards]:
    chance = np.random.default_rng(seed)
    most = _CELLS_IN_A_BATCH // goal.size.cells
    for done in range(0, number, most):
        yield method(goal, min(most, number - done), chance)


def shuffle(goal: Board, number: int, chance: Generator) -> Boards:
    """Uniform over the boards that reach the goal."""
    boards = unchecked(goal, number, chance)
    return exchange_two_tiles(boards, ~reach_mask(boards, goal))


def walk(goal: Board, number: int, chance: Generator, moves: int, undo: bool = False) -> Boards:
    """Random legal moves from the goal. With `undo`, a move may take back the one before."""
    walkers = Walkers(goal, number, chance, undo)
    walkers.advance(moves)
    return walkers.boards


def unchecked(goal: Board, number: int, chance: Generator) -> Boards:
    """A uniform shuffle with no parity check."""
    return chance.permuted(_copies(goal, number), axis=1)


def backwards(goal: Board, number: int, chance: Generator) -> Boards:
    """A parity check with the rule the wrong way round."""
    boards = unchecked(goal, number, chance)
    return exchange_two_tiles(boards, reach_mask(boards, goal))


def inversions_only(goal: Board, number: int, chance: Generator) -> Boards:
    """A check that asks for even inversions, whatever the width, the goal and the blank's row."""
    boards = unchecked(goal, number, chance)
    return exchange_two_tiles(boards, inversion_counts(boards) % 2 == 1)


def sattolo(goal: Board, number: int, chance: Generator) -> Boards:
    """Fisher-Yates, off by one: a cell is never exchanged with itself."""
    boards = _copies(goal, number)
    for cell in range(goal.size.cells - 1, 0, -1):
        _exchange(boards, cell, chance.integers(cell, size=number))
    return boards


def naive(goal: Board, number: int, chance: Generator) -> Boards:
    """Each cell is exchanged with any cell of the board."""
    boards = _copies(goal, number)
    for cell in range(goal.size.cells):
        _exchange(boards, cell, chance.integers(goal.size.cells, size=number))
    return boards


def comparator(goal: Board, number: int, chance: Generator) -> Boards:
    """JavaScript's `sort(() => Math.random() - 0.5)`, as Chromium does it for a 4x4 or 5x5 board."""
    return np.array(goal.tiles, dtype=np.uint16)[_randomly_sorted(goal.size.cells, number, chance)]


# `walk` is apart, since it also takes a length.
SHUFFLES: dict[str, Method] = {
    "shuffle": shuffle,
    "unchecked": unchecked,
    "backwards": backwards,
    "inversions-only": inversions_only,
    "comparator": comparator,
    "sattolo": sattolo,
    "naive": naive,
}


def _randomly_sorted(length: int, number: int, chance: Generator) -> Boards:
    """Orders of 0..length-1 after Timsort of a short list, when each comparison is a coin toss.

    It keeps the opening run, reversed if it seems to descend, and puts in the rest by binary insertion.
    """
    run = 1 + chance.geometric(0.5, size=number)
    descending = chance.random(number) < 0.5
    places = np.zeros((length, number), dtype=np.uint16)
    for item in range(1, length):
        low, high = np.zeros(number, dtype=np.int64), np.full(number, item)
        for _ in range(item.bit_length()):
            middle = (low + high) // 2
            before = chance.random(number) < 0.5
            low, high = np.where(before | (low == high), low, middle + 1), np.where(before, middle, high)
        places[item] = np.where(item < run, np.where(descending, 0, item), low)
        places[:item] += places[:item] >= places[item]
    return places.T.argsort(axis=1).astype(np.uint16)


def exchange_two_tiles(boards: Boards, chosen: Mask) -> Boards:
    """Move the chosen boards to the other parity class, in place. One to one, so uniform stays uniform."""
    rows = np.flatnonzero(chosen)
    first = np.where(blank_cells(boards)[rows] < 2, 2, 0)
    boards[rows, first], boards[rows, first + 1] = boards[rows, first + 1], boards[rows, first]
    return boards


class Walkers:
    """Boards that make random legal moves from the goal, all in step."""

    def __init__(self, goal: Board, number: int, chance: Generator, undo: bool) -> None:
        self.boards = _copies(goal, number)
        self._chance = chance
        # A state is the blank's last step, from one cell to another. The first state has come from nowhere.
        nearby = neighbours(goal.size)
        steps = [(-1, goal.blank), *((cell, near) for cell in range(len(nearby)) for near in nearby[cell])]
        state = {step: index for index, step in enumerate(steps)}
        onward = [[state[at, to] for to in nearby[at] if undo or to != came] for came, at in steps]
        # Twelve slots are shared evenly by one, two, three or four choices.
        self._onward = np.array([choices * (12 // len(choices)) for choices in onward], dtype=np.int32)
        self._blanks = np.array([at for _, at in steps])
        self._states = np.zeros(number, dtype=np.int32)

    def advance(self, moves: int) -> None:
        cells = self.boards.reshape(-1)
        firsts = np.arange(0, self.boards.size, self.boards.shape[1])
        blanks = firsts + self._blanks[self._states]
        for _ in range(moves):
            self._states = self._onward[self._states, self._chance.integers(12, size=len(firsts))]
            movers = firsts + self._blanks[self._states]
            cells[blanks] = cells[movers]
            blanks = movers
        cells[blanks] = BLANK


def _copies(goal: Board, number: int) -> Boards:
    return np.tile(np.array(goal.tiles, dtype=np.uint16), (number, 1))


def _exchange(boards: Boards, cell: int, others: Counts) -> None:
    each = np.arange(len(boards))
    boards[each, cell], boards[each, others] = boards[each, others], boards[each, cell]
