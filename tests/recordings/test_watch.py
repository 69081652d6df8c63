"""Share a tab of the practice game with the page, in a real browser."""

import io
import threading

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from audit import run_audit
from audit.capture.installed import find_browser
from audit.pipeline import Request
from audit.puzzle.board import Board, Size
from audit.puzzle.moves import neighbours
from audit.store.protocols import load_protocol
from audit.web.folder import ServedFolder
from audit.web.server import listen
from audit.web.watcher import WindowWatcher
from tests.deals import deals
from tests.recordings.filming import drawn
from tests.vision.picture_scenes import Game, marble

PATIENCE = 120_000  # milliseconds
# Playwright keeps every tab in the foreground, so timers are stopped to stand in for a hidden one.
NO_TIMERS = "setTimeout = setInterval = requestAnimationFrame = requestIdleCallback = () => 0"
LOSE_FIRST_FRAMES = """
const Processor = MediaStreamTrackProcessor;
window.MediaStreamTrackProcessor = function (options) {
  const until = performance.now() + 2000;
  const transform = (frame, out) => performance.now() < until ? frame.close() : out.enqueue(frame);
  this.readable = new Processor(options).readable.pipeThrough(new TransformStream({ transform }));
};
"""
COUNT_SOUNDS = "window.sounds = 0; OscillatorNode.prototype.stop = () => window.sounds++"


@pytest.fixture(scope="module")
def sharing_browser():
    with sync_playwright() as playwright:
        flag = "--auto-select-tab-capture-source-by-title=Practice puzzle"
        yield playwright.chromium.launch(executable_path=find_browser(), args=[flag])


@pytest.fixture
def served(sharing_browser, tmp_path):
    folder = ServedFolder(tmp_path, Request(protocol=load_protocol("twenty-trials")))
    server, access = listen(folder, 0)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with sharing_browser.new_context(viewport={"width": 900, "height": 700}) as context:
        yield folder, context, access.address
    server.shutdown()


@pytest.fixture
def open_tabs(served, root):
    """Open the practice game with a query, and then our page, in which a script runs first."""
    folder, context, address = served

    def open_both(query, script=";"):
        game, page = context.new_page(), context.new_page()
        game.goto(f"{(root / 'data/practice-game.html').as_uri()}?{query}")
        page.add_init_script(script)
        page.goto(address)
        return folder, game, page

    return open_both


@pytest.mark.parametrize("without", ["", "delete window.MediaStreamTrackProcessor"], ids=["track", "video"])
@pytest.mark.sweep
def test_the_pages_trials_are_the_games_own_deals(open_tabs, without):
    script = f"{NO_TIMERS}; {COUNT_SOUNDS}; {without}"
    folder, game, page = open_tabs("size=3&generator=faulty&seed=4", script)
    page.click("#watch-start")
    dealt, status = [], page.locator("#watch-status")

    def counted():
        dealt.append(tuple(game.evaluate("game.board()")))
        expect(status).to_contain_text(f"{len(dealt)} deal", timeout=PATIENCE)

    counted()
    beside_blank = neighbours(Size(3, 3))[dealt[0].index(0)][0]
    game.click(f'[data-tile="{dealt[0][beside_blank]}"]')
    expect(status).to_contain_text("a move", timeout=PATIENCE)
    game.click("#new-game")
    counted()
    page.uncheck("#watch-sound")
    game.select_option("#size", "4")
    counted()
    page.click("#watch-stop")
    expect(status).to_contain_text("stopped", timeout=PATIENCE)
    expect(page.locator("#watch-progress")).to_contain_text("2 of 10", timeout=PATIENCE)
    assert [reading.result.tiles for reading in folder.state().readings.in_order()] == dealt
    assert page.evaluate("sounds") == 2
    saved = sorted(folder.path.glob("*.png"))
    assert [path.name for path in saved] == ["deal-001.png", "deal-002.png", "deal-003.png"]
    assert all(max(Image.open(path).size) < 520 for path in saved)


@pytest.mark.exhaustive
def test_a_still_window_is_seen_even_if_its_first_frames_are_lost(open_tabs):
    _, _, page = open_tabs("size=3&seed=4", LOSE_FIRST_FRAMES)
    page.click("#watch-start")
    expect(page.locator("#watch-status")).to_contain_text("1 deal", timeout=30_000)


@pytest.mark.exhaustive
def test_a_second_watch_takes_no_goal_and_no_deal_from_what_is_already_on_show(open_tabs):
    folder, game, page = open_tabs("size=3&seed=4")
    status, dealt = page.locator("#watch-status"), []

    def deal_and_stop():
        game.click("#new-game")
        dealt.append(tuple(game.evaluate("game.board()")))
        expect(status).to_contain_text("1 deal", timeout=PATIENCE)
        page.click("#watch-stop")
        expect(status).to_contain_text("stopped", timeout=PATIENCE)

    page.check("#watch-goal")  # by mistake: the board on show is shuffled
    page.click("#watch-start")
    expect(status).to_contain_text("whether it is really the goal", timeout=PATIENCE)
    deal_and_stop()
    expect(page.locator("#watch-goal")).not_to_be_checked()

    game.click(f'[data-tile="{dealt[0][neighbours(Size(3, 3))[dealt[0].index(0)][0]]}"]')
    page.click("#watch-start")
    expect(status).to_contain_text("0 deals saved. Press New Game.", timeout=PATIENCE)
    deal_and_stop()
    readings = folder.state().readings
    assert [reading.result.tiles for reading in readings.in_order()] == dealt
    assert readings.goals == []
    assert sorted(path.name for path in folder.path.glob("*.png")) == [
        "deal-001.png",
        "deal-002.png",
        "goal-001.png",
    ]


@pytest.mark.parametrize(("seconds", "at", "question"), [(0.3, 2, "passed-over"), (2, 0, "are-deals")])
def test_a_watched_board_keeps_its_label_for_the_questions(tmp_path, seconds, at, question):
    shown = [(Board.parse(board), 2) for board in deals(4, side=3)]
    shown.insert(at, (Board.parse(deals(1, side=3, solvable=False)[0]), seconds))
    folder = ServedFolder(tmp_path, Request(goals=["standard"]))
    watcher, now = WindowWatcher(folder, goal_on_load=False), 0
    for board, seconds in shown:
        Image.fromarray(drawn(board)[0]).save(jpeg := io.BytesIO(), "JPEG", quality=92)
        watcher.take([(now, jpeg.getvalue())], now := now + seconds)
    assert [asked["id"] for asked in run_audit(tmp_path, "standard").questions] == [question]


@pytest.mark.parametrize(("preview", "ends"), [(0, "check-goal"), (0.5, "consistent")])
@pytest.mark.sweep
def test_a_watched_picture_game_needs_no_goal_and_keeps_its_preview(tmp_path, preview, ends):
    game = Game(marble(np.random.default_rng(1)), Size(3, 3), gap=0.02, preview=preview)
    watcher, dealt = WindowWatcher(ServedFolder(tmp_path, Request()), goal_on_load=False), deals(3, side=3)
    for at, board in enumerate(dealt):
        game.screenshot(Board.parse(board)).save(jpeg := io.BytesIO(), "JPEG", quality=92)
        watcher.take([(2 * at, jpeg.getvalue())], 2 * at + 2)
    result = run_audit(tmp_path)
    assert (result.conclusion, [*result.trials["board"]]) == (ends, dealt)


def test_a_browser_that_cannot_share_says_what_to_do(served):
    _, context, address = served
    page = context.new_page()
    page.add_init_script("delete MediaDevices.prototype.getDisplayMedia")
    page.goto(address)
    expect(page.locator("#watch-status")).to_contain_text("record the screen")
    expect(page.locator("#watch-start")).to_be_disabled()
