import csv
import errno
import json
import os
from itertools import combinations
from math import isqrt
from pathlib import Path

import pytest

from audit import AuditError, run_audit
from audit.report.row import COLUMNS
from audit.report.write import write_reports
from tests.deals import deals

MIXED = [
    *deals(40),
    *deals(3, solvable=False),
    "1 2 3/4 5 6/7 8 0",
    *deals(2, side=3),
    "1 1 3/4 5 6/7 8 0",
    "1 2 3 4 5 6 7 8 9 10 11 12 31 14 15 0",
    "1 2 3 4 5 6 7 8 9 10 11 0",
    "1 2 3 4",
    "1 2 3/4 5/7 8 6",
    "nonsense",
]


def rows_of(folder):
    with (folder / "trials.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_table_has_a_row_for_each_trial_in_order_across_chunks(audit_of, tmp_path, monkeypatch):
    monkeypatch.setattr("audit.report.table._ROWS_AT_A_TIME", 30)
    write_reports(audit_of(MIXED), tmp_path / "out")
    rows = rows_of(tmp_path / "out")
    assert [(row["trial"], row["source"]) for row in rows] == [
        (f"{n}", f"boards.txt:{n}") for n in range(1, 52)
    ]
    assert [row["board"] for row in rows[:46]] == MIXED[:46]
    assert [row["verdict"] for row in rows[:44]] == ["solvable"] * 40 + ["unsolvable"] * 3 + ["solvable"]
    for row in rows[:46]:
        tiles = [int(tile) for tile in row["board"].replace("/", " ").split()]
        inversions = sum(first > second > 0 for first, second in combinations(tiles, 2))
        side = isqrt(len(tiles))
        assert [row[name] for name in ("rows", "cols", "inversions", "blank_row_from_bottom")] == [
            f"{value}" for value in (side, side, inversions, side - tiles.index(0) // side)
        ]
    assert [row["counted"] for row in rows[42:47]] == ["yes", "no", "yes", "yes", "no"]
    misread = [rows[46][name] for name in ("board", "verdict", "inversions", "read_by", "confirmed")]
    assert misread == ["1 1 3/4 5 6/7 8 0", "misread", "", "typed", "no"]
    assert (
        (tmp_path / "out/trials.csv")
        .read_bytes()
        .startswith(
            b"\xef\xbb\xbftrial,source,rows,cols,board,goal,goal_source,inversions,blank_row_from_bottom,verdict,reason,read_by,"
        )
    )


@pytest.mark.parametrize(
    "options", [{}, {"goal": "snail"}, {"goal": ["standard", "blank-first"]}, {"size": "4x4"}]
)
def test_trials_csv_is_an_input_with_the_same_result(tmp_path, options):
    (tmp_path / "boards.txt").write_text("\n".join(MIXED))
    first = run_audit(tmp_path / "boards.txt", **options)
    first.write(tmp_path / "out")
    second = run_audit(tmp_path / "out/trials.csv")
    assert second.conclusion == first.conclusion
    assert second.trials["verdict"].tolist() == first.trials["verdict"].tolist()
    assert ("assumed" in set(second.trials["goal_source"][:40])) == ("goal" not in options)


def test_a_misread_stays_one_until_its_board_is_edited(tmp_path):
    header = ",".join(COLUMNS[:12]) + "\n"
    row = "1,01.png,3,3,{},1 2 3/4 5 6/7 8 0,assumed,,,misread,a smudge,ocr\n"
    for board, wanted in [
        ("3 1 2/4 5 6?/7 8 0", "misread a smudge ocr"),
        ("3 1 2/4 5 6/7 8 9", "misread"),
        ("3 1 2/4 5 6/7 8 0", "solvable"),
    ]:
        (tmp_path / "trials.csv").write_text(header + row.format(board))
        trial = run_audit(tmp_path / "trials.csv").trials.iloc[0]
        assert f"{trial.verdict} {trial.reason} {trial.read_by}".startswith(wanted)
    assert trial.read_by == "corrected"


def test_no_formula_runs_from_the_table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("=1+1.csv").write_text('board,notes\n3 1 2/4 5 6/7 8 0,"=HYPERLINK(""x"")"\n@SUM(A1),+1\n')
    Path("-2+3.txt").write_text("\n".join(deals(3)))
    run_audit(["=1+1.csv", "-2+3.txt"]).write("out")
    rows = rows_of(Path("out"))
    assert not [cell for row in rows for cell in row.values() if cell.startswith(("=", "+", "-", "@"))]
    assert rows[0]["note"] == '\'=HYPERLINK("x")'
    assert run_audit("out/trials.csv").trials["note"][0] == '=HYPERLINK("x")'


def test_the_summary_has_the_contracts_keys(audit_of, tmp_path):
    write_reports(audit_of(["goal: standard", *deals(10, side=3)]), tmp_path)
    summary = json.loads((tmp_path / "summary.json").read_text(encoding="utf-8"))
    counts = {"solvable": 10, "unsolvable": 0, "misread": 0, "unreadable": 0, "malformed": 0}
    assert summary.items() >= {"format_version": 1, "conclusion": "consistent", "counts": counts}.items()
    wanted = {
        "rows": 3,
        "cols": 3,
        "counts": counts,
        "goals": ["1 2 3/4 5 6/7 8 0"],
        "goal_source": "detected",
    }
    wanted |= {"counted_trials": 10, "unsolvable_rate": 0.0, "unsolvable_rate_upper_95": 0.259}
    assert summary["sizes"][0].items() >= wanted.items()
    assert summary["sizes"][0]["generator"]["fairness"] == "fair"


@pytest.mark.parametrize(
    ("call", "number", "words"), [("fsync", errno.ENOSPC, "no space"), ("replace", errno.EACCES, "Excel")]
)
def test_a_failed_write_leaves_the_earlier_reports_whole(tmp_path, monkeypatch, call, number, words):
    run_audit(deals(2)).write(tmp_path)
    before = {path.name: path.read_bytes() for path in tmp_path.iterdir()}

    def fail(*_):
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr(os, call, fail)
    with pytest.raises(AuditError, match=f"trials.csv.*{words}"):
        run_audit(deals(5)).write(tmp_path)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_an_error_among_the_rows_is_raised_and_replaces_no_report(tmp_path, monkeypatch):
    run_audit(deals(2)).write(tmp_path)
    before = {path.name: path.read_bytes() for path in tmp_path.iterdir()}

    def fail(*_):
        raise MemoryError

    monkeypatch.setattr("audit.report.table.as_cells", fail)  # it runs on another thread
    with pytest.raises(MemoryError):
        run_audit(deals(5)).write(tmp_path)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_each_rows_goal_note_and_labels_survive_being_read_back(tmp_path):
    rows = [f"{board},,plain" for board in deals(3, side=3)]
    rows += [f'{board},{goal},"a, ""b"""' for goal in ("snail", "standard") for board in deals(9, side=3)[3:]]
    rows += ["C A B/D _ F/G H E,,", "H F G/B E D/C _ A,,", "2 0 1/3 _ 5/6 7 4,,", "C A B/D _ F/G H F,,"]
    (tmp_path / "boards.csv").write_text("\n".join(["board,goal,note", *rows]), encoding="utf-8")
    run_audit(tmp_path / "boards.csv").write(tmp_path / "first")
    run_audit(tmp_path / "first/trials.csv").write(tmp_path / "second")
    first, second = ([row | {"source": ""} for row in rows_of(tmp_path / out)] for out in ("first", "second"))
    assert second[:-1] == first[:-1]
    assert second[-1]["as_shown"] == "C A B/D _ F/G H F"
    assert [row["goal_source"] for row in first[:4]] == ["assumed"] * 3 + ["detected"]
    assert [row["goal"] for row in first[8:10]] == ["1 2 3/8 0 4/7 6 5", "1 2 3/4 5 6/7 8 0"]
    assert [row["as_shown"] for row in first[14:17]] == ["", "C A B/D _ F/G H E", "H F G/B E D/C _ A"]
    assert [row["verdict"] for row in first[17:]] == ["misread"] * 2
    assert first[3]["note"] == 'a, "b"'
