"""A conclusion needs evidence for the numbering and for the sample, as well as for the goal."""

import random

import pytest

from audit.pipeline import Request
from audit.puzzle.board import Board
from audit.readings.collection import Readings
from audit.readings.found import Reading
from audit.readings.values import Detail
from audit.report.bug_report import bug_report
from audit.report.steps import next_steps
from audit.report.story import headline
from tests.deals import as_text, deals

GOAL = {"goals": ["standard"]}
SOLVED = "1 2 3/4 5 6/7 8 0"


def from_zero(board):
    return " ".join(str((int(tile) - 1) % 16) for tile in board.replace("/", " ").split())


def played(moves):
    chance, tiles, positions = random.Random(1), [4, 1, 2, 5, 7, 8, 3, 0, 6], []
    for _ in range(moves):
        positions.append(as_text(tiles, 3))
        blank = tiles.index(0)
        cell = chance.choice(
            [at for at in range(9) if abs(at // 3 - blank // 3) + abs(at % 3 - blank % 3) == 1]
        )
        tiles[blank], tiles[cell] = tiles[cell], 0
    return positions


def test_boards_numbered_from_zero_are_asked_about_before_any_blame(audit_of):
    boards = [from_zero(board) for board in deals(12)]
    asked = audit_of(boards, **GOAL)
    assert asked.conclusion == "check-goal"
    assert [answer.arguments for answer in asked.questions[0].answers] == [
        ("--blank", "15"),
        ("--blank", "0"),
    ]
    assert audit_of(boards, blank=0, **GOAL).conclusion == "faulty"
    stated = audit_of(boards, blank=15, **GOAL)
    assert stated.conclusion == "consistent"
    assert [str(trial.result) for trial in stated.trials()] == deals(12)


def test_a_goal_that_every_board_fails_is_doubted_in_the_headline(audit_of):
    assert "the goal may be the mistake" in str(headline(audit_of(deals(8, solvable=False), **GOAL)))
    assert "may be the mistake" not in str(headline(audit_of(deals(8, solvable=False) + deals(1), **GOAL)))


def test_solved_boards_are_no_deals(audit_of):
    assert audit_of([SOLVED] * 20, **GOAL).conclusion == "inconclusive"
    assert audit_of([SOLVED], **GOAL).conclusion == "consistent"
    assert audit_of([SOLVED] * 20 + deals(1, side=3, solvable=False), **GOAL).conclusion == "faulty"


def test_the_positions_of_one_game_are_one_trial(audit_of):
    audit = audit_of(played(420), protocol="release-gate", **GOAL)
    assert (audit.conclusion, audit.sizes[0].counted_trials) == ("inconclusive", 1)
    assert any(step.command.startswith("slide-audit trace") for step in next_steps(audit))


def test_a_copied_file_is_no_second_failure(tmp_path):
    for number, board in enumerate([*deals(3), *deals(1, solvable=False) * 2]):
        (tmp_path / f"{number}.txt").write_text(board)
    audit = Request(["standard"]).audit([tmp_path])
    assert "1 of 4 at 4x4" in str(headline(audit))
    assert "3.txt" in str(bug_report(audit))
    assert "4.txt" not in str(bug_report(audit))


def test_impossible_sets_in_every_deal_are_no_typos(audit_of):
    boards = [board.replace("15", "14") for board in deals(40)]
    audit = audit_of(boards, **GOAL)
    assert audit.conclusion == "inconclusive"
    assert [finding.id for finding in audit.sizes[0].findings] == ["impossible-tiles"]
    exact = audit_of(boards, exact=True, **GOAL)
    assert (exact.conclusion, exact.counts["malformed"]) == ("faulty", 40)


@pytest.mark.parametrize(
    ("first", "disclosed"),
    [
        ("1 3 2/4 5 6/7 8 0", ["change-corrected"]),
        ("3 1 1/4 5 6/7 8 0", ["change-mended-impossible"]),
        ("3 1 ?/4 5 6/7 8 0", []),
        ("2 3 1/4 5 6/7 8 0", []),
    ],
)
def test_a_correction_is_disclosed_if_it_helps_the_game(first, disclosed):
    readings = Readings()
    readings.add(Reading("log.csv:2", Board.parse("3 1 2/4 5 6/7 8 0"), Detail(first_reading=first)))
    assert [change.message.code for change in Request().judge(readings).changes] == disclosed
