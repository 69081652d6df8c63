import csv
import json
import shutil
import subprocess
import sys

import pytest

from audit.cli import main
from tests.deals import deals
from tests.running import in_a_new_process


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_example_shows_all_three_verdicts_and_each_is_true(cli, root, tmp_path):
    done = cli("run", "data/shots", "data/typed-log.csv", "--out", tmp_path)
    rows = rows_of(tmp_path / "trials.csv")
    truth = {row["file"]: row["board"] for row in rows_of(root / "tests/practice_truth.csv")}
    judged = {
        row["source"].removeprefix("shots/"): row["board"] for row in rows[:20] if row["verdict"] != "misread"
    }
    assert done.returncode == 1
    assert judged == {name: truth[name] for name in truth if name[0].isdigit() and name != "14.png"}
    assert {row["verdict"] for row in rows} == {"solvable", "unsolvable", "misread"}
    assert [row["goal_source"] for row in rows] == ["detected"] * 24
    assert "FAULTY" in done.stdout


@pytest.mark.parametrize(
    ("lines", "code"),
    [
        (deals(5), 0),
        (deals(4), 3),
        (deals(5, solvable=False), 1),
        ([*deals(5), "1 2 3 4 5 6 7 7 0"], 3),
        ([], 2),
    ],
)
def test_a_gate_on_standard_input(cli, tmp_path, lines, code):
    done = cli("run", "-", "--goal", "standard", "--trials", "5", stdin="\n".join(lines), cwd=tmp_path)
    assert done.returncode == code
    assert (tmp_path / "reports/stdin/report.html").exists() == (code != 2)


def test_bad_files_become_rows_and_the_rest_go_on(cli, root, tmp_path):
    folder = tmp_path / "in"
    folder.mkdir()
    shot = (root / "data/shots/02.png").read_bytes()
    for name, data in {
        "1.png": shot[:2000],
        "2.png": b"",
        "3.png": b"text",
        "4.bin": bytes(900),
        "5.txt": b"",
        "6": shot,
    }.items():
        (folder / name).write_bytes(data)
    assert cli("run", folder, "--out", tmp_path).returncode == 3
    rows = rows_of(tmp_path / "trials.csv")
    assert [row["verdict"] for row in rows] == ["unreadable"] * 5 + ["solvable"]
    assert all(row["reason"] for row in rows)


def test_a_covered_goal_image_stops_the_audit_unless_a_goal_is_given(cli, root, tmp_path):
    shutil.copy(root / "data/shots/14.png", tmp_path / "goal.png")
    (tmp_path / "boards.txt").write_text(deals(1)[0])
    done = cli("run", tmp_path, "--out", tmp_path / "out")
    assert (done.returncode, done.stdout) == (2, "")
    assert "goal.png: the goal could not be read" in done.stderr
    assert cli("run", tmp_path, "--goal", "standard", "--out", tmp_path / "out").returncode == 0


def test_a_goal_can_be_given_as_an_image(cli, tmp_path):
    done = cli("run", deals(1, solvable=False)[0], "--goal", "data/shots/goal-4x4.png", "--out", tmp_path)
    [size] = json.loads((tmp_path / "summary.json").read_text())["sizes"]
    assert (done.returncode, size["goal_source"], size["goal_names"]) == (1, "given", ["standard"])


def test_typed_boards_need_no_tesseract_and_images_say_how_to_get_it(root, tmp_path):
    # Hiding the PATH is not enough, since the usual places are searched too.
    hide = "import audit.vision.tesseract_setup as s, audit.cli, sys; s.find_tesseract = lambda: None"

    def run(name):
        command = [
            sys.executable,
            "-c",
            f"{hide}; sys.exit(audit.cli.main())",
            "run",
            name,
            "--out",
            tmp_path,
        ]
        return subprocess.run(command, cwd=root, capture_output=True, text=True, check=False)

    assert run("data/typed-log.csv").returncode == 1
    done = run("data/shots/01.png")
    assert done.returncode == 2
    assert "install" in done.stderr and "tesseract" in done.stderr.lower()


@pytest.mark.skipif(sys.platform == "win32", reason="a Windows file name cannot hold an escape code")
def test_names_stay_text_on_a_cp932_console(tmp_path):
    (tmp_path / "é\x1b[2J盤面.txt").write_text("1 1/2 0")
    done = in_a_new_process("run", tmp_path, "--out", tmp_path, env={"PYTHONIOENCODING": "cp932"})
    assert done.returncode == 3
    assert "\\xe9\\x1b[2J" in done.stdout
    assert "\x1b" not in done.stdout + done.stderr + (tmp_path / "trials.csv").read_text(encoding="utf-8")


def test_auditing_a_report_again_does_not_replace_it(cli, tmp_path):
    (tmp_path / "trials.txt").write_text(deals(1)[0])
    cli("run", "trials.txt", cwd=tmp_path)
    before = (tmp_path / "reports/trials/trials.csv").read_bytes()
    assert cli("run", "reports/trials/trials.csv", cwd=tmp_path).returncode == 0
    assert (tmp_path / "reports/trials/trials.csv").read_bytes() == before


@pytest.mark.parametrize(
    "flags",
    [["--size", "1x9"], ["--trials", "0"], ["--trials", "big=3"], ["--crop", "1,2"], ["--protocol", "no"]],
)
def test_bad_usage_exits_2(cli, flags):
    done = cli("run", "data/typed-log.csv", *flags)
    assert done.returncode == 2
    assert "Traceback" not in done.stderr


def test_an_internal_error_is_never_taken_for_a_faulty_game(monkeypatch, capsys):
    monkeypatch.setattr("audit.pipeline.analyse", lambda *_: 1 / 0)
    assert main(["check", "1 2/3 0"]) == 2
    assert "internal error" in capsys.readouterr().err


def test_source_code_gets_the_command_that_pipes_its_output(cli, tmp_path):
    (tmp_path / "my game.py").write_text("GOAL = [1, 2, 3, 4, 5, 6, 7, 8, 0]\nprint(shuffled(GOAL))\n")
    done = cli("run", "my game.py", "--out", "out", cwd=tmp_path)
    [row] = rows_of(tmp_path / "out/trials.csv")
    assert (done.returncode, row["verdict"]) == (3, "unreadable")
    assert row["reason"].endswith("python 'my game.py' | slide-audit run -")
