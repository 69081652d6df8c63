import contextlib
import itertools
import random
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import audit
from audit import AuditError, Board, assert_all_solvable, is_solvable, run_audit
from audit.puzzle.board import Size
from audit.puzzle.goals import named_goal
from audit.puzzle.moves import neighbours
from tests.deals import deals


def test_the_public_names():
    assert sorted(audit.__all__) == [
        "AuditError",
        "AuditResult",
        "Board",
        "assert_all_solvable",
        "is_solvable",
        "run_audit",
    ]


def test_importing_needs_only_the_standard_library(root):
    code = "import audit, audit.bootstrap; print(audit.Board.__name__)"
    done = subprocess.run(
        [sys.executable, "-S", "-c", code], cwd=root, capture_output=True, text=True, check=False
    )
    assert done.stdout == "Board\n", done.stderr


@pytest.mark.parametrize(
    "board",
    [
        Board.parse("3 1 2/4 5 6/7 8 0"),
        "3 1 2 4 5 6 7 8 _",
        [[3, 1, 2], [4, 5, 6], [7, 8, None]],
        (3, 1, 2, 4, 5, 6, 7, 8, 0),
        np.array([[3, 1, 2], [4, 5, 6], [7, 8, 0]]),
        [np.int8(tile) for tile in (3, 1, 2, 4, 5, 6, 7, 8, 0)],
    ],
)
def test_is_solvable_takes_any_form(board):
    assert is_solvable(board) is True
    assert is_solvable(board, goal="snail") is False
    assert is_solvable(board, goal=[[1, 2, 3], [8, 0, 4], [7, 6, 5]]) is False
    assert is_solvable(board, goal=["snail", "standard"]) is True


@pytest.mark.parametrize(
    ("board", "goal"),
    [
        ("1 1 3/4 5 6/7 8 0", "standard"),
        ("hello", "standard"),
        (7, "standard"),
        ("1 2/3 0", "1 2 3/4 5 6/7 8 0"),
        ("1 2/3 0", None),
    ],
)
def test_is_solvable_gives_no_answer_where_there_is_none(board, goal):
    with pytest.raises(AuditError):
        is_solvable(board, goal)


def test_board_parse_says_what_is_wrong():
    with pytest.raises(ValueError, match="1 appears twice"):
        Board.parse("1 1/3 0")


def test_the_assertion_passes_only_on_sound_solvable_boards():
    assert_all_solvable(iter(deals(50)), goal="standard")
    with pytest.raises(AssertionError, match=r"1 of 4 boards are not solvable:\n  board 4: .* is unsolvable"):
        assert_all_solvable([*deals(3), *deals(1, solvable=False)], goal="standard")
    with pytest.raises(AssertionError, match="misread"):
        assert_all_solvable([[1, 1, 2, 0]], goal="standard")
    with pytest.raises(AssertionError, match="no boards"):
        assert_all_solvable([], goal="standard")
    with pytest.raises(TypeError):
        assert_all_solvable(deals(1))


def test_run_audit_gives_a_table_and_writes_reports(tmp_path):
    (tmp_path / "boards.txt").write_text("3 1 2/4 5 6/7 8 0\n4 1 2/3 5 6/8 7 0\n1 2 3\n")
    result = run_audit([tmp_path / "boards.txt", [[1, 2], [0, 3]]], goal="standard", trials={"2x2": 1})
    assert result.conclusion == "inconclusive"
    assert result.trials["verdict"].tolist() == ["solvable", "solvable", "misread", "solvable"]
    assert result.trials["source"].tolist() == ["boards.txt:1", "boards.txt:2", "boards.txt:3", "board 2"]
    assert result.trials["inversions"].dropna().tolist() == [2, 4, 0]
    result.write(tmp_path / "out")
    assert run_audit(tmp_path / "out" / "trials.csv").trials["verdict"].equals(result.trials["verdict"])


SOLVED = [[1, 2, 3], [4, 5, 6], [7, 8, 0]]
SWAPPED = [[1, 2, 3], [4, 5, 6], [8, 7, 0]]


def with_a_missing_blank(rows):
    return pd.DataFrame(rows).replace(0, np.nan)


@pytest.mark.parametrize(
    "form",
    [
        pd.DataFrame,
        with_a_missing_blank,
        lambda rows: with_a_missing_blank(rows).astype("Int64"),
        lambda rows: pd.DataFrame(rows, columns=[2, 1, 0], index=[*"cba"]),
        lambda rows: pd.DataFrame(rows).astype(str),
        lambda rows: pd.DataFrame([np.ravel(rows)]),
        lambda rows: pd.Series(np.ravel(rows), index=range(9, 0, -1)),
        lambda rows: np.array(rows, dtype=float),
        lambda rows: map(tuple, rows),
    ],
)
def test_a_board_is_judged_by_its_values(form):
    assert is_solvable(form(SOLVED)) is True
    assert is_solvable(form(SWAPPED)) is False
    assert is_solvable(SWAPPED, goal=form(SWAPPED)) is True
    assert_all_solvable([form(SOLVED)], "standard")


@pytest.mark.parametrize("form", [list, np.array, pd.DataFrame, with_a_missing_blank, np.ravel])
def test_one_board_is_not_taken_for_a_list_of_boards(form):
    rows = [[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12], [13, 15, 14, 0]]
    assert run_audit(form(rows), "standard").trials["verdict"].tolist() == ["unsolvable"]


@pytest.mark.parametrize(
    "table",
    [
        pd.DataFrame({"trial": [1, 2], "board": ["1 2 3/4 5 6/7 0 8", "1 2 3/4 5 6/8 7 0"]}),
        pd.DataFrame({"board": [[[1, 2, 3], [4, 5, 6], [7, 0, 8]], SWAPPED]}),
        pd.DataFrame([[1, 2, 3, 4, 5, 6, 7, 0, 8], np.ravel(SWAPPED)]),
        np.array([[1, 2, 3, 4, 5, 6, 7, 0, 8], np.ravel(SWAPPED)]),
        pd.Series(["1 2 3/4 5 6/7 0 8", "1 2 3/4 5 6/8 7 0"]),
    ],
)
def test_a_table_holds_one_board_a_row(table, tmp_path):
    result = run_audit(table, "standard")
    assert result.trials["verdict"].tolist() == ["solvable", "unsolvable"]
    result.write(tmp_path)
    assert run_audit(result.trials).trials["verdict"].tolist() == ["solvable", "unsolvable"]
    with pytest.raises(AssertionError, match="1 of 2 boards"):
        assert_all_solvable(table, "standard")


def test_a_frames_goal_column_is_followed():
    table = pd.DataFrame({"board": ["1 2 3/4 5 6/8 0 7"], "goal": ["1 2 3/4 5 6/8 7 0"]})
    assert run_audit(table).trials["verdict"].tolist() == ["solvable"]


@pytest.mark.parametrize(
    ("size", "shape"),
    [(4, [4, 4]), (np.int64(4), [4, 4]), ("4", [4, 4]), ((2, 8), [2, 8]), ([8, 2], [8, 2]), ("2x8", [2, 8])],
)
def test_a_size_in_any_form(size, shape):
    result = run_audit([[*range(1, 16), 0]], "standard", size=size, trials={(4, 4): 1})
    assert result.trials[["rows", "cols"]].to_numpy().tolist() == [shape]


@pytest.mark.parametrize(
    "junk",
    [
        object(),
        3.5,
        -1,
        1j,
        b"\xff",
        {1, 2, 3, 0},
        {1: 2},
        (4, "4"),
        [[[[1]]]],
        np.array(3.5),
        np.eye(3),
        len,
        "\0",
    ],
    ids=lambda junk: type(junk).__name__,
)
def test_whatever_cannot_be_taken_is_an_audit_error(junk):
    for call in (
        lambda: is_solvable(junk),
        lambda: is_solvable(SOLVED, junk),
        lambda: is_solvable(SOLVED, size=junk),
        lambda: run_audit([SOLVED], protocol=junk),
        lambda: run_audit([SOLVED], trials=junk),
        lambda: Board.parse(junk),
    ):
        with pytest.raises(AuditError):
            call()
    with pytest.raises((AuditError, AssertionError)):
        assert_all_solvable(junk, "standard")
    with contextlib.suppress(AuditError):
        assert run_audit(junk).conclusion == "inconclusive"


def test_an_endless_board_is_refused():
    with pytest.raises(AuditError):
        is_solvable(itertools.count())


def test_the_public_board_equals_the_one_that_the_package_makes():
    assert {Board.parse("１，２／３，＿")} == {named_goal("standard", Size(2, 2))}


def one_game(moves):
    board, chance = Board.parse(deals(1)[0]), random.Random(1)
    for _ in range(moves):
        yield (board := board.swapped(board.blank, chance.choice(neighbours(board.size)[board.blank])))


@pytest.mark.parametrize("boards", [[SOLVED] * 20, list(one_game(100))], ids=["solved", "one game"])
def test_the_assertion_warns_when_nearly_nothing_is_a_deal(boards):
    with pytest.warns(UserWarning, match="nearly none of the .* is a new deal") as caught:
        assert_all_solvable(boards, "standard")
    assert caught[0].filename == __file__


@pytest.mark.filterwarnings("error")
def test_the_assertion_is_silent_on_real_deals():
    assert_all_solvable([*deals(20), SOLVED], "standard")
    assert_all_solvable(["1 2/0 3", "0 2/1 3", "2 0/1 3", "1 2/3 0", "3 1/2 0", "2 3/0 1"], "standard")


def test_pieces_that_count_from_zero_need_their_blank_and_are_never_accused():
    boards = [[(tile - 1) % 16 for tile in Board.parse(text).tiles] for text in deals(40)]
    assert_all_solvable(boards, "standard", blank=15)
    assert all(is_solvable(board, blank=15) for board in boards)
    assert run_audit(boards, "standard", blank=15).conclusion == "consistent"
    assert [question["id"] for question in run_audit(boards, "standard").questions] == ["numbering"]
    with pytest.raises(AssertionError, match=r"^Which number is the blank.*blank=\.$"):
        assert_all_solvable(boards, "standard")


@pytest.mark.parametrize("blank", ["15", -1, 1.5])
def test_a_blank_that_is_no_number_is_refused(blank):
    with pytest.raises(AuditError, match="blank must be"):
        is_solvable("1 2/3 0", blank=blank)


def test_a_goal_inside_a_board_is_refused_and_never_dropped():
    with pytest.raises(AuditError, match="more than one board"):
        is_solvable("2 8 3/1 6 4/7 0 5 -> 1 2 3/8 0 4/7 6 5")
