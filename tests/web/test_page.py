"""The page in a real browser."""

import base64
import re
import threading

from PIL import Image
from playwright.sync_api import expect
from werkzeug.serving import make_server

from audit import run_audit
from tests.deals import deals
from tests.web.using import boards, drop, enter, paste, said, shows, tab_to, visit

BAD, BAD_AS_DEALT = "2 1 3/4 5 6/7 0 8", "2 3 1/4 5 6/7 0 8"
SMALL, LARGE = deals(10, side=3), deals(10)


def test_twenty_screenshots_with_a_correction_and_a_restart(page, serve, folder, shots, truth, cli, tmp_path):
    visit(page, serve("twenty-trials"))
    page.focus("#goal")
    for number, name in enumerate(["goal-3x3.png", "goal-4x4.png"], start=1):
        paste(page, shots / name)
        said(page, f"goal-00{number}.png")
    paste(page, shots / "01.png")
    shows(page, "#questions", "Is it really the goal?")
    expect(page.get_by_text("No, the game dealt it")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("#board")).to_be_focused()
    for number in range(2, 11):
        paste(page, shots / f"{number:02}.png")
    shows(page, "#standing", "3x3: 10 of 10")
    paste(page, shots / "03.png")
    said(page, "the same as shot-002.png")
    expect(page.locator("#receipts b")).to_contain_text(["the pasted image", "shot-009.png", "goal-001.png"])

    visit(page, serve("twenty-trials"))
    drop(page, *(shots / f"{number}.png" for number in (11, 12, 13, 15, 16, 17, 18, 19, 20, 14)))
    expect(page.locator("#doubtful .doubtful input").first).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("#message.problem")).to_be_visible()
    for _ in range(3):
        page.keyboard.press("ArrowLeft")
    for tile in truth["14.png"].split("/")[0].split():
        page.keyboard.type(tile)
        page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    shows(page, "#standing", "4x4: 10 of 10")
    expect(page.locator("#board")).to_be_focused()

    assert cli("run", folder, "--protocol", "twenty-trials", "--out", tmp_path / "again").returncode == 1
    for name in ("trials.csv", "report.html"):
        with page.expect_download() as download:
            page.click(f"text=Download {name}")
        assert download.value.path().read_bytes() == (tmp_path / "again" / name).read_bytes()
    table = (tmp_path / "again/trials.csv").read_text(encoding="utf-8")
    assert all(board in table for board in truth.values())


def test_twenty_trials_by_keyboard_at_phone_width_with_a_slip_of_each_kind(page, serve, folder):
    page.set_viewport_size({"width": 360, "height": 700})
    visit(page, serve("twenty-trials"))
    keys = page.keyboard

    tab_to(page, ".named [value=snake]", "Shift+Tab")  # the wrong goal
    keys.press("Enter")
    shows(page, "#goals", "snake")
    expect(page.locator("#board")).to_be_focused()
    tab_to(page, ".named [value=standard]", "Shift+Tab")
    keys.press("Enter")
    expect(page.locator("#goals")).not_to_contain_text("snake")
    expect(page.locator("#board")).to_be_focused()

    keys.type("1 2 3 4 5 6 7 8\n")  # a tile left out
    said(page, "Not recorded")
    tab_to(page, "#refused [name=discard]")
    keys.press("Enter")
    keys.type(f"{BAD}\n")  # two tiles exchanged, and the second look put off
    tab_to(page, "#offers button")
    keys.press("Enter")
    expect(page.locator("#again-board")).to_be_focused()
    expect(page.locator("#trials")).to_be_hidden()
    tab_to(page, "#later")
    keys.press("Enter")
    for board in [*SMALL[:7], LARGE[9], SMALL[9], SMALL[9]]:  # a board of the wrong game, and one typed twice
        keys.type(f"{board}\n")
    shows(page, "#all-trials h2", "(11)")
    tab_to(page, "#undo")
    keys.press("Enter")
    said(page, "Removed")

    visit(page, serve("twenty-trials"))
    shows(page, "#standing", "Was the board that fails typed rightly?")
    for answer in ("The typings differ", "confirmed"):
        tab_to(page, "#failing [data-look]")
        keys.press("Enter")
        expect(page.locator("#again-board")).to_have_value("")
        expect(page.locator("#again-board")).to_be_focused()
        keys.type(f"{BAD_AS_DEALT}\n1\n")
        said(page, answer)
    expect(page.locator("#board")).to_be_focused()
    expect(page.locator("#failing")).to_have_count(0)
    tab_to(page, f"button.row:has-text('{LARGE[9]}')")
    keys.press("Enter")
    tab_to(page, "#all-trials textarea")
    keys.type(f"{SMALL[7]}\n")
    said(page, "Not saved: that board is 3x3")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    tab_to(page, "#all-trials [data-ask=resize]")
    keys.press("Enter")
    shows(page, "#standing", "3x3: 10 of 10")

    tab_to(page, "#board", "Shift+Tab")
    for board in LARGE:
        keys.type(board.replace("/", "\n") + "\n")
    shows(page, "#standing", "No fault found")
    result = run_audit(folder, protocol="twenty-trials")
    assert result.conclusion == "consistent"
    assert result.trials["board"].tolist() == [BAD_AS_DEALT, *SMALL[:8], SMALL[9], *LARGE]


def test_a_reload_during_the_second_look_takes_it_up_again(page, serve, folder):
    visit(page, serve(goals=["standard"]))
    enter(page, "#board", BAD)
    page.click("#offers button")
    expect(page.locator("#again-board")).to_be_focused()
    page.keyboard.type(BAD[:5])
    visit(page, serve(goals=["standard"]))
    expect(page.locator("#again-board")).to_have_value(BAD[:5])
    enter(page, "#again-board", BAD)
    page.keyboard.type("3\n")
    shows(page, "#failing", "Confirmed.")
    assert run_audit(folder).trials["confirmed"].tolist() == [True]


def test_boards_typed_while_the_server_is_down_are_saved_when_it_is_back(page, serve, folder):
    visit(page, serve())
    serve.stop()
    for board in SMALL[:2]:
        enter(page, "#board", board)
    said(page, "does not answer")
    expect(page.locator("#outbox code")).to_have_text(SMALL[:2])
    serve()
    shows(page, "#all-trials h2", "(2)")
    expect(page.locator("#status")).not_to_contain_text("does not answer")
    expect(page.locator("#offline")).to_be_hidden()
    assert boards(folder) == SMALL[:2]


def test_the_cookie_reaches_no_other_server_on_this_host(page, serve):
    visit(page, serve())
    cookies = []

    def game(environment, respond):
        cookies.append(environment.get("HTTP_COOKIE"))
        respond("200 OK", [("Content-Type", "text/plain")])
        return [b"a game"]

    with make_server("127.0.0.1", 0, game, threaded=True) as other:
        threading.Thread(target=other.serve_forever, args=[0.02], daemon=True).start()
        page.context.new_page().goto(f"http://127.0.0.1:{other.port}/")
        other.shutdown()
    assert set(cookies) == {None}
    assert serve.access.token not in page.url + page.evaluate("document.cookie")
    with page.context.browser.new_context() as stranger:
        assert stranger.new_page().goto(page.url).status == 403


def test_an_answer_that_comes_during_the_next_board_loses_neither(page, serve, folder):
    visit(page, serve(goals=["standard"]))
    held = []
    page.route("**/do/add-board", lambda route: held.append(route), times=1)
    page.keyboard.type(f"1 2 3/4 5 6/7\n{BAD}\n{SMALL[0][:7]}")
    expect(page.locator("#outbox li")).to_have_count(2)
    held[0].continue_()
    shows(page, "#failing", "Take the second look")
    expect(page.locator("#board")).to_be_focused()
    expect(page.locator("#board")).to_have_value(SMALL[0][:7])

    visit(page, serve(goals=["standard"]))
    expect(page.locator("#refused textarea")).to_have_value("1 2 3/4 5 6/7")
    expect(page.locator("#board")).to_have_value(SMALL[0][:7])
    enter(page, "#refused textarea", SMALL[1])
    shows(page, "#all-trials h2", "(2)")
    assert boards(folder) == [BAD, SMALL[1]]


def test_a_board_is_taken_in_a_grid_and_through_an_ime(page, serve, folder):
    visit(page, serve())
    wide = SMALL[0].translate(str.maketrans("0123456789 /", "０１２３４５６７８９　／"))
    ime = page.context.new_cdp_session(page)
    ime.send(
        "Input.imeSetComposition", {"text": wide, "selectionStart": len(wide), "selectionEnd": len(wide)}
    )
    ime.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229})
    ime.send("Input.insertText", {"text": wide})
    expect(page.locator("#board")).to_have_value(wide)
    assert not (folder / "log.csv").exists()
    page.keyboard.press("Enter")

    page.select_option("#layout", "4x4")
    page.locator("#add input").first.focus()
    page.keyboard.type(LARGE[0].replace("/", " ") + "\n")
    shows(page, "#all-trials h2", "(2)")
    expect(page.locator("#add input").first).to_be_focused()
    assert boards(folder) == [SMALL[0], LARGE[0]]


def test_a_pasted_board_in_order_asks_whether_it_is_the_goal(page, serve, folder, shots, put):
    put("02.png")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    visit(page, serve())
    copy = """(data) => navigator.clipboard.write([new ClipboardItem(
        {"image/png": new Blob([Uint8Array.from(atob(data), (c) => c.charCodeAt(0))], {type: "image/png"})}
    )])"""
    page.evaluate(copy, base64.b64encode((shots / "goal-3x3.png").read_bytes()).decode())
    page.keyboard.press("ControlOrMeta+v")
    shows(page, "#questions", "Is it the goal?")
    visit(page, serve())
    page.click("#questions >> text=Yes, it is the goal")
    shows(page, "#all-goals", "shot-001.png")
    assert run_audit(folder).trials[["source", "goal_source"]].to_numpy().tolist() == [
        ["game/02.png", "detected"]
    ]


def test_a_drop_of_many_files_leaves_a_list(page, serve, folder, shots, root, tmp_path):
    (tmp_path / "私の盤面.txt").write_text("\n".join(SMALL[:3]), encoding="utf-8")
    (tmp_path / "tool.exe").write_bytes(b"MZ")
    visit(page, serve())
    drop(
        page,
        shots / "02.png",
        *tmp_path.glob("*.txt"),
        tmp_path / "tool.exe",
        root / "tests/formats/1/trials.csv",
    )
    lines = [
        "02.png SOLVABLE",
        "私の盤面.txt 3 boards",
        "tool.exe .* is not an image",
        "trials.csv .* is a report",
    ]
    expect(page.locator("#receipts li")).to_contain_text([re.compile(line) for line in lines])
    visit(page, serve())
    page.click("#all-files li:has-text('私の盤面.txt') button")
    shows(page, "#receipts li:nth-child(2)", "Removed")
    assert len(boards(folder)) == 1


def test_a_removed_failure_cannot_vanish_and_a_double_click_takes_back_one_decision(page, serve, folder, put):
    for name in ("01.png", "02.png"):
        put(name)
    visit(page, serve(goals=["standard"]))
    page.click("#failing >> text=This is what it shows")
    shows(page, "#failing", "Confirmed.")
    enter(page, "#failing [aria-label='Row 1, column 1']", "3")
    said(page, "Not saved: 3 appears twice")
    page.click("#failing >> text=The game really shows these tiles")
    shows(page, "#failing", "malformed")
    enter(page, "#failing [name=note]", "<b>mid-game</b>")
    shows(page, "#standing", "No fault found")
    shows(page, "#standing", "01.png")

    visit(page, serve(goals=["standard"]))
    page.click("#set-aside button.row")
    shows(page, "#set-aside", "<b>mid-game</b>")
    page.dblclick("#set-aside >> text=Bring back", delay=150)
    shows(page, "#failing", "malformed")
    assert run_audit(folder).trials[["verdict", "first_reading"]].iloc[0].tolist() == [
        "malformed",
        "5 0 3/8 2 7/1 4 6",
    ]


def test_an_unreadable_goal_image_can_be_mended(page, serve, folder):
    Image.new("RGB", (200, 200), "grey").save(folder / "goal.png")
    (folder / "boards.txt").write_text(deals(1, solvable=False)[0], encoding="utf-8")
    visit(page, serve())
    shows(page, "#standing", "could not be read")
    enter(page, "#questions [name=board]", " ".join(map(str, range(16))))
    shows(page, "#standing", "No fault found")
    assert run_audit(folder).conclusion == "consistent"


def test_two_tabs_and_the_terminal_lose_no_entry(page, serve, folder, cli, tmp_path):
    address, dealt = serve(), deals(12)
    tabs = [page, page.context.new_page()]
    for tab in tabs:
        visit(tab, address)
    for number, board in enumerate(dealt[:8]):
        enter(tabs[number % 2], "#board", board)
    cli("log", folder / "log.csv", "--out", tmp_path / "out", stdin="\n".join(dealt[8:]))
    for tab in tabs:
        shows(tab, "#standing", "12 solvable")
    assert sorted(boards(folder)) == sorted(dealt)
