"""Pages as they are met on the web, in Chromium: portals, old libraries, pictures and other puzzles."""

from html import escape

import pytest

from audit import run_audit
from tests.capture.conftest import PAGE

NEAR, STUCK = [4, 1, 3, 7, 2, 6, 0, 5, 8], [4, 1, 3, 8, 2, 6, 0, 5, 7]


def test_from_the_first_move_on_the_page_sends_nothing(site, capture):
    site.boards = [NEAR, [0, 1, 3, 4, 2, 6, 7, 5, 8], [1, 5, 2, 4, 8, 3, 7, 6, 0]] * 20
    assert capture(site.url("playable chatty"), "-n", 3, play=True) == 0
    assert capture.sizes[0]["goal_confirmed"]
    told = {path.removeprefix("/told/") for path in site.requests if path.startswith("/told/")}
    channels = ["fetch", "beacon", "image", "xhr", "socket", "worker", "message/socket", "message/worker"]
    assert told == {f"loaded/{channel}" for channel in channels}


@pytest.mark.parametrize("trap", ["stalled", "tojson", "tall", "boards"])
@pytest.mark.exhaustive
def test_a_page_with_a_quirk_is_dealt_from_its_address(site, capture, trap):
    capture(site.url(f"solved {trap}"), "-n", 3, "--timeout", 8 if trap == "stalled" else 20)
    assert capture.column("board") == site.dealt[-3:]
    assert len(run_audit(capture.folder).trials.query("verdict.str.endswith('solvable')")) == 3


@pytest.mark.parametrize("source", ["src", "srcdoc"])
@pytest.mark.exhaustive
def test_a_game_in_a_frame_is_searched(site, capture, source):
    game = PAGE.read_text(encoding="utf-8").replace("location.search", "'solved'")
    game = game.replace("DEALS", f"{site.boards}.slice(Math.random() * 50)")
    dealer, value = (site.other, site.other.url("solved")) if source == "src" else (site, escape(game))
    site.pages["/portal"] = f'<h1>Games</h1><iframe width="700" height="600" {source}="{value}"></iframe>'
    capture(site.url().replace("/game?", "/portal"), "-n", 3)
    assert capture.column("board") == dealer.dealt[-3:]


@pytest.mark.exhaustive
def test_each_picture_of_a_game_that_never_shows_one_whole_is_found_among_its_images(site, capture):
    capture(site.url("canvas picture gallery"), "-n", 4)
    assert capture.column("board") == site.dealt
    assert set(capture.column("goal_source")) == {"detected"}
    assert capture.images[4:] == ["goal-001.png", "goal-002.png"]
    assert run_audit(capture.folder).trials["board"].tolist() == site.dealt


@pytest.mark.exhaustive
def test_a_game_that_exchanges_tiles_is_not_accused(site, capture):
    site.boards = [NEAR, STUCK] * 30
    assert capture(site.url("exchange"), "-n", 4, play=True) == 3
    assert "other-rule" in capture.observed
    assert "another rule" in capture.said.partition("INCONCLUSIVE")[2]
    assert "bug report" not in (capture.said + capture.report).lower()


@pytest.mark.exhaustive
def test_a_game_with_no_blank_is_called_another_kind_of_puzzle(site, capture):
    assert capture(site.url("filled"), "-n", 3, play=True) == 3
    assert capture.observed == ["other-rule"]
    assert "another kind of puzzle" in capture.said.partition("INCONCLUSIVE")[2]
    assert "Settle" not in capture.said


@pytest.mark.exhaustive
def test_steps_that_were_given_judge_a_game_with_one_deal(site, capture):
    site.boards = [STUCK]
    assert capture(site.url("fixed"), "-n", 4, "--new-game", "reload", "--goal", "standard") == 1
    assert capture.observed == ["one-deal"]
    assert "The move rule is assumed" in capture.report


@pytest.mark.exhaustive
def test_a_slow_game_is_dealt_on_several_screens_and_no_deal_is_lost(site, capture):
    capture(site.url("goal-first"), "-n", 9)
    assert sorted(capture.column("board")) == sorted(site.dealt)
    assert len(site.dealt) == 9
