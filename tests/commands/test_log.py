import os
import re
import signal
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from audit import run_audit
from tests.deals import deals
from tests.messages.english import english_in
from tests.running import in_a_new_process

if sys.platform != "win32":
    import pexpect

UP, LEFT, BACKSPACE = "\x1b[A", "\x1b[D", "\x7f"
SMALL, LARGE = deals(10, side=3), deals(10)
BAD, BAD_MISTYPED = "2 1 3/4 5 6/7 0 8", "1 2 3/4 5 6/7 0 8"
IMPOSSIBLE = "1 2 3/4 4 6/7 8 0"


@pytest.fixture
def log(root, tmp_path):
    if sys.platform == "win32":
        pytest.skip("Windows has no pty")
    children = []

    def start(*flags):
        environment = {**os.environ, "PYTHONPATH": str(root), "PYTHONUTF8": "1", "TERM": "xterm"}
        arguments = ["-m", "audit", "log", "log.csv", "--out", "out", *flags]
        children.append(
            pexpect.spawn(
                sys.executable, arguments, cwd=tmp_path, env=environment, encoding="utf-8", timeout=90
            )
        )
        children[-1].delaybeforesend = None
        return children[-1]

    yield start
    for child in children:
        child.close(force=True)


def talk(child, *turns):
    """Answer each prompt in turn, and give all that was shown up to the last."""
    shown = ""
    for prompt, answer in zip(turns[::2], turns[1::2], strict=True):
        child.expect_exact(prompt)
        shown += child.before
        child.sendline(answer)
    return shown


def finish(child):
    shown = talk(child, "> ", "q")
    child.expect(pexpect.EOF)
    child.close()
    return shown + child.before


def logged(tmp_path, *columns):
    return run_audit(tmp_path / "log.csv").trials[list(columns)].to_numpy().tolist()


def test_twenty_trials_with_a_typo_an_undo_a_kill_and_a_resume(log, cli, tmp_path):
    child = log("--protocol", "twenty-trials")
    talk(child, "Goal> ", "standrd")
    assert "did you mean standard" in talk(child, "Goal> ", "standard")
    talk(child, "Board 1> ", "1 2 3 4 5 6 7 8")
    assert "Not recorded" in talk(child, "Board 1> ", LARGE[0], "Board 2> ", "u")
    for number, board in enumerate(SMALL, start=1):
        talk(child, f"Board {number}> ", board.replace("/", " "))
    child.expect_exact("Board 11> ")
    child.kill(signal.SIGKILL)
    assert logged(tmp_path, "board", "goal_source") == [[board, "detected"] for board in SMALL]

    child = log("--protocol", "twenty-trials")
    shown = ""
    for number, board in enumerate(LARGE, start=11):
        first, *rest = board.split("/")
        shown += talk(
            child, f"Board {number}> ", first, "row 2> ", rest[0], "row 3> ", rest[1], "row 4> ", rest[2]
        )
    assert "3x3: 10 of 10, 4x4: 7 of 10" in shown
    assert "Goal> " not in shown
    assert "CONSISTENT" in finish(child)
    assert child.exitstatus == 0
    assert logged(tmp_path, "board") == [[board] for board in SMALL + LARGE]

    assert (
        cli("run", "log.csv", "--protocol", "twenty-trials", "--out", "again", cwd=tmp_path).returncode == 0
    )
    for name in ("trials.csv", "summary.json", "report.html"):
        assert (tmp_path / "again" / name).read_bytes() == (tmp_path / "out" / name).read_bytes()


def test_an_unsolvable_is_on_disk_at_once_and_confirmed_blind(log, tmp_path):
    child = log("--goal", "standard")
    talk(child, "Board 1> ", BAD)
    child.expect_exact("Again> ")
    assert BAD not in child.before.partition("\x1b[2J\x1b[3J")[2] != ""
    assert logged(tmp_path, "verdict", "confirmed") == [["unsolvable", False]]
    child.sendline(BAD)
    talk(child, "top right", "3")
    finish(child)
    assert (child.exitstatus, logged(tmp_path, "verdict", "confirmed")) == (1, [["unsolvable", True]])
    assert "Typed twice" in (tmp_path / "out/report.html").read_text(encoding="utf-8")


def test_typings_that_differ_are_not_settled_by_parity(log, tmp_path):
    child = log("--goal", "standard")
    talk(child, "Board 1> ", BAD, "Again> ", BAD_MISTYPED, "top right", "3")
    shown = talk(child, "Again> ", BAD)
    assert "row 1, column 1 was 2 and is now 1" in shown
    talk(child, "top right", "3")
    finish(child)
    assert logged(tmp_path, "board", "confirmed") == [[BAD, True]]


def test_the_next_deals_typed_at_a_second_look_are_kept_and_replace_nothing(log, tmp_path):
    child, other_bad = log("--goal", "standard"), "8 0 7/6 5 4/3 1 2"
    talk(child, "Board 1> ", BAD, "Again> ", other_bad, "Again> ", SMALL[0])
    assert "look 2" in talk(child, "Board 4> ", SMALL[1])
    finish(child)
    assert logged(tmp_path, "board", "confirmed") == [
        [board, False] for board in (BAD, other_bad, *SMALL[:2])
    ]


def test_a_habit_of_reading_by_columns_is_caught(log, tmp_path):
    by_rows, by_columns = "3 1 2/4 5 6/7 8 0", "3 4 7/1 5 8/2 6 0"
    child = log("--goal", "standard")
    talk(child, "Board 1> ", by_columns, "Again> ", by_columns, "top right", "2")
    assert "reading by columns" in talk(child, "Again> ", by_rows)
    talk(child, "top right", "2", "Again> ", by_rows, "top right", "2")
    finish(child)
    assert logged(tmp_path, "board", "verdict") == [[by_rows, "solvable"]]


def test_an_impossible_set_is_a_typo_or_once_confirmed_malformed(log, tmp_path):
    child = log("--goal", "standard")
    talk(child, "Board 1> ", IMPOSSIBLE, "Again> ", BAD_MISTYPED, "top right", "3")
    talk(child, "Board 2> ", IMPOSSIBLE, "Again> ", IMPOSSIBLE, "top right", "3")
    talk(child, "Board 3> ", IMPOSSIBLE, "Again> ", "")
    finish(child)
    assert logged(tmp_path, "verdict") == [["solvable"], ["malformed"], ["misread"]]


def test_a_typed_goal_serves_its_size_and_another_size_is_asked_about(log, tmp_path):
    child = log()
    talk(child, "Goal> ", "1 2 3", "row 2> ", "4 5 6", "row 3> ", "7 8 0", "Board 1> ", SMALL[0])
    talk(child, "Board 2> ", deals(1, solvable=False)[0], "Goal> ", "blank-first")
    finish(child)
    assert logged(tmp_path, "verdict", "goal_source") == [["solvable", "detected"]] * 2


def test_a_goal_that_is_replaced_before_the_first_board_changes_no_evidence(log, tmp_path):
    child = log()
    talk(child, "Goal> ", "snail", "Board 1> ", "goal snake", "Board 1> ", BAD, "Board 2> ", "goal standard")
    finish(child)
    summary = (tmp_path / "out/summary.json").read_text(encoding="utf-8")
    assert re.findall(r"replaced the 3x3 goal (\w+)", summary) == ["snake"]


def test_a_persons_own_working_is_checked(log, tmp_path):
    child = log("--goal", "standard", "--by-hand")
    talk(
        child,
        "Board 1> ",
        "12 5 9 7/1 6 13 4/15 3 8 10/2 14 11 0",
        "Inversions> ",
        "63",
        "bottom> ",
        "1",
        "y/n> ",
        "n",
    )
    assert "the blank was counted as 0" in finish(child)
    assert "the blank was counted as 0" in logged(tmp_path, "slip")[0][0]


def test_a_line_is_edited_with_the_arrow_keys_and_recalled(log, tmp_path):
    child = log("--goal", "standard")
    talk(child, "Board 1> ", f"3 1 2/4 5 6/7 9 0{LEFT * 2}{BACKSPACE}8")
    talk(child, "Board 2> ", f"{UP}{BACKSPACE * 3}0 8", "Board 3> ", BAD)
    talk(child, "Again> ", UP)  # brings nothing back, so the board is left unconfirmed
    finish(child)
    assert logged(tmp_path, "board", "confirmed") == [
        [board, False] for board in ("3 1 2/4 5 6/7 8 0", "3 1 2/4 5 6/7 0 8", BAD)
    ]


def test_any_entry_is_listed_mended_removed_and_confirmed_after_a_restart(log, tmp_path):
    child = log("--goal", "snake")
    talk(child, "Board 1> ", "goal standard", "Board 1> ", BAD, "Again> ", "")
    talk(child, "Board 2> ", SMALL[0], "Board 3> ", SMALL[1], "Board 4> ", "remove 2")
    child.expect_exact("Board 4> ")
    child.kill(signal.SIGKILL)

    child = log()
    assert "look 1" in talk(child, "Board 4> ", "list")
    listed = talk(child, "Board 4> ", "edit 3")
    assert f"1  {BAD}  unsolvable  typed once" in listed
    assert f"2  {SMALL[0]}  removed" in listed
    talk(child, "Edit 3> ", SMALL[2], "Board 4> ", "restore 2", "Board 4> ", "look 1")
    talk(child, "Again> ", BAD, "top right", "3")
    finish(child)
    assert logged(tmp_path, "board", "verdict", "confirmed", "first_reading") == [
        [BAD, "unsolvable", True, ""],
        [SMALL[0], "solvable", False, ""],
        [SMALL[2], "solvable", False, SMALL[1]],
    ]


def test_the_dialogue_in_japanese_lines_up(log, tmp_path):
    child = log("--lang", "ja", "--protocol", "twenty-trials")
    shown = talk(child, "完成形> ", SMALL[0], "y/n> ", "いいえ", "完成形> ", "標準")
    shown += talk(child, "盤面 1> ", "３　１　２", "\n 2行目> ", "４・５・６", "3行目> ", "７　８　空")
    shown += talk(child, "盤面 2> ", BAD, "再入力> ", "", "盤面 3> ", "?", "盤面 3> ", "一覧")
    shown += talk(child, "盤面 3> ", "削除 2")
    assert f"1  3 1 2/4 5 6/7 8 0  解ける配置\r\n  2  {BAD}  解けない配置  未確認" in shown
    assert "、4x4: " in shown
    assert english_in(shown + finish(child)) == []
    assert logged(tmp_path, "board") == [["3 1 2/4 5 6/7 8 0"]]


def test_piped_boards_are_taken_with_no_questions(cli, tmp_path):
    done = cli(
        "log", "log.csv", stdin=f"goal: standard\n{SMALL[0]}\n\n=1+1\n{IMPOSSIBLE}\n{BAD}\n", cwd=tmp_path
    )
    assert done.returncode == 1
    assert logged(tmp_path, "verdict", "confirmed") == [
        [word, False] for word in ("solvable", "unreadable", "misread", "unsolvable")
    ]
    assert ",'=1+1," in (tmp_path / "log.csv").read_text(encoding="utf-8")
    clash = cli("log", "log.csv", "--goal", "snail", cwd=tmp_path)
    assert (clash.returncode, "contradicts" in clash.stderr) == (2, True)
    assert "snail" not in (tmp_path / "log.csv").read_text(encoding="utf-8")


def test_writers_at_the_same_time_lose_no_entry(tmp_path):
    batches = [deals(25, seed=seed) for seed in (1, 2)]
    with ThreadPoolExecutor() as pool:
        runs = pool.map(
            lambda n: in_a_new_process(
                "log", "log.csv", "--out", n, stdin="\n".join(batches[n]), cwd=tmp_path
            ),
            (0, 1),
        )
    assert [done.returncode for done in runs] == [0, 0]
    assert sorted(board for [board] in logged(tmp_path, "board")) == sorted(batches[0] + batches[1])
