import subprocess
import sys

import numpy as np
import pytest

import audit
from audit import AuditError, Board, assert_all_solvable, is_solvable, run_audit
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
