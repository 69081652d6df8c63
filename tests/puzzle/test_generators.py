from functools import partial

import numpy as np
import pytest
from scipy.stats import chisquare

from audit.puzzle import generators
from audit.puzzle.board import Board, Size
from audit.puzzle.goals import named_goal
from audit.puzzle.moves import replay
from audit.puzzle.parity import reaches

SMALL = named_goal("standard", Size(2, 3))
GOALS = [
    named_goal("standard", Size(2, 2)),
    named_goal("snail", Size(3, 3)),
    named_goal("blank-first", Size(5, 2)),
    Board.from_rows([[0, 2, 3, 4], [5, 6, 7, 8]]),
]


def deal(method, goal, number=200):
    return [
        Board(goal.size, tuple(tiles)) for tiles in method(goal, number, np.random.default_rng(1)).tolist()
    ]


@pytest.mark.parametrize("goal", GOALS, ids=str)
@pytest.mark.parametrize("method", [generators.shuffle, partial(generators.walk, moves=25)])
def test_the_sound_methods_deal_only_solvable_boards(method, goal):
    assert all(reaches(board, goal) for board in deal(method, goal))


@pytest.mark.parametrize("goal", GOALS, ids=str)
@pytest.mark.parametrize("name", generators.SHUFFLES)
def test_every_method_deals_the_goals_tiles(name, goal):
    assert all(sorted(board.tiles) == sorted(goal.tiles) for board in deal(generators.SHUFFLES[name], goal))


@pytest.mark.parametrize(("name", "boards"), [("shuffle", 360), ("backwards", 360), ("unchecked", 720)])
def test_the_uniform_methods_deal_every_board_alike(name, boards):
    dealt = generators.SHUFFLES[name](SMALL, 50_000, np.random.default_rng(1))
    _, counts = np.unique(dealt, axis=0, return_counts=True)
    assert len(counts) == boards
    assert chisquare(counts).pvalue > 0.001


def test_a_walk_makes_its_number_of_moves_and_undoes_none():
    two_moves = {replay(SMALL, moves) for moves in ([3, 2], [5, 2], [5, 4])}
    assert set(deal(partial(generators.walk, moves=2), SMALL)) == two_moves
    assert set(deal(partial(generators.walk, moves=2, undo=True), SMALL)) == two_moves | {SMALL}
    assert set(deal(partial(generators.walk, moves=0), SMALL)) == {SMALL}


def test_sattolo_deals_only_single_cycles():
    assert len(set(deal(generators.sattolo, SMALL, 3_000))) == 120  # (6 - 1)!


def test_batches_add_up_and_stay_small():
    goal = named_goal("standard", Size(10, 10))
    sizes = [len(batch) for batch in generators.batches(generators.unchecked, goal, 12_000, seed=1)]
    assert sum(sizes) == 12_000
    assert max(sizes) < 6_000
