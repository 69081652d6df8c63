"""Each captured board is compared with the one that the page says it dealt."""

import pytest

SOLVED = "1 2 3/4 5 6/7 8 0"


@pytest.mark.exhaustive
def test_an_animated_canvas_behind_an_alert_a_menu_and_a_confirm(site, capture):
    url = site.url("canvas solved alert menu confirm animate timer background")
    capture(url, "-n", 5, "--setup", "Easy", "--new-game", "new game")
    assert len(site.dealt) == 5
    assert capture.column("board") == site.dealt
    assert set(capture.column("goal")) == {SOLVED}
    assert set(capture.column("goal_source")) == {"detected"}
    assert "a named goal, the same on several fresh loads" in capture.report
    assert f"127.0.0.1:{site.server_port}/game" in capture.report


@pytest.mark.exhaustive
def test_a_goal_shown_first_is_no_deal_but_solved_and_repeated_deals_are(site, capture):
    site.boards[3:6] = [[1, 2, 3, 4, 5, 6, 7, 8, 0], site.boards[2], [1, 2, 3, 4, 5, 6, 8, 7, 0]]
    assert capture(site.url("goal-first restore popup"), "-n", 6) == 1
    assert capture.column("board") == site.dealt
    assert site.dealt[3:] == [SOLVED, site.dealt[2], "1 2 3/4 5 6/8 7 0"]
    assert "goal.png" in capture.images
    assert site.other.requests == []


@pytest.mark.exhaustive
def test_a_board_that_is_low_on_the_page_and_empty_at_first(site, capture):
    capture(site.url("low blank-first"), "-n", 4)
    assert capture.column("board") == site.dealt[1:]  # the first load only showed how tall the page is
    assert "goal.png" not in capture.images


def test_an_opening_board_that_is_no_named_goal_is_not_kept(site, capture):
    capture(site.url("unnamed select"), "-n", 3, "--setup", "open for play", "--new-game", "#new")
    assert capture.column("board") == site.dealt
    assert set(capture.column("goal_source")) == {"assumed"}
    assert "No goal was captured" in capture.report


@pytest.mark.exhaustive
def test_a_picture_puzzle_takes_its_goal_on_load(site, capture):
    capture(site.url("canvas picture solved timer"), "-n", 4, "--new-game", "60,42", "--goal-on-load")
    assert capture.column("board") == site.dealt
    assert set(capture.column("read_by")) == {"picture"}
    assert "The goal is the board that the page opened on, as " in capture.report


@pytest.mark.exhaustive
def test_a_board_whose_pixels_never_keep_still_is_compared_by_reading_it(site, capture):
    capture(site.url("spark"), "-n", 4, "--timeout", 60)
    assert capture.column("board") == site.dealt


@pytest.mark.exhaustive
def test_a_game_whose_first_deal_is_fixed_goes_on_in_one_page(site, capture):
    capture(site.url("empty fixed"), "-n", 5, "--new-game", "#new")
    assert capture.column("board") == site.dealt[-5:]
    assert len(set(site.dealt[-5:])) == 5
    assert "in that same page" in capture.report
