import random
import subprocess
import sys
from statistics import mean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from audit.messages import AuditError
from audit.puzzle import solver
from audit.puzzle.board import Board, Size
from audit.puzzle.goals import named_goal
from audit.puzzle.repair import dead_end
from audit.puzzle.solver import Solution, solve
from audit.puzzle.solver.lines import place_line
from tests.benchmarks.solver import published, random_pair


def played(board, moves):
    """The tiles after these moves, by the rules of the game and none of the product's code."""
    tiles, cols = list(board.tiles), board.size.cols
    for tile in moves:
        cell, blank = tiles.index(tile), tiles.index(0)
        assert abs(cell // cols - blank // cols) + abs(cell % cols - blank % cols) == 1
        tiles[cell], tiles[blank] = 0, tile
    return tuple(tiles)


def depths(goal, deepest):
    """The fewest moves to the goal from each position, by plain breadth-first search."""
    found, layer, size = {goal.tiles: 0}, [goal.tiles], goal.size
    for depth in range(1, deepest + 1):
        following = {
            played(Board(size, tiles), [tile])
            for tiles in layer
            for cell, tile in enumerate(tiles)
            if size.distance(cell, tiles.index(0)) == 1
        }
        layer = sorted(following - found.keys())
        found |= dict.fromkeys(layer, depth)
    return found


@pytest.mark.parametrize("rows", [[[1, 2], [3, 0]], [[1, 0, 2], [5, 4, 3]], [[0, 2], [3, 4], [5, 6]]])
def test_every_small_board_is_solved_in_the_fewest_moves(rows):
    goal = Board.from_rows(rows)
    fewest = depths(goal, 30)
    assert len(fewest) in (12, 360)
    for tiles, depth in fewest.items():
        solution = solve(Board(goal.size, tiles), goal)
        assert (len(solution.moves), solution.shortest) == (depth, True)


@pytest.mark.parametrize("rows", [[[8, 6, 7], [2, 5, 4], [3, 0, 1]], [[6, 4, 7], [8, 5, 0], [3, 2, 1]]])
def test_the_two_hardest_3x3_boards_take_31_moves(rows):
    solution = solve(Board.from_rows(rows), named_goal("standard", Size(3, 3)))
    assert (len(solution.moves), solution.shortest) == (31, True)


@pytest.mark.parametrize(("size", "deepest"), [("3x3", 16), ("4x4", 11), ("2x7", 16), ("10x10", 7)])
def test_a_board_near_its_goal_is_solved_in_the_fewest_moves_at_any_size(size, deepest):
    goal = named_goal("standard", Size.parse(size))
    for tiles, depth in random.Random(0).sample(sorted(depths(goal, deepest).items()), 20):
        solution = solve(Board(goal.size, tiles), goal)
        assert (len(solution.moves), solution.shortest) == (depth, True)


@settings(max_examples=15)
@given(st.integers(2, 10), st.integers(2, 10), st.randoms(use_true_random=True))
def test_a_solution_reaches_any_goal_on_any_shape_with_any_tiles(rows, cols, chance):
    pair = random_pair(Size(rows, cols), chance)
    start, goal = (Board(board.size, tuple(7 * tile for tile in board.tiles)) for board in pair)
    assert played(start, solve(start, goal).moves) == goal.tiles


@settings(max_examples=300)
@given(st.integers(2, 5), st.integers(3, 5), st.booleans(), st.randoms(use_true_random=True))
def test_placing_a_line_leaves_a_smaller_board_with_the_rest_at_home(rows, cols, turned, chance):
    start, goal = random_pair(Size(cols, rows) if turned else Size(rows, cols), chance)
    moves, rest, rest_goal = place_line(start, goal)
    after = played(start, moves)
    assert rest.size.cells < start.size.cells
    assert tuple(tile for tile in after if tile in rest.tiles) == rest.tiles
    assert all(
        tile == home for tile, home in zip(after, goal.tiles, strict=True) if home not in rest_goal.tiles
    )


def test_a_pair_that_bars_the_blank_from_their_corner_is_still_placed():
    start, goal = Board.from_rows([[3, 4], [5, 6], [1, 2], [7, 0]]), named_goal("standard", Size(4, 2))
    assert played(start, place_line(start, goal)[0])[:2] == (1, 2)


def test_a_large_solution_is_the_same_each_time_and_not_called_shortest():
    start, goal = random_pair(Size(10, 10), random.Random(1))
    solution = solve(start, goal)
    assert solution == solve(start, goal)
    assert not solution.shortest


def test_a_board_that_cannot_reach_the_goal_is_refused():
    goal = named_goal("standard", Size(3, 3))
    with pytest.raises(AuditError, match="no moves lead"):
        solve(dead_end(goal), goal)


def test_a_board_past_the_limit_is_refused():
    goal = named_goal("standard", Size(16, 17))
    with pytest.raises(AuditError, match="up to 256 cells"):
        solve(goal, goal)


@pytest.mark.parametrize("size", [Size(2, 2), Size(2, 3)])
def test_a_wrong_parity_rule_is_an_internal_error(monkeypatch, size):
    monkeypatch.setattr(solver, "reaches", lambda start, goal: True)
    goal = named_goal("standard", size)
    with pytest.raises(RuntimeError, match="parity rule"):
        solve(dead_end(goal), goal)


def test_an_illegal_move_is_an_internal_error(monkeypatch):
    monkeypatch.setattr(solver, "_find", lambda *_: Solution((1,), shortest=False))
    goal = named_goal("standard", Size(3, 3))
    with pytest.raises(RuntimeError, match="illegal move"):
        solve(goal, goal)


def test_the_solver_loads_no_numpy(root):
    code = "import sys, audit.puzzle.solver, audit.puzzle.repair; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=root, check=False).returncode == 0


@pytest.mark.parametrize("source", ["princeton", "school42", "korf100"])
@pytest.mark.sweep
def test_public_boards_are_solved_within_their_published_lengths(shared, source):
    ratios = []
    for start, goal, optimal in published(shared / "typed" / "public" / source / "expected.csv"):
        solution = solve(start, goal)
        assert played(start, solution.moves) == goal.tiles
        assert solution.shortest or start.size.cells > 9
        if optimal is not None:
            assert len(solution.moves) == optimal if solution.shortest else len(solution.moves) >= optimal
        ratios.append(len(solution.moves) / optimal if optimal else 1)
    assert mean(ratios) <= 2
