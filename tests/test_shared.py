"""The product on other people's screenshots and files. `.ci/run` scores all of them after the tests."""

import json

from audit import run_audit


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
