"""Each trial has its own goal, and no other place's goal accuses or excuses it."""

import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from audit import run_audit
from audit.pipeline import Request
from audit.report.terminal import audit_summary
from tests.deals import deals

# On 3x3, the snail lies in the other parity class.
STANDARD, SNAIL = "1 2 3/4 5 6/7 8 0", "1 2 3/8 0 4/7 6 5"
EVEN, ODD = deals(12, side=3), deals(12, side=3, solvable=False)


def write(folder, files):
    for name, lines in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
    return folder


def verdicts(result):
    return "".join(verdict[0] for verdict in result.trials["verdict"])


@pytest.mark.parametrize(
    ("files", "expected", "conclusion"),
    [
        (
            {
                "A/goal.txt": [STANDARD],
                "A/d.txt": [EVEN[0], ODD[0]],
                "B/goal.txt": [SNAIL],
                "B/d.txt": ODD[1:3],
            },
            "suss",
            "faulty",
        ),
        ({"A/d.txt": EVEN[:2], "B/goal.txt": [SNAIL], "B/d.txt": ODD[:2]}, "ssss", "consistent"),
        ({"goal.txt": [SNAIL], "A/B/d.txt": ODD[:2]}, "ss", "consistent"),
        ({"goal.txt": [SNAIL], "A/goal.txt": [STANDARD], "A/d.txt": ODD[:2]}, "uu", "faulty"),
        ({"goal.txt": [SNAIL], "goal-2.txt": [STANDARD], "d.txt": [EVEN[0], ODD[0]]}, "ss", "consistent"),
        ({"a.txt": ["goal: snail", *ODD[:2]], "b.txt": EVEN[:2]}, "ssss", "consistent"),
        ({"A/d.txt": EVEN[:3], "B/d.txt": ODD[:3]}, "sssuuu", "check-goal"),
        ({"d.txt": [STANDARD, *ODD[:3]]}, "suuu", "check-goal"),
        ({"goal.txt": [STANDARD], "goal-2.txt": ODD[:1], "d.txt": [EVEN[0], ODD[1]]}, "ss", "check-goal"),
        ({"1.txt": EVEN[:1], "2.txt": ODD[:1]}, "su", "faulty"),
        ({"d.txt": ["goal: snail", ODD[0], "goal: standard", EVEN[0], ODD[1]]}, "ssu", "faulty"),
        ({"d.txt": [ODD[0], f"goal: {SNAIL}", EVEN[0], f"goal: {STANDARD}"]}, "ss", "consistent"),
        (
            {"d.csv": ["board,goal", f"{EVEN[0]},", f"{ODD[0]},snail", f"{ODD[1]},", f"{ODD[2]},standard"]},
            "sssu",
            "faulty",
        ),
        (
            {"a.csv": ["board,goal", f"{ODD[0]},snail"], "b.csv": ["board,goal", f"{EVEN[0]},"]},
            "ss",
            "consistent",
        ),
        ({"d.log": [*EVEN[:2], f"WARN solver cannot reach goal: {ODD[0]}"]}, "ssu", "inconclusive"),
        ({"d.log": [*ODD[:2], f"INFO the solver reached goal: {SNAIL}"]}, "ss", "consistent"),
        ({"goal.txt": [STANDARD], "d.txt": [EVEN[0], ODD[0]], "solved-it.txt": [SNAIL]}, "su", "faulty"),
        ({"d.txt": EVEN[:2], "solved-it.txt": [ODD[0]]}, "ssu", "check-goal"),
        ({"goal-1.txt": [*EVEN[:4], *ODD[:2]]}, "ssssuu", "faulty"),
    ],
)
def test_the_nearest_goal_rules(tmp_path, files, expected, conclusion):
    result = run_audit(write(tmp_path / "in", files))
    assert (verdicts(result), result.conclusion) == (expected, conclusion)


def test_a_goal_file_named_from_elsewhere_rules_the_other_inputs(tmp_path):
    write(tmp_path, {"goals/goal.txt": [SNAIL], "deals/d.txt": ODD[:2]})
    assert verdicts(run_audit([tmp_path / "deals", tmp_path / "goals/goal.txt"])) == "ss"
    audit = Request().audit([tmp_path])
    assert audit.conclusion == "check-goal"
    assert "goal.txt:1: this goal judged no trial" in str(audit.notices[0])


def test_each_rows_goal_survives_trials_csv(tmp_path):
    write(tmp_path / "in", {"A/goal.txt": [SNAIL], "A/d.txt": ODD[:2], "B/d.txt": EVEN[:2]})
    run_audit(tmp_path / "in").write(tmp_path / "out")
    again = run_audit(tmp_path / "out/trials.csv").trials
    assert again["goal"].tolist() == [SNAIL, SNAIL, STANDARD, STANDARD]
    assert again["goal_source"].tolist()[2:] == ["assumed", "assumed"]


def test_a_shuffled_screenshot_named_like_a_goal_is_a_trial(root, tmp_path):
    for name, saved_as in [
        ("01.png", "solved-it.png"),
        ("02.png", "solved.png"),
        ("goal-3x3.png", "my goal.png"),
    ]:
        shutil.copy(root / "data/shots" / name, tmp_path / saved_as)
    audit = Request().audit([tmp_path])
    assert sorted(Path(source).name for source in audit.readings.sources) == ["solved-it.png", "solved.png"]
    assert [Path(goal.source).name for goal in audit.readings.goals] == ["my goal.png"]
    assert sum("If it is the goal, name it goal.png" in str(notice) for notice in audit.notices) == 2


def test_inputs_that_differ_get_their_own_counts(tmp_path):
    write(tmp_path, {"before.txt": [*EVEN[:2], *ODD[:3]], "after.txt": EVEN[2:6]})
    audit = Request(["standard"]).audit([tmp_path / "before.txt", tmp_path / "after.txt"])
    text = str(audit_summary(audit, tmp_path))
    assert "before.txt: 2 solvable, 3 unsolvable" in text
    assert "after.txt: 4 solvable" in text


NAMES = ["1", "deal", "solved-it", "solved", "goalpost", "my goal", "完成した", "deal (copy)"]
FILES = st.lists(
    st.tuples(
        st.sampled_from(["", "x/", "x/y/", "z/"]),
        st.sampled_from(NAMES),
        st.lists(st.integers(0, 11), min_size=1, max_size=6),
    ),
    min_size=1,
    max_size=5,
)


def laid_out(files, boards, game):
    """Any boards under any names, some of them again and again."""
    return {f"{game}/{folder}{name}.txt": [boards[at] for at in chosen] for folder, name, chosen in files}


@settings(max_examples=60)
@given(FILES, FILES, st.booleans(), st.booleans())
def test_sound_games_are_never_faulty(first, second, first_states, second_states):
    files = laid_out(first, EVEN, "A") | laid_out(second, ODD, "B")
    files |= {"A/goal.txt": [STANDARD]} if first_states else {}
    files |= {"B/goal.txt": [SNAIL]} if second_states else {}
    with tempfile.TemporaryDirectory() as folder:
        assert run_audit(write(Path(folder), files)).conclusion != "faulty"


@settings(max_examples=60)
@given(FILES, FILES, st.data())
def test_one_unsolvable_deal_is_never_cleared(first, second, data):
    files = laid_out(first, EVEN, "A")
    files[data.draw(st.sampled_from(sorted(files)))].append(ODD[0])
    if data.draw(st.booleans()):
        files = laid_out(first, EVEN, "A") | {f"A/{data.draw(st.sampled_from(NAMES))}.txt": [ODD[0]]}
    files |= laid_out(second, ODD, "B") | {"A/goal.txt": [STANDARD], "B/goal.txt": [SNAIL]}
    with tempfile.TemporaryDirectory() as folder:
        assert run_audit(write(Path(folder), files)).conclusion != "consistent"
