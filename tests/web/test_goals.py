"""The folder's goal, through the routes. `run` must see what the page sees."""

import json
import shutil
from functools import partial

import pytest
from PIL import Image

from audit import run_audit
from audit.pipeline import Request
from tests.deals import deals

STANDARD, SNAKE = "1 2 3/4 5 6/7 8 0", "1 2 3/6 5 4/7 8 0"
GOOD, BAD = deals(3, side=3), deals(3, side=3, solvable=False)


def goals(folder):
    return run_audit(folder).trials[["goal", "goal_source"]].to_numpy().tolist()


def test_a_typed_goal_replaces_a_name_for_its_size_only(client, folder):
    page = client()
    page.do("set-goal", goal="snake")
    for board in (GOOD[0], BAD[0], deals(1)[0]):
        page.do("add-board", board=board)
    client().do("set-goal", goal=STANDARD)
    result = run_audit(folder)
    assert result.conclusion == "faulty"
    assert result.trials["verdict"].tolist()[:2] == ["solvable", "unsolvable"]
    assert result.trials["goal"].tolist() == [STANDARD, STANDARD, "1 2 3 4/8 7 6 5/9 10 11 12/0 15 14 13"]
    assert goals(folder / "log.csv") == goals(folder)


def test_a_second_winning_pattern_is_an_explicit_choice(client, folder):
    page = client()
    page.do("set-goal", goal="standard")
    for board in (GOOD[0], BAD[0]):
        page.do("add-board", board=board)
    page.do("set-goal", goal=SNAKE, also="yes")
    assert goals(folder) == [[STANDARD, "given"], [SNAKE, "given"]]
    assert "no board could fail" in page.shown()
    page.do("set-goal", goal="standard")
    assert run_audit(folder).conclusion == "faulty"


def test_a_replaced_goal_can_be_brought_back_and_corrected(client, folder):
    page = client()
    page.do("add-board", board=GOOD[0])
    page.do("set-goal", goal=SNAKE)
    snake = page.key("log.csv:3")
    page.do("set-goal", goal=STANDARD)
    for _ in range(2):
        client().do("bring-back", key=snake)
        assert goals(folder) == [[SNAKE, "given"]]
    page.do("correct", key=snake, board="snail")
    assert goals(folder) == [["1 2 3/8 0 4/7 6 5", "given"]]
    page.do("set-aside", key=page.key("log.csv:5"))
    assert goals(folder) == [[STANDARD, "assumed"]]


def test_a_goal_goes_and_comes_back_with_its_file(client, folder):
    page = client()
    page.do("add-board", board=GOOD[0])
    page.upload("goal.txt", SNAKE.encode())
    page.do("set-aside", key=page.key("goal.txt"))
    assert goals(folder) == [[STANDARD, "assumed"]]
    page.do("bring-back", key=page.key("goal.txt"))
    assert goals(folder) == [[SNAKE, "detected"]]


def test_a_pasted_goal_replaces_a_name_and_the_terminal_finds_it(client, folder, shots):
    page = client()
    page.do("set-goal", goal="snake")
    page.do("add-board", board=GOOD[0])
    key = page.upload("image.png", shots / "goal-3x3.png", "goal")["key"]
    assert [goal for goal, _ in goals(folder) + goals(folder / "log.csv")] == [STANDARD] * 2
    page.do("correct", key=key, board=SNAKE)
    assert [goal for goal, _ in goals(folder) + goals(folder / "log.csv")] == [SNAKE] * 2
    page.do("set-aside", key=key)
    assert goals(folder) == goals(folder / "log.csv") == [[STANDARD, "assumed"]]


def test_a_goal_on_the_page_overrules_an_image_until_that_is_chosen_again(client, folder, put):
    put("goal-3x3.png")
    put("02.png")
    page = client()
    page.do("set-goal", goal="snake")
    assert goals(folder) == [[SNAKE, "given"]]
    assert "overruled" in page.shown()
    page.do("make-goal", key=page.key("goal-3x3.png"))
    assert [goal for goal, _ in goals(folder)] == [STANDARD]


def test_a_shuffled_goal_waits_for_an_answer(client, folder, shots, truth):
    page = client()
    page.do("set-goal", goal="standard")
    page.do("add-board", board=GOOD[0])
    assert page.do("set-goal", goal=BAD[0])["ask"] == "sure"
    key = page.upload("image.png", shots / "01.png", "goal")["key"]
    assert "Is it really the goal?" in client().shown()
    assert goals(folder) == [[STANDARD, "given"]]
    page.do("make-trial", key=key)
    assert run_audit(folder).trials["board"].tolist() == [truth["01.png"], GOOD[0]]
    page.do("make-goal", key=key)
    assert [goal for goal, _ in goals(folder)] == [truth["01.png"]]


def test_an_unreadable_goal_never_blocks_a_good_one(client, folder, shots):
    page = client()
    page.upload("image.png", shots / "14.png", "goal")
    assert "key" in page.do("add-board", board=deals(1)[0])
    assert "On its card below" in page.shown()
    assert "--" not in page.shown()
    page.upload("image.png", shots / "goal-4x4.png", "goal")
    assert run_audit(folder).conclusion == "consistent"


def test_a_goal_that_contradicts_the_command_is_refused(client, folder):
    answer = client(goals=["standard"]).do("set-goal", goal="snake")
    assert answer["problem"]
    assert "--" not in answer["message"]
    assert not (folder / "log.csv").exists()


def test_the_goal_of_format_1_moves_to_the_log_at_the_first_change(client, folder, root):
    shutil.copytree(root / "tests/formats/1/folder", folder, dirs_exist_ok=True)
    (folder / "covered.png").unlink()  # slow to read
    before = run_audit(folder).trials[["board", "verdict", "goal"]]
    page = client()
    assert "stray.png" in page.shown()
    page.do("set-goal", goal="3x3=standard")
    assert "goals" not in json.loads((folder / "corrections.json").read_bytes())
    assert run_audit(folder).trials[["board", "verdict", "goal"]].equals(before)


def test_the_page_goes_on_with_a_log_of_another_name(client, folder, cli, tmp_path):
    cli("log", folder / "mine.csv", "--goal", "snake", "--out", tmp_path / "out", stdin=GOOD[0])
    page = client()
    page.do("set-goal", goal="standard")
    page.do("add-board", board=GOOD[1])
    assert not (folder / "log.csv").exists()
    assert goals(folder / "mine.csv") == [[STANDARD, "given"]] * 2


def told(folder):
    """The changes of the evidence, and the notices."""
    audit = Request().audit([folder])
    return [str(change.message) for change in audit.changes], [*map(str, audit.notices)]


@pytest.mark.parametrize("typed", [0, 2])
def test_an_old_copy_of_the_log_is_refused_and_leaves_the_goal(client, folder, typed):
    page = client()
    page.do("set-goal", goal="snake")
    for board in GOOD[:typed]:
        page.do("add-board", board=board)
    old = (folder / "log.csv").read_bytes()
    page.do("set-goal", goal="standard")
    page.do("add-board", board=GOOD[2])
    assert "a copy of this folder's log" in page.upload("log.csv", old)["message"]
    assert goals(folder) == [[STANDARD, "given"]] * (typed + 1)


@pytest.mark.parametrize("boards", [[], GOOD[:1]])
def test_a_log_from_elsewhere_leaves_the_chosen_goal(client, folder, boards):
    page = client()
    page.do("set-goal", goal="standard")
    page.do("add-board", board=GOOD[2])
    rows = ["trial,board,goal,confirmed,time,goal_source", ",,snake,,,given"]
    page.upload("hers.csv", "\n".join([*rows, *(f"1,{board},,,," for board in boards)]).encode())
    assert goals(folder) == [[STANDARD, "given"]] * (len(boards) + 1)
    assert told(folder)[0] == [
        "The 3x3 goal snake, from game/hers.csv:2, is set aside. The goal in use is standard."
    ]


@pytest.mark.parametrize("is_chosen_first", [True, False])
def test_a_tables_own_goal_is_said_to_give_way_and_not_to_be_replaced(client, folder, is_chosen_first):
    page = client()
    steps = [partial(page.do, "set-goal", goal="standard"), partial(page.do, "add-board", board=GOOD[0])]
    for step in steps if is_chosen_first else reversed(steps):
        step()
    page.upload("hers.csv", f"trial,board,goal\n,,snake\n1,{GOOD[1]},\n".encode())
    said = ["The 3x3 goal snake, from game/hers.csv:2, gives way to the goal that a person chose, standard."]
    assert told(folder) == (([], said) if is_chosen_first else (said, []))


def test_choices_before_any_trial_are_no_change_of_the_evidence_and_later_ones_are(client, folder, shots):
    page = client()
    page.do("set-goal", goal="snake")
    page.do("set-goal", goal="snail")
    key = page.upload("image.png", shots / "goal-3x3.png")["key"]
    page.do("make-goal", key=key)
    page.do("correct", key=key, board=SNAKE)
    page.do("set-aside", key=key)
    key = page.upload("image.png", shots / "goal-4x4.png", "goal")["key"]
    page.do("correct", key=key, board="1 2 3 4/5 6 7 8/9 10 11 12/13 14 0 15")
    page.do("set-goal", goal="3x3=standard")
    page.do("make-trial", key=page.upload("image.png", shots / "02.png", "goal")["key"])
    assert told(folder) == ([], [])
    page.do("set-goal", goal="3x3=snake")
    [change] = told(folder)[0]
    assert change.startswith("A person replaced the 3x3 goal standard")


def test_a_mistyped_goal_is_not_told_to_mark_its_corners(client, folder):
    (folder / "boards.txt").write_text(f"goal: 1 2 3/4 5 5/7 8 0\n{GOOD[0]}", encoding="utf-8")
    shown = client().shown()
    assert "correct it or remove it" in shown
    assert "corners" not in shown


def test_a_goal_that_was_never_read_has_no_first_reading_to_tell_of(client, folder):
    Image.new("RGB", (200, 200), "grey").save(folder / "goal.png")
    page = client()
    page.do("add-board", board=GOOD[0])
    page.do("correct", key=(key := page.key("goal.png")), board=STANDARD)
    assert "Undo my correction" in (shown := page.shown(open=key))
    assert "It was first" not in shown
    assert told(folder)[0] == [
        f"The goal in game/goal.png could not be read, and a person typed it as {STANDARD}."
    ]
