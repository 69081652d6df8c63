"""Pages that deal nothing, fail or hang, and captures that are cut short."""

import json
import signal
import subprocess
import sys
import time

import pytest

from audit.capture.tab import Tab


def test_steps_that_show_no_board_stop_it_early_with_a_screenshot_and_the_buttons_as_flags(site, capture):
    assert capture(site.url("menu empty"), "-n", 300, "--setup", "Easy", "--new-game", "reload") == 2
    assert "the page showed no board" in capture.errors
    assert '--new-game "🔀 New game"' in capture.errors
    assert capture.images == ["stopped-early.png"]


def test_a_goal_that_never_shows_on_load_is_asked_for_even_with_keep_going(site, capture):
    assert capture(site.url("fixed"), "--goal-on-load", "--keep-going") == 2
    assert "Give the finished board or picture with --goal" in capture.errors
    assert "--keep-going" not in capture.errors


@pytest.mark.parametrize(
    ("traps", "flags", "message"),
    [
        ("hang", ["--setup", "#new"], "the page stopped answering at the click on '#new'"),
        ("endless", ["--new-game", "reload"], "the board never kept still"),
        ("", ["--setup", "No such [button"], "'No such [button' cannot be clicked: no such thing is shown"),
        ("menu", ["--setup", "#new"], "'#new' cannot be clicked: something covers it"),
    ],
)
@pytest.mark.sweep
def test_a_page_that_gets_nowhere_times_out_with_the_cause(site, capture, monkeypatch, traps, flags, message):
    # Loading gets more time, so that on a busy machine it is not what runs out.
    open_page = Tab._open
    monkeypatch.setattr(Tab, "_open", lambda tab, _: open_page(tab, 30))
    assert capture(site.url(traps), "--timeout", 2, *flags) == 2
    assert message in capture.errors


def test_a_page_that_never_loads_times_out(site, capture):
    assert capture(site.url().replace("/game?", "/never.png"), "--timeout", 1) == 2
    assert "the page did not load within 1 s" in capture.errors


def test_a_link_to_another_site_is_not_opened(site, capture):
    assert capture(site.url(), "--setup", "More games") == 2
    assert f"this leads to {site.elsewhere}" in capture.errors
    assert site.other.requests == []


@pytest.mark.parametrize("how", ["address", "link"])
def test_a_game_that_a_redirect_leads_to_is_not_audited_under_the_first_address(site, capture, how):
    site.pages["/portal"] = '<a href="/away">Play</a>'
    flags = ["--setup", "Play", "--new-game", "reload"] if how == "link" else []
    assert capture(site.url().replace("/game?", "/portal" if flags else "/away"), *flags) == 2
    assert f"this leads to {site.elsewhere}" in capture.errors
    assert "0001.png" not in capture.images


def test_a_server_that_fails_keeps_the_deals_so_far(site, capture):
    site.fails_after = 4
    assert capture(site.url(), "-n", 7) == 2
    assert "the server answered 404 Not Found" in capture.errors
    assert "keeps its 4 deals" in capture.errors
    assert capture.images == ["0001.png", "0002.png", "0003.png", "0004.png"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
def test_an_interrupted_capture_goes_on_where_it_stopped(site, capture, root):
    command = [sys.executable, "-m", "audit", "capture", site.url(), "--out", capture.folder, "-n", "50"]
    command.append("--no-play")
    with subprocess.Popen(command, cwd=root, stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and len(capture.images) < 4:
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        errors = process.communicate(timeout=120)[1]
    kept = len(capture.images)
    assert process.returncode == 2
    assert f"interrupted\n{capture.folder} keeps its {kept} deals" in errors

    before, site.dealt = site.dealt, []
    capture(site.url(), "-n", kept + 4)
    assert set(capture.column("board")[:kept]) <= set(before)
    assert capture.column("board")[kept:] == site.dealt[-4:]
    assert json.loads((capture.folder / "capture.json").read_text(encoding="utf-8"))["sittings"] == 2

    loads = site.loads
    assert capture(site.url(), "-n", kept) == 1
    assert capture(site.url(), "-n", 50, "--new-game", "#new") == 2
    assert "with another address or other steps" in capture.errors
    assert site.loads == loads
