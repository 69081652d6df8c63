"""The product against other people's screenshots and files, scored through its command line."""

import json
import os
import shlex
import subprocess
import sys

import pytest

from audit import run_audit


@pytest.mark.parametrize(
    ("part", "at_least"),
    [
        ("typed", 100),
        ("deals", 95),
        ("apps", 98),
        ("apps --alone", 90),
        ("picture", 95),
        ("wild", 85),
        ("noboard", 100),
    ],
)
def test_the_score_with_nothing_wrong(shared, root, part, at_least):
    product = shlex.join([sys.executable, "-m", "audit"])
    command = [
        sys.executable,
        shared / "score.py",
        *part.split(),
        "--at-least",
        str(at_least),
        "--command",
        product,
        "-v",
    ]
    done = subprocess.run(
        command, env={**os.environ, "PYTHONPATH": str(root)}, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_game_with_no_parity_check_is_faulty(shared):
    assert run_audit(shared / "screenshots/apps/lobanovamary-gem-puzzle/shots").conclusion == "faulty"


def test_a_blank_first_goal_is_detected(shared):
    result = run_audit(shared / "screenshots/apps/fumio68-jsgames/shots")
    assert result.conclusion == "consistent"
    assert {(trial.goal[:5], trial.goal_source) for trial in result.trials.itertuples()} == {
        ("0 1 2", "detected")
    }


def test_a_game_numbered_from_the_bottom_is_not_blamed(shared, tmp_path):
    deals = shared / "screenshots/apps/freegames-tiles/deals.txt"
    run_audit(deals).write(tmp_path)
    summary = json.loads((tmp_path / "summary.json").read_text(encoding="utf-8"))
    assert summary["conclusion"] == "check-goal"
    assert "bottom-up" in summary["sizes"][0]["suggested_goals"]
    assert run_audit(deals, goal="bottom-up").conclusion == "consistent"
