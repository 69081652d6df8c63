"""Files in each released format keep opening, whole."""

import json

from audit import run_audit
from audit.pipeline import Request
from audit.store.folder import Store

VERDICTS = ["unsolvable", "solvable", "unsolvable", "malformed", "misread", "unreadable"]


def holds(new, old):
    """Whether all that an old summary said is still there. Its sentences may be reworded."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], old[key]) for key in old.keys() - {"message", "summary"})
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def test_a_log_corrections_and_a_protocol_of_format_1(root, tmp_path):
    stored = root / "tests/formats/1"
    result = run_audit(stored / "folder", protocol=stored / "protocol.toml")
    assert result.trials["verdict"].tolist() == VERDICTS
    assert result.trials["confirmed"].tolist() == [True, False, True, True, False, False]
    assert "counted as 0" in result.trials["slip"][1]
    result.write(tmp_path)
    new, old = (
        json.loads((folder / "summary.json").read_text(encoding="utf-8")) for folder in (tmp_path, stored)
    )
    assert old["set_aside"] == [{"source": "folder/stray.png", "read_as_unsolvable": True}]
    assert holds(new, old)


def test_the_report_of_a_folder_of_format_2(root, tmp_path):
    stored = root / "tests/formats/2"
    result, again = run_audit(stored / "mended"), run_audit(stored / "report/trials.csv")
    columns = ["board", "goal", "verdict", "confirmed", "first_reading"]
    assert again.trials[columns].equals(result.trials[columns])
    assert again.conclusion == result.conclusion == "faulty"
    result.write(tmp_path)
    assert holds(
        *(json.loads((folder / "summary.json").read_bytes()) for folder in (tmp_path, stored / "report"))
    )


def test_answers_of_format_3(root):
    result = run_audit(root / "tests/formats/3/answered")
    assert (result.conclusion, result.questions) == ("consistent", [])
    assert result.trials.groupby(["from_input", "rows", "cols"]).size().to_dict() == {
        ("answered/app.log", 4, 4): 8,
        ("answered/sub/wide.txt", 2, 8): 14,
    }


def test_choices_before_any_trial_of_format_4(root):
    folder = root / "tests/formats/4/early"
    audit = Request().audit([folder])
    assert [str(goal.goal) for goal in audit.readings.set_aside_goals] == [
        "1 2 3/6 5 4/7 8 0",
        "1 2 3/6 5 4/7 8 0",
        "snail",
    ]
    assert (audit.conclusion, audit.changes) == ("consistent", [])
    assert [each.file for each in Store(folder).corrections().decisions if each.goal_on_load] == ["game.mp4"]


def test_a_trials_csv_that_records_its_guesses(root):
    result = run_audit(root / "tests/formats/3/trials.csv")
    assert [question["id"] for question in result.questions] == ["shape", "are-deals"]


def test_a_trials_csv_of_format_1(root):
    result = run_audit(root / "tests/formats/1/trials.csv")
    assert (result.conclusion, result.trials["verdict"].tolist()) == ("faulty", VERDICTS)
    assert result.trials["first_reading"][0].startswith("1 ? ? ?/")
