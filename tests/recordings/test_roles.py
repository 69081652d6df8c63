"""Which boards of a film are deals. The reader is perfect here, so only settling and sorting are tested."""

from dataclasses import replace
from itertools import pairwise

import pytest

from audit.deals.roles import Role
from audit.deals.slides import slides_between
from audit.puzzle.board import Size
from audit.puzzle.goals import named_goal
from audit.puzzle.parity import reaches
from tests.recordings.filming import LOOK, Film, dealt, walk

A, B, C, D = DEALS = dealt(4)
GOAL, SNAIL = (named_goal(name, Size(4, 4)) for name in ("standard", "snail"))
TOP_HALF, THIRD_ROW = (60, 250), (250, 330)


def deals(film, **options):
    return [view.board for view in film.sorted(**options).having(Role.DEAL)]


def goals(film, **options):
    return [view.board for view in film.sorted(**options).goals]


@pytest.mark.parametrize("seconds", [0.3, 0.4, 5])
def test_each_deal_counts_whatever_its_parity_and_pace(seconds):
    assert {reaches(board, GOAL) for board in DEALS} == {True, False}
    assert deals(Film().each(DEALS, seconds)) == DEALS


def test_a_deal_is_timed_from_when_it_appears():
    assert [view.start for view in Film().menu(2).each([A, B], 1.5).sorted().having(Role.DEAL)] == [2, 3.5]


def test_the_size_may_change():
    boards = [A, *dealt(2, "3x3"), *dealt(2, "5x5"), B]
    assert deals(Film().each(boards)) == boards


@pytest.mark.parametrize("step", [0.02, 0.1])
def test_only_the_end_of_a_shuffle_by_legal_moves_is_a_deal(step):
    steps = walk(A, 24)
    assert deals(Film().show(A).each(steps, step).show(steps[-1])) == [A, steps[-1]]


def test_a_shuffle_that_ends_near_its_start_is_still_a_deal():
    out = walk(A, 16)
    steps = [*out, *out[-2:2:-1]]
    assert deals(Film().show(A).each(steps, 0.08).show(steps[-1])) == [A, out[3]]


def test_a_slow_shuffle_that_walks_away_from_the_goal_ends_in_one_deal():
    steps = walk(GOAL, 8)
    assert deals(Film().show(GOAL).each(steps, 0.5).show(steps[-1], 2)) == [steps[-1]]


def test_a_shuffle_that_stalls_for_a_moment_deals_nothing_there():
    assert deals(Film().show(A, 2).show(B, 0.1).show(C, 0.3).show(B, 0.1).show(D, 2)) == [A, D]


def test_play_undo_and_retry_are_no_deals():
    one, two, three = walk(A, 3)
    film = Film().each([A, one, two, one, two, three, A, B])
    assert deals(film) == [A, B]
    assert [view.board for view in film.sorted().positions] == [A, one, two, one, two, three, A, B]


@pytest.mark.parametrize("slides", [3, 7, 9, 14])
def test_play_that_never_rests_is_no_deal(slides):
    film, steps = Film().show(A), walk(A, slides)
    for before, after in pairwise([A, *steps]):
        film.slide(before, after, 0.3).show(after, 0.05)
    assert deals(film.show(steps[-1]).show(B)) == [A, B]


def test_a_traced_game_keeps_quick_moves_and_leaves_out_slides_that_stall():
    film, steps = Film().show(A), walk(A, 4)
    for before, after in pairwise([A, *steps]):
        film.slide(before, after, 0.2, steps=1).show(after, 0.15)
    assert [view.board for view in film.sorted(in_play=True).positions] == [A, *steps]


def test_deals_that_lie_a_few_slides_apart_still_count():
    near = walk(A, 4)[-1]
    assert deals(Film().each([A, near], 0.4)) == [A, near]


def labels(film):
    return [(view.board, label) for view, _, label in film.sorted().labelled()]


def test_a_tile_that_wraps_round_a_row_is_no_deal_and_is_handed_on():
    jumped = A.swapped(A.blank, (A.blank + 7) % 16)
    assert labels(Film().each([A, jumped, B])) == [(A, "first"), (jumped, "jump"), (B, "deal")]


def test_two_tiles_that_change_places_are_never_taken_for_play():
    altered = A.swapped(*[cell for cell in range(16) if cell != A.blank][:2])
    assert labels(Film().show(A).menu(60).each([altered, B]))[1] == (altered, "altered")


def test_play_at_five_slides_a_second_is_told_by_its_chain():
    steps = walk(A, 40)
    assert deals(Film().show(A).each(steps, 0.2).show(steps[-1]).show(B)) == [A, B]


def test_a_board_among_the_buttons_of_a_menu_has_a_label_of_its_own():
    film = Film().each([A, B]).show(C).show(D).show(dealt(5)[4])
    pixels, seconds, image_reading = film.shots[2]
    pixels = pixels.copy()
    for left in range(10, 500, 60):
        pixels[430:550, left : left + 30] = 0
    film.shots[2] = pixels, seconds, image_reading
    assert [label for _, label in labels(film)] == ["first", "deal", "other-screen", "deal", "deal"]


def test_a_long_animation_hides_almost_no_fair_deals():
    boards = dealt(300, "3x3")
    assert sum(slides_between(before, after, 60) for before, after in pairwise(boards)) <= 1


def test_menus_are_no_deals_and_a_paused_game_counts_once():
    film = Film().menu().show(A).menu().show(A).menu().show(B)
    assert deals(film) == [A, B]
    assert len(film.sorted().having(Role.NO_BOARD)) == 3


def test_a_deal_may_repeat_an_earlier_one():
    assert deals(Film().each([A, B, A, C])) == [A, B, A, C]


def test_the_goal_before_each_deal_is_found_and_is_no_deal():
    film = Film().show(A)
    for board in (B, C, D):
        film.show(SNAIL, 0.5).show(board)
    assert (deals(film), goals(film)) == (DEALS, [SNAIL])


def test_any_board_that_comes_before_each_deal_is_no_deal_and_no_goal():
    film = Film().each([A, B, A, C, A, D])
    assert (deals(film), goals(film)) == ([B, C, D], [])


def test_an_opening_board_is_the_goal_if_it_is_a_named_one_or_the_user_says_so():
    assert goals(Film().each([SNAIL, A])) == [SNAIL]
    assert goals(Film().each([A, B])) == []
    film = Film().menu().each([A, B])
    assert (goals(film, goal_on_load=True), deals(film, goal_on_load=True)) == ([A], [B])


def test_a_deal_never_stands_in_for_an_opening_board_that_could_not_be_read():
    film = Film().show(A, cover=TOP_HALF).each([B, C])
    assert (goals(film, goal_on_load=True), deals(film, goal_on_load=True)) == ([None], [B, C])


def test_a_named_goal_that_is_not_the_games_is_a_deal():
    assert deals(Film().each([SNAIL, A, GOAL]), known=[GOAL]) == [SNAIL, A]


@pytest.mark.parametrize("covers", [(None, THIRD_ROW, None), (THIRD_ROW, None), (None, TOP_HALF)])
@pytest.mark.parametrize("earlier", [[], [A]])
def test_a_deal_that_a_toast_crosses_counts_once(covers, earlier):
    film = Film().each(earlier)
    for cover in covers:
        film.show(B, cover=cover)
    assert deals(film.show(C)) == [*earlier, B, C]


def test_a_deal_that_is_never_seen_clearly_is_one_misread_with_the_tiles_that_showed():
    film = Film().show(A).show(B, cover=TOP_HALF).show(B, cover=THIRD_ROW).show(C)
    _, hidden, _ = film.sorted().having(Role.DEAL)
    assert hidden.cells == (None,) * 8 + tuple(tile or None for tile in B.tiles[8:])
    assert hidden.image_reading.result.reason.code == "recording-deal-unclear"


def test_a_timer_or_an_advert_beside_the_board_hides_no_deal():
    assert deals(Film().menu().each([A, B]).menu().each([C, D]).with_sparks(0, 480, 520, 560)) == DEALS


def test_a_board_that_never_keeps_still_is_settled_by_reading_it():
    assert deals(Film().each(DEALS, 1.5).with_sparks(70, 100, 370, 400)) == DEALS


def test_a_picture_that_is_half_covered_is_a_misread_too():
    picture = replace(LOOK, digit=0, surface="photo", gap=0.02)
    assert deals(Film(picture).show(A).show(B, cover=TOP_HALF).show(C)) == [A, None, C]
