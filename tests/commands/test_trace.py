import json

import pytest

from audit.cli import main

START = "1 2 3/4 0 6/7 5 8"
ONE, TWO, PUSHED = "1 2 3/4 5 6/7 0 8", "1 2 3/4 5 6/7 8 0", "1 2 3/4 5 6/0 7 8"
BROKEN, BROKEN_NEXT = "1 2 3/4 5 6/8 7 0", "1 2 3/4 5 6/8 0 7"


@pytest.fixture
def trace(capsys):
    def run(*arguments):
        code = main(["trace", *map(str, arguments), "--json"])
        answer = json.loads(capsys.readouterr().out or "{}")
        return code, [step["kind"] for step in answer.get("steps", [])]

    return run


@pytest.mark.parametrize(
    ("boards", "code", "kinds"),
    [
        (
            [START, START, ONE, TWO, PUSHED, START, TWO],
            0,
            ["same", "move", "move", "move", "restart", "jump"],
        ),
        ([START, ONE, START], 0, ["move", "move"]),
        ([START, BROKEN, BROKEN_NEXT, START], 1, ["parity-break", "move", "restart"]),
        ([BROKEN, BROKEN_NEXT], 0, ["move"]),
        ([BROKEN, BROKEN_NEXT, "--goal", "standard"], 1, ["move"]),
        ([START, "1 1 3/4 5 6/7 0 8", ONE], 3, ["misread", "move"]),
        ([START, "1 2 3/4 5 6/7 0 80", BROKEN], 1, ["misread", "parity-break"]),
        (["1 1 3/4 5 6/7 0 8", START, ONE], 3, ["misread", "move"]),
        ([START, "1 2/3 0", ONE], 3, ["misread", "move"]),
        (["0 2/3 4", "2 0/3 4"], 0, ["move"]),
        (["1 2 3/4 5 0/6 7 8", "1 2 3/4 5 6/0 7 8"], 0, ["jump"]),  # a tile cannot wrap round the edge
        ([START, "--moves", "5 8, 7"], 0, ["move"] * 3),
        ([START, "--moves", "1"], 2, []),
        ([START, ONE, "--moves", "5"], 2, []),
        ([START], 2, []),
    ],
)
def test_each_step_has_the_first_kind_that_fits(trace, boards, code, kinds):
    assert trace(*boards) == (code, kinds)


def test_the_table_shows_the_counts_change_while_their_parity_holds(capsys):
    main(["trace", "12 5 9 7/1 6 13 4/15 3 8 10/2 14 11 0", "--moves", "10"])
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert lines[1].endswith("48 1 49 odd the first board")
    assert lines[2].endswith("49 2 51 odd move: 10 slid")


def play(page, root, folder, query):
    """Slide three tiles, undo, and retry, with a screenshot of each board."""
    page.goto(f"{(root / 'data/practice-game.html').as_uri()}?size=4&generator=fair&seed=5{query}")

    def shoot():
        page.mouse.move(0, 0)
        page.screenshot(path=folder / f"{len(list(folder.iterdir()))}.png", animations="disabled")

    shoot()
    last = None
    for _ in range(3):
        tiles = page.evaluate("game.board()")
        row, col = divmod(tiles.index(0), 4)
        last = next(
            tile
            for at, tile in enumerate(tiles)
            if abs(at // 4 - row) + abs(at % 4 - col) == 1 and tile != last
        )
        page.click(f'[data-tile="{last}"]')
        shoot()
    for button in ("#undo", "#retry"):
        page.click(button)
        shoot()


def test_a_played_game_passes(trace, page, root, tmp_path):
    play(page, root, tmp_path, "")
    assert trace(tmp_path) == (0, ["move"] * 4 + ["restart"])


def test_a_broken_undo_is_caught(trace, page, root, tmp_path):
    play(page, root, tmp_path, "&undo=broken")
    assert trace(tmp_path) == (1, ["move"] * 3 + ["parity-break", "restart"])


def test_a_given_goal_stands_in_for_one_that_cannot_be_read(cli, tmp_path):
    (tmp_path / "game.txt").write_text(
        "goal: 1 2 3/4 5 5/7 8 0\n1 2 3/4 0 6/7 5 8\n1 2 3/4 5 6/7 0 8\n", encoding="utf-8"
    )
    assert cli("trace", tmp_path / "game.txt").returncode == 2
    assert cli("trace", tmp_path / "game.txt", "--goal", "standard").returncode == 0
