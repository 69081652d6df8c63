"""A picture that was put together wrongly is put right on the page, in a real browser."""

from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

from audit import run_audit
from audit.puzzle.board import Board, Size
from audit.vision.tiles.assembly import Joins
from tests.recordings.filming import Film
from tests.vision.picture_scenes import Game, marble

GAME = Game(marble(np.random.default_rng(1)), Size(4, 4), gap=0.02)
DEALS = [  # both reach the standard goal
    Board.from_rows([[12, 1, 10, 2], [7, 11, 4, 14], [5, 0, 9, 15], [8, 13, 6, 3]]),
    Board.from_rows([[6, 13, 7, 10], [8, 9, 11, 0], [15, 2, 12, 5], [14, 3, 1, 4]]),
]


@pytest.fixture
def wrongly_assembled(folder, monkeypatch):
    """The guess has its columns turned round by one, and two pairs of pieces exchanged."""
    search = Joins.best.func

    def spoilt(joins):
        order = np.array(search(joins))
        order[[0, 1, 5, 10]] = order[[1, 0, 10, 5]]
        return tuple(np.roll(order.reshape(joins.size.rows, -1), 1, axis=1).ravel().tolist())

    monkeypatch.setattr(Joins, "best", property(spoilt))
    for number, deal in enumerate(DEALS):
        GAME.screenshot(deal).save(folder / f"{number}.png")


@pytest.mark.usefixtures("wrongly_assembled")
@pytest.mark.parametrize("width", [360, 1100])
@pytest.mark.sweep
def test_pieces_are_exchanged_by_dragging_and_by_keyboard_until_the_picture_is_whole(
    page, serve, folder, width
):
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(serve())
    standing, pieces = page.locator("#standing"), page.locator(".mosaic button")
    expect(standing).to_contain_text("the finished picture?", timeout=60_000)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    page.get_by_label("Shift left").click()
    pieces.nth(5).drag_to(pieces.nth(10))
    (folder / "notes.txt").write_text("goal: 3x3=standard\n")  # a redraw must not undo the work
    expect(page.locator("#trials")).to_contain_text("notes.txt")
    pieces.nth(0).focus()
    for key in "Space", "ArrowRight", "Space":
        page.keyboard.press(key)
    page.click("text=This is the finished picture")
    expect(standing).to_contain_text("No fault found: all 2 boards", timeout=60_000)
    expect(pieces).to_have_count(0)
    trials = run_audit(folder).trials
    assert [*trials["board"]] == [*map(str, DEALS)]
    assert {*trials["goal_source"]} == {"detected"}


@pytest.mark.usefixtures("wrongly_assembled")
def test_nothing_is_stored_in_the_numbering_of_a_guess(client, folder):
    page = client()
    assert (
        "make the picture whole first" in page.do("correct", key=page.key("0.png"), board=DEALS[0])["message"]
    )
    [picture] = page.folder.state().items.pictures
    assert page.do("confirm-picture", key=picture.key, order="0,0", blank="0")["problem"]
    assert not [*folder.glob("goal*"), *folder.glob("*.json")]


def test_a_goal_that_was_picked_earlier_gives_way_to_the_picture(client, folder):
    replace(GAME, home=0).screenshot(DEALS[0]).save(folder / "0.png")
    page = client()
    page.do("set-goal", goal="standard")
    assert page.folder.state().audit.conclusion == "check-goal"
    [picture] = page.folder.state().items.pictures
    page.do("confirm-picture", key=picture.key, order=",".join(map(str, range(16))), blank="0")
    [trial] = run_audit(folder).trials.itertuples()
    assert (trial.goal[:3], trial.verdict) == ("0 1", "unsolvable")


@pytest.mark.parametrize("is_filmed", [False, True])
@pytest.mark.sweep
def test_one_of_several_pictures_is_confirmed_by_itself(client, folder, is_filmed):
    other = replace(GAME, picture=marble(np.random.default_rng(2)))
    others = [deal.swapped(0, 15).swapped(1, 14).swapped(2, 13).swapped(3, 12) for deal in DEALS]
    screens = [*map(Game.screenshot, [GAME, other] * 2, [DEALS[0], others[1], DEALS[1], others[0]])]
    if is_filmed:
        Film(shots=[(np.asarray(screen), 1.0, None) for screen in screens]).save(folder / "a.mp4")
    for number, screen in enumerate(() if is_filmed else screens):
        screen.save(folder / f"{number}.png")
    page = client()
    _, picture = page.folder.state().items.pictures
    page.do("confirm-picture", key=picture.key, order=",".join(map(str, range(16))), blank="15")
    audit = page.folder.state().audit
    assert [trial.goals.source for trial in audit.trials()] == ["assumed", "detected"] * 2
    assert [question.id for question in audit.questions] == ["goal"]


def test_a_board_that_was_typed_earlier_is_not_set_against_the_numbering_of_a_guess(
    folder, client, monkeypatch
):
    for number, deal in enumerate(DEALS):
        GAME.screenshot(deal).save(folder / f"{number}.png")
    with monkeypatch.context() as unread:
        unread.setattr("audit.vision.goalless.DealMatcher.read", lambda *_: ())
        page = client()
        assert not page.do("correct", key=page.key("0.png"), board=DEALS[0].swapped(0, 1)).get("problem")
    result = run_audit(folder)
    assert [*result.trials["verdict"]] == ["unsolvable", "solvable"]
    assert result.conclusion == "check-goal"
