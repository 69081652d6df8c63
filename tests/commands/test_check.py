import json
import shlex
import subprocess
import sys

import pytest

from audit import Board, is_solvable
from audit.cli import main
from audit.puzzle.moves import replay
from audit.report.row import COLUMNS

LOYD = "1 2 3 4/5 6 7 8/9 10 11 12/13 15 14 0"
TOY = "0 1 2 3/4 5 6 7/8 9 10 11/12 13 14 15"


@pytest.fixture
def check(capsys):
    def run(*arguments):
        return main(["check", *map(str, arguments)]), capsys.readouterr().out

    return run


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["3 1 2/4 5 6/7 8 0"], 0),
        (["3", "1", "2", "4", "5", "6", "7", "8", "0"], 0),
        ([LOYD], 3),
        ([LOYD, "--goal", "standard"], 1),
        ([TOY, "--goal", "blank-first"], 0),
        (["1 2 3 4 0 5", "--size", "2x3"], 0),
        (["1 2 3 4 0 5"], 3),
        (["nonsense"], 3),
        (["missing.png"], 2),
        (["data/typed-log.csv"], 2),
    ],
)
def test_check_exits_as_an_audit_of_one_board(check, root, monkeypatch, arguments, code):
    monkeypatch.chdir(root)
    assert check(*arguments)[0] == code


def test_a_toy_with_another_goal_is_not_called_broken(check):
    _, text = check(TOY)
    assert "The named goals that it reaches: blank-first" in text
    assert "To repair a physical puzzle whose goal is the standard one, exchange" in text


def test_solve_goes_on_from_the_repaired_toy_to_the_goal(check):
    answer = json.loads(check("1 2 3/4 5 6/8 0 7", "--solve", "--json")[1])
    tiles = answer["repair"]
    before, after = (Board.parse(answer[name]).tiles for name in ("board", "repaired"))
    assert {old for old, new in zip(before, after, strict=True) if old != new} == {*tiles}
    board = Board.parse(answer["repaired"])
    for tile in answer["repaired_moves"]:
        assert board.size.distance(board.tiles.index(tile), board.blank) == 1
        board = board.swapped(board.tiles.index(tile), board.blank)
    assert str(board) == "1 2 3/4 5 6/7 8 0"
    assert "After the repair" in check("1 2 3/4 5 6/8 0 7", "--solve")[1]


def test_the_verdict_says_when_the_highest_number_is_the_blank(check):
    assert "SOLVABLE, taking 9 for the blank:" in check("1 2 3/4 5 6/7 9 8", "--goal", "standard")[1]
    assert "taking" not in check("1 2 3/4 5 6/7 0 8", "--goal", "standard")[1]


@pytest.mark.parametrize(
    ("board", "line"),
    [
        ("1 2 3/4 5 6/7 0 8", "Counting the blank as tile 0 gives 7 for"),
        ("1 2 3/4 5 6/7 9 8", "Counting the blank as tile 9 gives 1 for"),
        ("1 2 3/4 0 6/7 5 8", None),  # four more inversions leave the parity as it is
    ],
)
def test_the_working_says_where_counting_the_blank_gives_the_other_answer(check, board, line):
    text = check(board)[1]
    assert line in text if line else "Counting the blank" not in text


@pytest.mark.parametrize("form", ["{} -> {}", "{} goal: {}", "start {} end {}", "goal: {1}\n{0}"])
def test_a_goal_inside_the_argument_judges_the_board(check, form):
    start, goal = "2 8 3/1 6 4/7 0 5", "1 2 3/8 0 4/7 5 6"
    code, text = check(form.format(start, goal), "--json")
    assert (code, json.loads(text)["goal"], json.loads(text)["verdict"]) == (1, goal, "unsolvable")


def test_a_known_goal_earns_a_repair_and_the_dead_end(check):
    board = Board.parse("8 6 7/2 5 4/1 0 3")
    answer = json.loads(check(board, "--goal", "standard", "--solve", "--json")[1])
    assert list(answer)[: len(COLUMNS)] == list(COLUMNS)
    first, second = (board.tiles.index(tile) for tile in answer["repair"])
    assert board.size.distance(first, second) == 1
    assert is_solvable(board.swapped(first, second))
    assert str(replay(board, answer["moves"])) == answer["moves_reach"] == "1 2 3/4 5 6/8 7 0"


def test_the_hardest_3x3_takes_31_moves(check):
    answer = json.loads(check("8 6 7/2 5 4/3 0 1", "--solve", "--json")[1])
    assert (len(answer["moves"]), answer["shortest"]) == (31, True)


def test_explain_shows_both_hand_methods(check):
    _, text = check("12 5 9 7/1 6 13 4/15 3 8 10/2 14 11 0", "--explain")
    for words in (
        "tile  12:  11",
        "= 48",
        "This board: 63 inversions",
        "sliding 11: 62 inversions",
        "sliding 10: 60 inversions",
    ):
        assert words in text


def test_with_two_goals_it_says_which_is_reached(check):
    assert (
        "It reaches blank-first."
        in check(LOYD, "--goal", "standard", "--goal", "blank-first", "--explain")[1]
    )


def test_a_misread_image_prints_a_command_that_stays_a_misread_until_edited(check, root):
    code, text = check(root / "data/shots/14.png", "--goal", "standard")
    _, _, board, *flags = shlex.split(text.splitlines()[-1])
    assert (code, flags) == (3, ["--goal", "standard"])
    assert "?" in board
    assert check(board, *flags)[0] == 3


def test_an_image_named_like_a_goal_can_be_checked(check, root):
    assert json.loads(check(root / "data/shots/goal-3x3.png", "--json")[1])["board"] == "1 2 3/4 5 6/7 8 0"


def test_a_typed_check_loads_no_heavy_library(root):
    code = "import sys, audit.cli; audit.cli.main(['check', '312456780', '--solve']); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], cwd=root, capture_output=True, text=True, check=True
    ).stdout.split()
    assert "audit.commands.check" in loaded
    assert not {"pandas", "PIL", "cv2", "onnxruntime", "pytesseract", "scipy", "flask", "playwright"} & set(
        loaded
    )
