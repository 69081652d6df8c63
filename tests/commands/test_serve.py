import base64
import csv
import http.client
import json
import re
import shutil
import socket
import subprocess
import sys
from urllib.parse import urlencode, urlsplit

import pytest
from playwright.sync_api import expect

from audit import run_audit
from tests.deals import deals

BAD = "2 1 3/4 5 6/7 0 8"
PASTE = """([data, name, kind]) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([Uint8Array.from(atob(data), (c) => c.charCodeAt(0))], name));
    const options = {bubbles: true, cancelable: true, clipboardData: transfer, dataTransfer: transfer};
    const event = kind == "paste" ? new ClipboardEvent(kind, options) : new DragEvent(kind, options);
    document.activeElement.dispatchEvent(event);
}"""

expect.set_options(timeout=120_000)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "game").mkdir()
    return tmp_path / "game"


@pytest.fixture
def serve(root, folder):
    servers = []

    def start(*flags):
        command = [sys.executable, "-m", "audit", "serve", folder, "--no-browser", *flags]
        servers.append(subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, text=True))
        return re.search(r"http://\S+", servers[-1].stdout.readline())[0]

    start.kill = lambda: servers[-1].kill()
    yield start
    for server in servers:
        server.kill()
        server.communicate()


@pytest.fixture
def truth(root):
    with (root / "tests/practice_truth.csv").open(newline="") as file:
        return {row["file"]: row["board"] for row in csv.DictReader(file)}


def paste(page, path, kind="paste", name="image.png"):
    page.evaluate(PASTE, [base64.b64encode(path.read_bytes()).decode(), name, kind])


def enter(page, field, text):
    page.fill(field, text)
    page.press(field, "Enter")


def said(page, words):
    expect(page.locator("#message")).to_contain_text(words)


def ask(address, method, path, body=None, **headers):
    connection = http.client.HTTPConnection(urlsplit(address).netloc, timeout=120)
    own = {"Origin": address.rstrip("/"), "Content-Type": "application/x-www-form-urlencoded"}
    connection.request(method, path, body, {name: value for name, value in (own | headers).items() if value})
    response = connection.getresponse()
    return response.status, response.read().decode()


def test_twenty_trials_with_a_correction_a_kill_and_a_resume(page, serve, folder, root, truth, cli, tmp_path):
    shots = root / "data/shots"
    page.goto(serve("--protocol", "twenty-trials"))
    for number, name in enumerate(["goal-3x3.png", "goal-4x4.png"], start=1):
        page.focus("#goal")
        paste(page, shots / name)
        said(page, f"goal-00{number}.png")
        expect(page.locator("#board")).to_be_focused()
    for number in range(1, 11):
        paste(page, shots / f"{number:02}.png")
    expect(page.locator("#standing")).to_contain_text("3x3: 10 of 10")
    paste(page, shots / "03.png")
    said(page, "the same as shot-003.png")

    serve.kill()
    page.goto(serve("--protocol", "twenty-trials"))
    expect(page.locator("#standing")).to_contain_text("3x3: 10 of 10")
    for number in (11, 12, 13, 15, 16, 17, 18, 19, 20, 14):
        paste(page, shots / f"{number}.png", "drop", f"{number}.png")
    doubtful = page.locator("#doubtful .doubtful input")
    expect(doubtful.first).to_be_focused()

    # By keyboard alone: type the whole first row, where the notice hid the tiles.
    page.keyboard.press("Enter")
    said(page, "doubtful")
    for _ in range(3):
        page.keyboard.press("ArrowLeft")
    for tile in truth["14.png"].split("/")[0].split():
        page.keyboard.press("Control+a")
        page.keyboard.type(tile)
        page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    expect(page.locator("#standing")).to_contain_text("4x4: 10 of 10")
    expect(page.locator("#board")).to_be_focused()

    assert cli("run", folder, "--protocol", "twenty-trials", "--out", tmp_path / "again").returncode == 1
    for name in ("trials.csv", "report.html"):
        with page.expect_download() as download:
            page.click(f"text=Download {name}")
        assert download.value.path().read_bytes() == (tmp_path / "again" / name).read_bytes()

    (folder / "14.png").rename(folder / "renamed.png")
    trials = run_audit(folder).trials.set_index("source")
    assert sorted(trials["board"]) == sorted(board for name, board in truth.items() if name[0].isdigit())
    assert trials.loc["game/renamed.png", "read_by"] == "corrected"
    assert "?" in trials.loc["game/renamed.png", "first_reading"]


def test_a_real_ctrl_v_pastes_a_screenshot(page, serve, folder, root, truth):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(serve())
    copy = """(data) => navigator.clipboard.write([new ClipboardItem(
        {"image/png": new Blob([Uint8Array.from(atob(data), (c) => c.charCodeAt(0))], {type: "image/png"})}
    )])"""
    page.evaluate(copy, base64.b64encode((root / "data/shots/02.png").read_bytes()).decode())
    page.keyboard.press("Control+v")
    expect(page.locator("#solvable")).to_contain_text(truth["02.png"])
    assert (folder / "shot-001.png").exists()


def test_a_failure_that_is_set_aside_cannot_vanish(page, serve, folder, root):
    for name in ("01.png", "02.png"):
        shutil.copy(root / "data/shots" / name, folder)
    page.goto(serve("--goal", "standard"))
    enter(page, "#failing [name=note]", "<b>mid-game</b>")
    expect(page.locator("#standing")).to_contain_text("No fault found")
    expect(page.locator("#set-aside")).to_contain_text("<b>mid-game</b>")
    html = (folder / "report/report.html").read_text(encoding="utf-8")
    assert (
        html.index("Set aside, though read as unsolvable")
        < html.index("game/01.png")
        < html.index("Verdicts by size")
    )
    page.click("text=Take back my decision")
    expect(page.locator("#standing")).to_contain_text("cannot be solved")


def test_a_reading_can_be_confirmed_or_overruled_as_impossible(page, serve, folder, root):
    shutil.copy(root / "data/shots/01.png", folder)
    page.goto(serve("--goal", "standard"))
    page.click("#failing >> text=This is what it shows")
    expect(page.locator("#failing")).to_contain_text("Confirmed.")
    enter(page, "#failing [aria-label='Row 1, column 1']", "3")
    said(page, "Not saved: 3 appears twice")
    page.click("text=The game really shows these tiles")
    expect(page.locator("#failing")).to_contain_text("malformed")
    assert run_audit(folder).trials[["verdict", "first_reading"]].iloc[0].tolist() == [
        "malformed",
        "5 0 3/8 2 7/1 4 6",
    ]


def test_an_unreadable_goal_image_can_be_mended_on_the_page(page, serve, folder, root):
    shutil.copy(root / "data/shots/14.png", folder / "goal.png")
    (folder / "boards.txt").write_text(deals(1, solvable=False)[0])
    page.goto(serve())
    expect(page.locator("#standing")).to_contain_text("the goal could not be read")
    enter(page, "#goals [name=board]", " ".join(map(str, range(16))))
    expect(page.locator("#standing")).to_contain_text("No fault found")


def test_typed_boards_get_a_goal_a_second_look_and_an_undo(page, serve, folder):
    page.goto(serve())
    enter(page, "#goal", "snail")
    expect(page.locator("#goals")).to_contain_text("snail")
    enter(page, "#goal", "standard")
    expect(page.locator("#goals")).not_to_contain_text("snail")
    enter(page, "#board", "1 2 3 4 5")
    said(page, "Not recorded")
    expect(page.locator("#board")).to_have_value("1 2 3 4 5")
    enter(page, "#board", BAD)
    expect(page.locator("[name=again]")).to_be_focused()
    expect(page.locator("#failing")).to_be_hidden()
    page.keyboard.type(BAD)
    page.keyboard.press("Tab")
    page.keyboard.type("3\n")
    said(page, "confirmed")
    enter(page, "#board", deals(1)[0])
    said(page, "SOLVABLE")
    expect(page.locator("#solvable")).to_be_visible()
    page.click("#undo")
    said(page, "Removed")
    assert run_audit(folder).trials[["board", "confirmed", "goal_source"]].to_numpy().tolist() == [
        [BAD, True, "given"]
    ]


def test_two_tabs_and_the_terminal_lose_no_entry(page, serve, folder, cli, tmp_path):
    address, boards = serve(), deals(12)
    tabs = [page, page.context.new_page()]
    for tab in tabs:
        tab.goto(address)
    for number, board in enumerate(boards[:8]):
        enter(tabs[number % 2], "#board", board)
    cli("log", folder / "log.csv", "--out", tmp_path / "out", stdin="\n".join(boards[8:]))
    for tab in tabs:
        expect(tab.locator("#standing")).to_contain_text("12 solvable")
    assert sorted(run_audit(folder).trials["board"]) == sorted(boards)


def test_other_origins_and_host_names_are_refused(serve, folder):
    address, body = serve(), urlencode({"board": BAD})
    assert urlsplit(address).hostname == "127.0.0.1"
    assert ask(address, "GET", "/state", Host="game.example")[0] == 403
    assert ask(address, "GET", "/state", **{"Sec-Fetch-Site": "cross-site"})[0] == 403
    for origin in ("http://game.example", "null", ""):
        assert ask(address, "POST", "/do/add-board", body, Origin=origin)[0] == 403
    assert not (folder / "log.csv").exists()
    assert ask(address, "POST", "/do/add-board", body)[0] == 200


def test_uploads_are_limited_and_stay_in_the_folder(serve, folder, root, tmp_path):
    address, shot = serve(), (root / "data/shots/02.png").read_bytes()
    assert ask(address, "POST", "/upload?name=big.png", b"", **{"Content-Length": "50000001"})[0] == 413
    assert ask(address, "POST", "/upload?name=tool.exe", b"MZ")[0] == 422
    assert (
        "outside.png" in json.loads(ask(address, "POST", "/upload?name=../outside.png", shot)[1])["message"]
    )
    assert "boards-001.json" in ask(address, "POST", "/upload?name=corrections.json", b"[1, 2, 3, 0]")[1]
    assert ask(address, "GET", "/report/..%2Foutside.png")[0] == 404
    (folder / "log.csv").symlink_to(tmp_path / "elsewhere.csv")
    assert ask(address, "POST", "/do/add-board", urlencode({"board": BAD}))[0] == 422
    assert [path.name for path in tmp_path.iterdir()] == ["game"]


def test_a_port_in_use_is_explained(cli, folder):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = cli("serve", folder, "--no-browser", "--port", taken.getsockname()[1])
    assert (done.returncode, "Leave out --port" in done.stderr) == (2, True)
