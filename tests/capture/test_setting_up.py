"""What capture checks before it opens a page."""

import json
import sys

import pytest

from audit.capture import installed
from audit.capture.address import parse_address
from audit.capture.steps import name_controls
from audit.inputs.captured import read_capture
from audit.messages import AuditError
from audit.store.capture_note import CaptureNote, ClickPath, read_note

NOTE = CaptureNote(
    "game.html", "chromium 1.2", "2030-01-31 14:05", "2030-01-31 14:09", (ClickPath(("Easy",), "#new"),)
)


@pytest.fixture
def game(root):
    return str(root / "data" / "practice-game.html")


def test_a_local_file_keeps_its_query_and_hides_its_folder(tmp_path):
    page = tmp_path / "my game.html"
    page.touch()
    for text in (f"{page}?size=4#top", f"{page.as_uri()}?size=4#top"):
        address = parse_address(text)
        assert (address.url, address.shown) == (f"{page.as_uri()}?size=4#top", "my game.html?size=4#top")


def test_a_password_is_not_shown_and_only_other_peoples_servers_get_a_delay():
    address = parse_address("https://ann:secret@games.example/15?size=4")
    assert (address.shown, address.usual_delay) == ("https://games.example/15?size=4", 1)
    assert [parse_address(f"http://{host}:8/").usual_delay for host in ("localhost", "[::1]")] == [0, 0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("games.example/15", "no such file. A web address starts with http"),
        ("", "no such file"),
        (".", "this is not a file"),
        ("ftp://games.example/", "only http:// and https://"),
        ("http://", "names no host"),
        ("http://ゲーム..example/", "not a web address"),
        ("http://games.example:port/", "not a web address"),
    ],
)
def test_a_bad_address_is_refused_with_its_cause(text, cause):
    with pytest.raises(AuditError, match=cause):
        parse_address(text)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--same-page"], "needs --new-game"),
        (["--timeout", "0"], "must be more than 0"),
        (["--goal", "missing.png"], "missing.png: no such file"),
        (["--goal", "snial"], "snial"),
    ],
)
def test_bad_flags_are_refused_before_any_deal(capture, game, flags, cause):
    assert capture(game, *flags) == 2
    assert cause in capture.errors
    assert not capture.folder.exists()


def test_a_folder_of_other_files_is_left_alone(capture, game):
    capture.folder.mkdir()
    (capture.folder / "0001.png").write_bytes(b"mine")
    assert capture(game) == 2
    assert "holds other files" in capture.errors
    assert (capture.folder / "0001.png").read_bytes() == b"mine"


@pytest.mark.parametrize(
    ("system", "distribution", "command"),
    [
        ("linux", "debian", "apt-get install chromium"),
        ("linux", "ubuntu", "playwright install chrome"),
        ("darwin", "", "brew install --cask google-chrome"),
        ("win32", "", "winget install Google.Chrome"),
    ],
)
def test_a_missing_browser_gets_the_command_that_installs_it(monkeypatch, system, distribution, command):
    monkeypatch.setattr(installed, "find_browser", lambda: None)
    monkeypatch.setattr(installed.platform, "freedesktop_os_release", lambda: {"ID": distribution})
    monkeypatch.setattr(sys, "platform", system)
    with pytest.raises(AuditError, match=command):
        installed.require_browser()


def test_a_missing_extra_gets_the_command_that_installs_it(capture, game, monkeypatch):
    monkeypatch.setitem(sys.modules, "playwright.sync_api", None)
    assert capture(game) == 2
    assert "-m pip install playwright" in capture.errors


def test_the_setting_names_the_browser(monkeypatch, capture, game):
    monkeypatch.setenv("SLIDE_AUDIT_BROWSER", sys.executable)
    assert installed.find_browser() == sys.executable
    assert capture(game) == 2
    assert f"{sys.executable} did not start" in capture.errors
    monkeypatch.setenv("SLIDE_AUDIT_BROWSER", "no-such-browser")
    with pytest.raises(AuditError, match="'no-such-browser', which is not a program"):
        installed.find_browser()


def test_a_browser_is_found_where_windows_installs_it(monkeypatch, tmp_path):
    edge = tmp_path / "Microsoft" / "Edge" / "Application" / "msedge.exe"
    edge.parent.mkdir(parents=True)
    edge.touch()
    monkeypatch.delenv("SLIDE_AUDIT_BROWSER", raising=False)
    monkeypatch.setattr(installed, "MAC_APPS", ())
    monkeypatch.setenv("PATH", "")
    for name in installed.WINDOWS_ROOTS:
        monkeypatch.setenv(name, str(tmp_path))
    assert installed.find_browser() == str(edge)


def test_a_control_gets_the_plainest_step_that_is_safe_to_paste_and_means_nothing_else():
    def listed(text, selector, top):
        facts = {"hints": "", "kind": "button", "by_text": True, "is_selector": False, "covers_board": False}
        return {"text": text, "selector": selector, "box": [0, top, 80, 20], **facts}

    buttons = [
        ("$(date)", "#go"),
        ("", "a.restart"),
        ("Play", "#play"),
        ("Play for money", "#pay"),
        ("", r"#a\:b"),
    ]
    controls = name_controls([listed(*button, 50 * at) for at, button in enumerate(buttons)], None)
    assert [each.step for each in controls] == ["#go", "a.restart", "#play", "Play for money", "40,210"]


def test_the_note_reads_as_sentences(tmp_path):
    (tmp_path / "capture.json").write_text(NOTE.to_json(), encoding="utf-8")
    assert [str(found.message) for found in read_capture(tmp_path / "capture.json")][:2] == [
        "Captured from game.html from 2030-01-31 14:05 to 2030-01-31 14:09 UTC, with chromium 1.2.",
        "Each board was dealt by loading the page with fresh storage, "
        "then clicking 'Easy', then clicking '#new'.",
    ]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (None, "it is not JSON"),
        ({"format_version": 3}, "Upgrade slide-audit"),
        ({"setup": "Easy"}, "'setup' is missing or of the wrong kind"),
        ({"goal": "guessed"}, "'goal' is not one of"),
        ({"given_goals": [{"goal": "1 1/2 0"}]}, "'goal' is missing or of the wrong kind"),
        ({"played": [{"kind": "win", "size": "2x2"}]}, "'board' is missing"),
        ({"played": [{"kind": "no-win", "size": "2x2", "images": ["../mine.png"]}]}, "'images' is missing"),
    ],
)
def test_a_damaged_note_is_an_error(tmp_path, change, cause):
    path = tmp_path / "capture.json"
    path.write_text(
        json.dumps(json.loads(NOTE.to_json()) | change) if change else NOTE.to_json()[:40], encoding="utf-8"
    )
    with pytest.raises(AuditError, match=cause):
        read_note(path)
