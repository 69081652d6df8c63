import pytest
from hypothesis import given
from hypothesis import strategies as st

from audit.messages import AuditError
from audit.puzzle.board import Board, Size
from audit.puzzle.goals import named_goal
from audit.puzzle.parity import reaches
from audit.puzzle.repair import dead_end, repair
from tests.benchmarks.solver import random_pair

GOAL = named_goal("standard", Size(4, 4))
LOYD = Board.from_rows([[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12], [13, 15, 14, 0]])


def test_loyds_board_is_the_dead_end_and_is_repaired_by_its_own_exchange():
    assert dead_end(GOAL) == LOYD
    assert repair(LOYD, GOAL) == (15, 14)


def test_the_dead_end_exchanges_the_highest_tiles_wherever_they_are():
    assert str(dead_end(named_goal("snail", Size(3, 3)))) == "1 2 3/7 0 4/8 6 5"
    assert str(dead_end(Board.from_rows([[0, 4], [2, 3]]))) == "0 3/2 4"


def test_the_repair_prefers_tiles_that_it_brings_home():
    assert repair(GOAL.swapped(5, 9), GOAL) == (10, 6)


def test_a_sound_board_has_no_repair():
    with pytest.raises(AuditError, match="needs no repair"):
        repair(GOAL, GOAL)


@given(st.integers(2, 6), st.integers(2, 6), st.randoms(use_true_random=True))
def test_a_repair_is_two_adjacent_tiles_that_make_the_board_solvable(rows, cols, chance):
    board, reached = random_pair(Size(rows, cols), chance)
    goal = dead_end(reached)
    tiles = repair(board, goal)
    first, second = map(board.tiles.index, tiles)
    assert 0 not in tiles
    assert board.size.distance(first, second) == 1
    assert reaches(board.swapped(first, second), goal)
