import json
import random
from bisect import bisect_left
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from audit.analysis.generator.study import study_generator
from audit.analysis.sample import find_sample
from audit.puzzle import generators
from audit.puzzle.arrays import blank_cells, reach_mask
from audit.puzzle.board import Board, Size
from audit.puzzle.goals import named_goal
from audit.puzzle.repair import dead_end
from tests.benchmarks.fairness import UNFAIR_CASES, blank_at_home, detections, false_alarms, study_of


def standard(size):
    return named_goal("standard", Size.parse(size))


GOAL = standard("4x4")


def deal(method, number, goal=GOAL):
    return method(goal, number, np.random.default_rng(1))


def by_hand(shuffle, number, goal=GOAL):
    """Deals from a shuffle that is written as a game would write it."""
    chance = random.Random(1)
    boards = [list(goal.tiles) for _ in range(number)]
    for tiles in boards:
        shuffle(tiles, chance)
    return np.array(boards, dtype=np.uint16)


def failing(boards, wanted, goal=GOAL):
    """These boards, changed so that exactly the wanted ones are unsolvable."""
    return generators.exchange_two_tiles(boards, reach_mask(boards, goal) == wanted)


def outcome(study):
    return study.fairness, [finding.id for finding in study.findings]


def said(study):
    return " ".join(f"{finding.message} {finding.evidence}" for finding in study.findings)


# Fair generators


@pytest.mark.parametrize(
    ("size", "deals"), [("2x2", 40), ("2x3", 400), ("3x3", 10), ("4x4", 20), ("6x9", 15)]
)
def test_fair_audits_seldom_raise_an_alarm(size, deals):
    # At a true rate of 1%, more than 9 in 300 comes 1 time in 1,000.
    assert false_alarms(size, deals, 300) <= 9


def test_a_fair_summary_says_what_so_few_could_miss():
    study = study_of(deal(generators.shuffle, 20), GOAL)
    assert outcome(study) == ("fair", [])
    assert str(study.summary).startswith("No bias found in 20 deals. That shows little: so few could miss")


def test_nine_boards_are_too_few_even_beside_the_goal():
    assert outcome(study_of(deal(partial(generators.walk, moves=9), 9), GOAL)) == ("too-few", [])


def test_a_fixed_blank_is_noted_and_is_no_bias():
    study = study_of(deal(blank_at_home, 20_000), GOAL)
    assert outcome(study) == ("fair", ["fixed-blank"])
    assert str(study.findings[0].message) == "The blank always starts bottom right."


def test_one_board_copied_after_a_move_does_not_make_a_fixed_blank_a_bias():
    boards = deal(blank_at_home, 10)
    boards[4, [14, 15]] = boards[4, [15, 14]]
    assert outcome(study_of(boards, GOAL)) == ("fair", ["fixed-blank"])


@pytest.mark.parametrize("size", ["2x2", "2x3"])
@pytest.mark.parametrize("method", [generators.shuffle, blank_at_home])
def test_never_dealing_the_goal_is_no_bias_on_a_tiny_board(size, method):
    goal = standard(size)
    boards = deal(method, 100_000, goal)
    assert study_of(boards[(boards != goal.tiles).any(axis=1)], goal).fairness == "fair"


@pytest.mark.parametrize("size", ["2x2", "2x3", "3x3", "4x4"])
@pytest.mark.parametrize(
    "copy", [lambda boards: np.tile(boards, (2, 1)), lambda boards: np.repeat(boards, 2, axis=0)]
)
def test_a_copy_of_every_board_is_no_bias(size, copy):
    goal = standard(size)
    assert outcome(study_of(copy(deal(generators.shuffle, 2_000, goal)), goal)) == ("fair", ["copies"])


def test_copies_in_any_order_count_once():
    boards = np.random.default_rng(2).permutation(np.tile(deal(generators.shuffle, 15), (2, 1)))
    study = study_of(boards, GOAL)
    assert outcome(study) == ("fair", ["copies"])
    assert "in 15 separate deals" in str(study.summary)


def test_copies_do_not_make_up_the_ten_deals():
    assert study_of(np.tile(deal(generators.shuffle, 6), (2, 1)), GOAL).fairness == "too-few"


def test_a_picture_of_the_goal_among_the_deals_is_no_bias():
    boards = np.insert(deal(generators.shuffle, 10), 0, GOAL.tiles, axis=0)
    assert outcome(study_of(boards, GOAL)) == ("fair", ["solved-board"])


@pytest.mark.parametrize("size", ["2x3", "4x4"])
@pytest.mark.parametrize("key", [tuple, str])
def test_a_sorted_file_is_no_bias(size, key):
    goal = standard(size)
    boards = np.array(sorted(deal(generators.shuffle, 3_000, goal).tolist(), key=key), dtype=np.uint16)
    assert outcome(study_of(boards, goal)) == ("fair", [])


def test_two_goals_that_cover_both_classes_leave_nothing_to_fail():
    assert outcome(study_of(deal(generators.unchecked, 500), GOAL, dead_end(GOAL))) == ("fair", [])


def test_a_huge_board_is_studied():
    goal = standard("150x200")
    assert study_of(deal(generators.unchecked, 12, goal), goal).fairness == "fair"
    assert "near-goal" in outcome(study_of(deal(partial(generators.walk, moves=99), 12, goal), goal))[1]


# Unfair generators


@pytest.mark.parametrize(("name", "method", "deals", "words"), UNFAIR_CASES, ids=[c[0] for c in UNFAIR_CASES])
def test_each_common_fault_is_found_and_named(name, method, deals, words):
    assert min(detections(method, deals, words, 20)) >= 18


@pytest.mark.parametrize(("moves", "undo", "words"), [(40, False, "roughly "), (120, True, "the last, or ")])
def test_a_walks_length_is_roughly_right(moves, undo, words):
    study = study_of(deal(partial(generators.walk, moves=moves, undo=undo), 300), GOAL)
    assert outcome(study) == ("biased", ["near-goal", "blank-one-colour"])
    assert int(said(study).split(words)[1].split()[0]) == pytest.approx(moves, rel=0.2)


def test_a_walk_is_found_from_the_second_goal_and_with_other_tiles():
    first = Board(GOAL.size, tuple(tile and tile + 1 for tile in GOAL.tiles))
    second = Board(GOAL.size, first.tiles[::-1])
    assert "short walk" in said(study_of(deal(partial(generators.walk, moves=30), 30, second), first, second))


def test_a_walk_from_a_goal_that_was_not_given_is_biased_with_no_cause():
    boards = deal(partial(generators.walk, moves=30), 100, named_goal("reversed", GOAL.size))
    study = study_of(boards, GOAL, goal_known=False)
    assert study.fairness == "biased"
    assert [str(f.message) for f in study.findings if f.id == "tile-bias"] == [
        "Tiles favour some cells and avoid others."
    ]


def test_a_very_short_walk_is_biased_though_few_of_its_boards_differ():
    goal = standard("3x3")
    assert outcome(study_of(deal(partial(generators.walk, moves=4), 10, goal), goal))[0] == "biased"


def test_an_endless_walk_shows_in_the_blank():
    boards = np.vstack([deal(partial(generators.walk, moves=moves), 1_000) for moves in (1_500, 2_501)])
    study = study_of(np.random.default_rng(2).permutation(boards), GOAL)
    assert outcome(study) == ("biased", ["blank-uneven"])
    assert "walk of legal moves" in said(study)


def six_exchanges(tiles, chance):
    for _ in range(6):
        first, second = chance.sample(range(len(tiles) - 1), 2)
        tiles[first], tiles[second] = tiles[second], tiles[first]


def rounded_index(tiles, chance):
    for cell in reversed(range(len(tiles))):
        other = round(chance.random() * cell)
        tiles[cell], tiles[other] = tiles[other], tiles[cell]


def first_cell_left_out(tiles, chance):
    tiles[1:] = chance.sample(tiles[1:], len(tiles) - 1)


def insertion_sort_by_coin(tiles, chance):
    for cell in range(1, len(tiles)):
        while cell and chance.random() < 0.5:
            tiles[cell - 1], tiles[cell] = tiles[cell], tiles[cell - 1]
            cell -= 1


def binary_insertion_by_coin(tiles, chance):
    for cell in range(1, len(tiles)):
        place = bisect_left(range(cell), True, key=lambda _: chance.random() < 0.5)
        tiles.insert(place, tiles.pop(cell))


def cut_like_cards(tiles, chance):
    cut = chance.randrange(len(tiles))
    tiles[:] = tiles[cut:] + tiles[:cut]


@pytest.mark.parametrize(
    ("shuffle", "words"),
    [
        (six_exchanges, "too few random exchanges"),
        (rounded_index, "Math.round"),
        (first_cell_left_out, "leaves some cells out"),
        (insertion_sort_by_coin, "random comparator"),
    ],
)
def test_a_faulty_shuffle_is_named_and_not_taken_for_a_walk(shuffle, words):
    study = study_of(by_hand(shuffle, 1_000), GOAL)
    assert study.fairness == "biased"
    assert words in said(study)
    assert "walk" not in said(study)


def test_the_comparator_is_named_on_3x3_where_chromium_looks_for_no_opening_run():
    goal = standard("3x3")
    assert "random comparator" in said(study_of(by_hand(binary_insertion_by_coin, 3_000, goal), goal))


def test_a_generator_with_few_boards_is_not_given_the_name_of_a_shuffle():
    study = study_of(by_hand(cut_like_cards, 300), GOAL)
    assert "repeats" in outcome(study)[1]
    assert "Sattolo" not in said(study)


def test_a_biased_generators_repeats_are_not_blamed_on_the_user():
    study = study_of(deal(partial(generators.walk, moves=10), 100), GOAL)
    assert outcome(study) == ("biased", ["near-goal", "blank-one-colour"])


@pytest.mark.parametrize(
    "order", [np.zeros(20, int), np.arange(200) % 20, np.random.default_rng(2).integers(100, size=200)]
)
def test_a_small_stock_of_boards_is_a_bias(order):
    assert outcome(study_of(deal(generators.shuffle, 100)[order], GOAL)) == ("biased", ["repeats"])


def test_games_that_start_solved_are_a_bias():
    boards = deal(generators.shuffle, 200)
    boards[[10, 70, 90, 150]] = GOAL.tiles
    assert outcome(study_of(boards, GOAL)) == ("biased", ["starts-solved"])


@pytest.mark.parametrize("method", [partial(generators.walk, moves=41), generators.sattolo])
def test_shuffling_the_last_board_again_is_a_bias(method):
    boards, chance = [deal(generators.shuffle, 1)[0].tolist()], np.random.default_rng(2)
    for _ in range(100):
        boards += method(Board(GOAL.size, tuple(boards[-1])), 1, chance).tolist()
    fairness, ids = outcome(study_of(np.array(boards, dtype=np.uint16), GOAL))
    assert fairness == "biased"
    assert "like-the-last" in ids
    assert "tile-bias" not in ids


def derangement(tiles, chance):
    start = tiles[:]
    while any(tile == was for tile, was in zip(tiles, start, strict=True)):
        chance.shuffle(tiles)


@pytest.mark.parametrize("size", ["3x3", "4x4"])
@pytest.mark.parametrize("checked", [False, True])
def test_a_shuffle_that_moves_every_tile_is_not_sattolos_unless_it_makes_one_cycle(size, checked):
    goal = standard(size)
    boards = by_hand(derangement, 800, goal)
    text = said(study_of(boards[reach_mask(boards, goal) | (not checked)], goal))
    assert "keeps tiles from staying" in text
    assert "Sattolo" not in text


def test_sattolos_shuffle_is_named_behind_a_parity_fix_and_says_so():
    assert "stops one short, followed by a parity check" in said(
        study_of(failing(deal(generators.sattolo, 1_000), False), GOAL)
    )


def test_boards_that_cannot_reach_the_goal_are_no_walk_from_it():
    boards = deal(partial(generators.walk, moves=30), 100, dead_end(GOAL))
    study = study_of(boards, GOAL)
    assert "near-goal" in outcome(study)[1]
    assert "short walk" not in said(study)


def test_a_short_walks_length_is_measured_with_its_repeats():
    goal = standard("3x3")
    study = study_of(deal(partial(generators.walk, moves=30, undo=True), 3_000, goal), goal)
    assert int(said(study).split("the last, or ")[1].split()[0]) == pytest.approx(30, rel=0.15)


@pytest.mark.parametrize("number", [5, 20])
def test_boards_that_always_start_solved_are_called_that_and_prove_no_bias(number):
    study = study_of(np.array([GOAL.tiles] * number, dtype=np.uint16), GOAL)
    assert outcome(study) == ("too-few", ["starts-solved"])
    assert said(study).startswith("The boards always start solved.")


def test_the_positions_of_one_game_are_too_few_and_point_to_trace():
    walkers = generators.Walkers(dead_end(GOAL), 1, np.random.default_rng(1), undo=False)
    boards = np.vstack([walkers.advance(1) or walkers.boards.copy() for _ in range(200)])
    study = study_of(boards, GOAL)
    assert outcome(study) == ("too-few", ["played-positions"])
    assert "trace" in str(study.findings[0].fix)


def test_the_same_files_many_times_are_no_bias():
    boards, each = np.tile(deal(generators.shuffle, 10), (8, 1)), np.arange(80)
    sample = find_sample(boards, [GOAL], each >= 10, each // 10)
    assert outcome(study_generator(boards, [GOAL], each >= 0, sample, True)) == ("fair", ["copies"])


# Why boards are unsolvable


def test_a_rate_is_of_the_counted_trials_and_a_fair_summary_owns_up_to_it():
    boards = failing(deal(generators.unchecked, 10), np.arange(10) < 7)
    study = study_of(np.vstack([boards, boards[:2], [GOAL.tiles]]).astype(np.uint16), GOAL)
    assert study.fairness == "fair"
    assert str(study.findings[0].evidence) == "7 of 10 separate deals are unsolvable."
    assert "Solvability is another matter: 7 of 10 separate deals" in str(study.summary)


@pytest.mark.parametrize(
    ("failures", "name", "words"),
    [
        (40, "some-unsolvable", "wrong or skipped for some boards"),
        (119, "no-parity-check", "The nearest known pattern"),
        (200, "no-parity-check", "The nearest known pattern"),
        (260, "some-unsolvable", "backwards for most boards"),
    ],
)
def test_a_rate_between_the_known_ones_gets_the_nearest_explanation(failures, name, words):
    wanted = np.random.default_rng(2).permutation(300) < failures
    study = study_of(failing(deal(generators.unchecked, 300), wanted), GOAL)
    assert outcome(study) == ("fair", [name])
    assert words in said(study)
    assert "parity check" in said(study)
    assert "stretches" not in said(study)


@pytest.mark.parametrize(
    ("wanted", "words"), [(np.arange(60) < 30, "stretches"), (np.arange(60) % 2, "alternate")]
)
def test_failures_that_follow_the_order_of_deals_say_so(wanted, words):
    assert words in said(study_of(failing(deal(generators.unchecked, 60), wanted), GOAL))


@pytest.mark.parametrize(("method", "offered"), [(blank_at_home, True), (generators.shuffle, False)])
def test_an_odd_number_of_exchanges_is_offered_only_if_every_board_is_an_odd_permutation(method, offered):
    assert ("odd number of exchanges" in said(study_of(failing(deal(method, 30), True), GOAL))) == offered


def test_a_few_boards_dealt_again_and_again_show_no_pattern_by_the_blank():
    stock = failing(deal(generators.unchecked, 8), np.arange(8) < 4)
    study = study_of(stock[np.random.default_rng(2).integers(8, size=400)], GOAL)
    assert outcome(study) == ("biased", ["no-parity-check", "repeats"])


def test_an_unchecked_shuffle_is_fair_but_has_no_check():
    assert outcome(study_of(deal(generators.unchecked, 500), GOAL)) == ("fair", ["no-parity-check"])


def test_with_few_deals_a_wrong_check_is_not_ruled_out():
    study = study_of(failing(deal(generators.unchecked, 10), np.arange(10) < 5), GOAL)
    assert "a wrong check could look the same" in said(study)


@pytest.mark.parametrize(("known", "words"), [(True, "made for another goal"), (False, "the one assumed")])
def test_when_all_fail_the_rule_or_the_goal_is_suspected(known, words):
    study = study_of(deal(generators.backwards, 10), GOAL, goal_known=known)
    assert outcome(study) == ("fair", ["all-unsolvable"])
    assert words in said(study)


@pytest.mark.parametrize(
    ("size", "fails", "words"),
    [
        (
            "4x4",
            lambda row, col: row % 2 == 0,
            "in row 1 or 3 from the top. That fits a parity check that counts",
        ),
        ("3x3", lambda row, col: row == 1, "in row 2 from the top. That fits a parity check that adds"),
        ("4x4", lambda row, col: col == 2, "in column 3."),
        ("4x4", lambda row, col: (row + col) % 2 == 1, "on the chessboard colour of row 1, column 2."),
        ("4x4", lambda row, col: (row == 3) & (col == 0), "in row 4, column 1."),
    ],
)
def test_failures_that_follow_the_blank_say_where(size, fails, words):
    goal = standard(size)
    boards = deal(generators.unchecked, 300, goal)
    study = study_of(failing(boards, fails(*np.divmod(blank_cells(boards), goal.size.cols)), goal), goal)
    assert outcome(study) == ("fair", ["failure-follows-blank"])
    assert f"Deals are unsolvable when the blank is {words}" in said(study)


@pytest.mark.parametrize(
    ("deals", "failures", "ids"),
    [(100, 1, ["rare-unsolvable"]), (10, 1, ["some-unsolvable"]), (400, 100, ["some-unsolvable"])],
)
def test_other_rates_of_failure_are_called_a_slip_only_when_rare(deals, failures, ids):
    boards = failing(deal(generators.unchecked, deals), np.arange(deals) < failures)
    assert outcome(study_of(boards, GOAL)) == ("fair", ids)


# Any boards at all


@given(st.data())
def test_any_boards_give_the_same_study_twice(data):
    size = Size(data.draw(st.integers(2, 4)), data.draw(st.integers(2, 4)))
    stock = data.draw(st.lists(st.permutations(range(size.cells)), min_size=1, max_size=12, unique_by=tuple))
    goals = [Board(size, tuple(tiles)) for tiles in stock[: data.draw(st.integers(1, 3))]]
    number = data.draw(st.sampled_from([1, 10, 11, 40, 200]))
    boards = np.array(stock, dtype=np.uint16)[np.random.default_rng(number).integers(len(stock), size=number)]
    with np.errstate(divide="raise", invalid="raise"):
        assert study_of(boards, *goals) == study_of(boards, *goals)


def test_real_games_are_judged_as_their_source_code_says(shared):
    for deals in shared.glob("screenshots/*/*/deals.txt"):
        facts = json.loads(deals.with_name("app.json").read_text(encoding="utf-8"))
        goal = Board(Size(facts["rows"], facts["cols"]), tuple(map(int, facts["goal"].split())))
        study = study_of(np.loadtxt(deals, dtype=np.uint16), goal)
        assert facts["fairness"] in (study.fairness, "either"), deals.parent.name
