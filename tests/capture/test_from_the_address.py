"""Finding the click path and playing, in Chromium. The fake screen's tests hold the many variations."""

import json

import pytest

from audit.cli import main
from audit.inputs.images import shot_of
from audit.vision.reader import ImageReader


def pressed(site):
    return [path for path in site.requests if path.startswith("/pressed")] + site.other.requests


@pytest.mark.exhaustive
def test_a_demo_is_passed_by_a_listening_div_and_nothing_is_bought_shared_or_sent(site, capture):
    capture(site.url("demo"), "-n", 3)
    assert '--new-game "Los"' in capture.said
    assert capture.column("board") == site.dealt
    assert pressed(site) == []


@pytest.mark.exhaustive
def test_a_button_drawn_on_a_canvas_is_read_and_a_service_worker_does_not_reload_the_page(site, capture):
    capture(site.url("drawn worker"), "-n", 3)
    assert capture.column("board") == site.dealt
    assert pressed(site) == []
    assert "/worker.js" not in site.requests


def test_a_protocol_is_done_whole(root, capture):
    capture(str(root / "data" / "practice-game.html"), "--protocol", "twenty-trials", "-n", 6)
    assert capture.column("cols") == ["3"] * 3 + ["4"] * 3
    assert [size["goal_source"] for size in capture.sizes] == ["detected"] * 2


@pytest.mark.exhaustive
def test_play_proves_a_fault_in_the_game_itself_and_a_later_run_agrees(site, capture, tmp_path):
    near, stuck = [4, 1, 3, 7, 2, 6, 0, 5, 8], [4, 1, 3, 8, 2, 6, 0, 5, 7]
    site.boards = [near, stuck] * 30
    assert capture(site.url("playable wrap"), "-n", 4, play=True) == 1
    assert len(capture.column("board")) == 4
    assert set(capture.column("board")) == {"4 1 3/7 2 6/0 5 8", "4 1 3/8 2 6/0 5 7"}
    assert capture.sizes[0]["goal_confirmed"]
    for said in ("Gewonnen!", "was played to 1 2 3/4 5 6/8 7 0", "accepted a tile that wraps round"):
        assert said in capture.report

    # The game deals again after its alert, yet the winning screen shows the goal.
    (won,), _ = ImageReader().read([shot_of(capture.folder / "played" / "win-3x3-1.png")])
    assert str(won.result) == "1 2 3/4 5 6/7 8 0"

    assert main(["run", str(capture.folder), "--out", str(tmp_path / "again")]) == 1
    assert (
        json.loads((tmp_path / "again" / "summary.json").read_text(encoding="utf-8"))["sizes"]
        == capture.sizes
    )
