from functools import partial

import numpy as np
import pytest

from audit.analysis.sample import find_sample
from audit.puzzle import generators
from audit.puzzle.arrays import reach_mask
from audit.puzzle.board import Board, Size
from audit.puzzle.goals import named_goal
from audit.puzzle.moves import neighbours, slide_line
from tests.benchmarks.fairness import blank_at_home, sample_of

SIZES = ["3x3", "4x4", "3x7"]


def standard(size):
    return named_goal("standard", Size.parse(size))


@pytest.fixture
def chance():
    return np.random.default_rng(1)


def game(goal, positions, chance, moves=(1, 1), undo=False, start=None):
    """Positions of one game, with a number of moves in this range between each and the next."""
    tiles = list(generators.shuffle(goal, 1, chance)[0] if start is None else start)
    seen, came_from = [tiles[:]], None
    for _ in range(positions - 1):
        for _ in range(chance.integers(*moves, endpoint=True)):
            blank = tiles.index(0)
            cell = chance.choice([cell for cell in neighbours(goal.size)[blank] if undo or cell != came_from])
            tiles[blank], tiles[cell], came_from = tiles[cell], 0, blank
        seen.append(tiles[:])
    return np.array(seen, dtype=np.uint16)


def in_order(boards):
    return np.array(sorted(boards.tolist()), dtype=np.uint16)


def counted(boards, goal):
    return np.flatnonzero(sample_of(boards, goal).counted).tolist()


# Deals


@pytest.mark.parametrize("size", ["2x2", "2x3", *SIZES])
@pytest.mark.parametrize(
    ("method", "arrange"),
    [
        (generators.shuffle, np.asarray),
        (generators.shuffle, in_order),
        (generators.unchecked, np.asarray),
        (blank_at_home, np.asarray),
    ],
)
def test_every_fair_deal_counts_but_the_goal(size, method, arrange, chance):
    goal = standard(size)
    boards = arrange(method(goal, 5_000, chance))
    sample = sample_of(boards, goal)
    assert (sample.counted == (boards != goal.tiles).any(axis=1)).all()
    assert not sample.no_deal_seen


@pytest.mark.parametrize("size", ["2x2", "2x3", "3x3"])
def test_ten_fair_deals_seldom_lose_one(size, chance):
    goal = standard(size)
    samples = [sample_of(generators.shuffle(goal, 10, chance), goal) for _ in range(300)]
    # At a true rate of 1%, more than 9 in 300 comes 1 time in 1,000.
    assert sum((s.copy | s.played).any() or s.no_deal_seen for s in samples) <= 9


@pytest.mark.parametrize(
    ("size", "moves", "undo"), [("3x3", 10, False), ("3x3", 31, True), ("4x4", 6, False), ("4x4", 25, True)]
)
def test_a_short_walk_keeps_its_repeats_and_is_no_played_game(size, moves, undo, chance):
    goal = standard(size)
    walk = partial(generators.walk, goal, 200, chance, undo=undo)
    boards = chance.permutation(np.vstack([walk(moves=moves), walk(moves=moves + 1)]))
    sample = sample_of(boards, goal)
    assert len(np.unique(boards, axis=0)) < 400
    assert not (sample.copy | sample.played).any()


@pytest.mark.parametrize("arrange", [np.asarray, in_order])
def test_the_repeats_of_a_generator_with_eleven_boards_are_deals(arrange, chance):
    goal = standard("4x4")
    boards = generators.shuffle(goal, 11, chance)[chance.integers(11, size=300)]
    assert len(counted(arrange(boards), goal)) == 300


def test_a_weak_shuffle_of_the_last_board_still_deals(chance):
    goal = standard("4x4")
    assert len(counted(game(goal, 200, chance, moves=(28, 32)), goal)) == 200


# Copies


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize(
    "order",
    [
        pytest.param([*range(20), *range(20)], id="pasted twice"),
        pytest.param([*range(20), *range(5, 12)], id="a stretch again"),
        pytest.param([*range(20), 19], id="a retry"),
        pytest.param([*range(20), 3], id="a restored game"),
        pytest.param([*range(20), *[19] * 300], id="one board 300 times"),
    ],
)
def test_copies_count_once_and_name_their_original(size, order, chance):
    goal = standard(size)
    sample = sample_of(generators.shuffle(goal, 20, chance)[order], goal)
    assert sample.copy.tolist() == [index >= 20 for index in range(len(order))]
    assert sample.first_seen.tolist() == order


def test_a_file_pasted_three_times_and_sorted_counts_once(chance):
    goal = standard("4x4")
    boards = in_order(np.tile(generators.shuffle(goal, 30, chance), (3, 1)))
    assert counted(boards, goal) == list(range(0, 90, 3))


def test_the_same_file_is_a_copy_even_where_chance_would_explain_it():
    goal = standard("2x2")
    boards = np.array([[0, 1, 3, 2], [2, 3, 1, 0], [0, 1, 3, 2]], dtype=np.uint16)
    assert counted(boards, goal) == [0, 1, 2]
    sample = find_sample(boards, [goal], np.array([False, False, True]), np.zeros(3, int))
    assert (sample.copy.tolist(), sample.first_seen.tolist()) == ([False, False, True], [0, 1, 0])


def test_boards_that_come_again_only_in_other_folders_are_copies(chance):
    goal = standard("4x4")
    boards = generators.shuffle(goal, 30, chance)[
        np.concatenate([chance.permutation(30)[:20] for _ in range(4)])
    ]
    sample = find_sample(boards, [goal], np.zeros(80, bool), np.arange(80) // 20)
    assert sample.counted.sum() == len(np.unique(boards, axis=0))


# Played games


@pytest.mark.parametrize("size", ["2x3", *SIZES])
@pytest.mark.parametrize(
    ("moves", "undo"), [((1, 1), False), ((1, 1), True), ((0, 1), False)], ids=["plain", "undoing", "pausing"]
)
def test_two_games_in_a_row_are_two_trials(size, moves, undo, chance):
    goal = standard(size)
    sample = sample_of(np.vstack([game(goal, 60, chance, moves, undo) for _ in range(2)]), goal)
    starts = np.flatnonzero(sample.counted).tolist()
    assert starts == [0, 60]
    assert set(sample.first_seen.tolist()) == {0, 60}


def test_a_game_on_2x2_is_one_trial(chance):
    goal = standard("2x2")
    assert counted(game(goal, 30, chance, undo=True, start=(2, 3, 1, 0)), goal) == [0]


@pytest.mark.parametrize(("size", "most"), [("3x3", 4), ("4x4", 10), ("6x6", 15)])
def test_screenshots_now_and_then_are_one_trial(size, most, chance):
    goal = standard(size)
    assert counted(game(goal, 30, chance, moves=(2, most)), goal) == [0]


def test_a_slide_of_a_whole_line_continues_a_game(chance):
    goal = standard("2x30")
    first = Board(goal.size, tuple(blank_at_home(goal, 1, chance)[0].tolist()))
    boards = np.array([first.tiles, slide_line(first, first.tiles[30]).tiles], dtype=np.uint16)
    assert counted(boards, goal) == [0]


@pytest.mark.parametrize("size", ["3x3", "4x4"])
def test_games_that_are_each_played_to_the_end_count_one_each(size, chance):
    goal = standard(size)
    games = [game(goal, 80, chance, start=goal.tiles)[::-1] for _ in range(10)]
    assert counted(np.vstack(games), goal) == list(range(0, 800, 80))


@pytest.mark.parametrize("size", ["3x3", "4x4"])
def test_a_game_is_one_trial_in_any_order_and_when_pasted_twice(size, chance):
    goal = standard(size)
    boards = game(goal, 300, chance)
    for arranged in in_order(boards), chance.permutation(boards), np.tile(boards, (2, 1)):
        sample = sample_of(arranged, goal)
        assert np.flatnonzero(sample.counted).tolist() == [0]
        assert not sample.first_seen.any()


def test_a_position_in_the_other_class_is_no_continuation(chance):
    goal = standard("4x4")
    boards = game(goal, 40, chance)
    generators.exchange_two_tiles(boards, np.arange(40) == 25)
    sample = sample_of(boards, goal)
    assert np.flatnonzero(sample.counted & ~reach_mask(boards, goal)).tolist() == [25]


# No deal


@pytest.mark.parametrize("size", ["2x3", *SIZES])
def test_a_demo_that_idles_at_the_goal_is_no_deal(size, chance):
    goal = standard(size)
    demo = np.vstack([generators.walk(goal, 1, chance, moves) for moves in (0, 1, 2, 2, 1)])
    assert sample_of(demo, goal).no_deal_seen
    assert not sample_of(demo[:4], goal).no_deal_seen
    assert not sample_of(np.vstack([demo, generators.shuffle(goal, 5, chance)]), goal).no_deal_seen


def test_a_demo_that_wanders_from_the_goal_has_no_trial(chance):
    goal = standard("3x3")
    assert counted(game(goal, 50, chance, undo=True, start=goal.tiles), goal) == []


def test_boards_with_two_tiles_exchanged_are_not_a_move_from_the_goal():
    goal = standard("4x4")
    assert not sample_of(np.array([goal.swapped(13, 14).tiles] * 8, dtype=np.uint16), goal).no_deal_seen
