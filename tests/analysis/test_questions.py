"""A conclusion survives its own guesses: what would change it is asked, and nothing else."""

import json
import random
import shlex

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from audit import run_audit
from audit.cli import main
from audit.pipeline import Request
from audit.report.story import headline
from tests.deals import deals
from tests.questions import BAD, CASES, EVEN, GOOD, ODD, Case

EXIT_CODES = {"consistent": 0, "faulty": 1, "check-goal": 3, "inconclusive": 3}
FOLDER = "my 盤面"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run a command in a scratch folder. Give its summary, and the commands that it printed."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        code = main([*arguments, "--out", "out"])
        summary = json.loads((tmp_path / "out/summary.json").read_bytes())
        assert code == EXIT_CODES[summary["conclusion"]]
        lines = map(str.strip, capsys.readouterr().out.splitlines())
        return summary, [shlex.split(line)[1:] for line in lines if line.startswith("slide-audit run")]

    return run


def asked(result):
    return [question["id"] for question in result.questions]


@pytest.mark.parametrize("name", CASES)
def test_each_printed_answer_settles_its_question(tmp_path, run, name):
    case = CASES[name]
    case.write(tmp_path / FOLDER)
    summary, commands = run("run", FOLDER)
    [question] = summary["questions"]
    assert question["id"] == case.question
    assert summary["conclusion"] == (
        "check-goal" if case.question in ("goal", "numbering") else "inconclusive"
    )
    assert question["answers"] == [command[2:] for command in commands]
    after = [run(*command)[0] for command in commands]
    assert [each["conclusion"] for each in after] == case.outcomes
    assert not [each for each in after if case.question in (other["id"] for other in each["questions"])]


@pytest.mark.parametrize("name", sorted({*CASES} - {"a shuffled second goal"}))
def test_a_report_that_is_audited_again_asks_the_same(tmp_path, name):
    first = run_audit(CASES[name].write(tmp_path / "in"))
    first.write(tmp_path / "out")
    again = run_audit(tmp_path / "out/trials.csv")
    assert (again.conclusion, asked(again)) == (first.conclusion, asked(first))


WORDS = ["rejected", "raw_shuffle", "candidate", "example", "no_solution", "before fix", "path", "note"]
WORDS += [
    "moves",
    "colour order",
    "undo",
    "retry",
    "却下",
    "候補",
    "例",
    "zq",
    "Trial",
    "deal",
    "board",
    "start",
]


def lines(template):
    return "app.log", lambda rows: "".join(template.format(n, *row) for n, row in enumerate(rows, 1))


def by_label(rows):
    return {label: [board for its, board in rows if its == label] for label, _ in rows}


def under_headings(rows):
    return "".join(f"## {label}\n\n" + "\n".join(boards) + "\n\n" for label, boards in by_label(rows).items())


def in_columns(rows):
    columns = by_label(rows)
    padded = ([label, *boards, *[""] * len(rows)][: len(rows)] for label, boards in columns.items())
    return "\n".join(map(",".join, zip(*padded, strict=True)))


FORMS = [
    lines("{1} {0}: {2}\n"),
    lines("2026-03-01 10:00:{0:02} INFO [{1}] {2}\n"),
    lines("{2} ({1})\n"),
    ("notes.md", under_headings),
    ("t.csv", in_columns),
    ("t.csv", lambda rows: "event,board\n" + "\n".join(map(",".join, rows))),
    ("d.json", lambda rows: json.dumps(by_label(rows), indent=1)),
    ("d.jsonl", lambda rows: "\n".join(json.dumps({"event": row[0], "tiles": row[1]}) for row in rows)),
]


def conclusion_of(tmp_path_factory, form, rows, chance, goal):
    (name, write), folder = form, tmp_path_factory.mktemp("log")
    chance.shuffle(rows)
    (folder / name).write_text(write(rows), encoding="utf-8")
    return run_audit(folder / name, goal).conclusion


logs = given(
    form=st.sampled_from(FORMS),
    labels=st.lists(st.sampled_from(WORDS), min_size=2, max_size=4, unique=True),
    side=st.sampled_from([3, 4]),
    count=st.integers(5, 30),
    goal=st.sampled_from([None, "standard"]),
    seed=st.integers(0, 10**6),
)


@settings(max_examples=400)
@logs
def test_look_alikes_accuse_no_sound_game(tmp_path_factory, form, labels, side, count, goal, seed):
    chance = random.Random(seed)
    rows = [(chance.choice(["Trial", "deal", "board", "出題"]), board) for board in deals(1, side, seed=seed)]
    rows += [(rows[0][0], board) for board in deals(count, side, seed=seed + 1)]
    for label in sorted({*labels} - {rows[0][0]})[:3]:
        share = chance.choice([0.5, 1])  # of them that cannot be solved
        for _ in range(chance.randint(1, 12)):
            rows += [(label, *deals(1, side, chance.random() >= share, chance.random()))]
    assert conclusion_of(tmp_path_factory, form, rows, chance, goal) != "faulty"


@settings(max_examples=400)
@logs
def test_no_label_hides_a_failing_deal(tmp_path_factory, form, labels, side, count, goal, seed):
    chance = random.Random(seed)
    rows = [("deal", board) for board in deals(count, side, seed=seed)]
    rows += [(labels[0], board) for board in deals(chance.randint(1, 3), side, False, seed)]
    rows += [(label, *deals(1, side, seed=chance.random())) for label in labels[1:]]
    assert conclusion_of(tmp_path_factory, form, rows, chance, goal) != "consistent"


@pytest.mark.parametrize("line", ["# {}", "## Game 21: {}", "<!-- {} -->", "// {}", f"{GOOD[0]} # was {{}}"])
def test_a_failing_board_in_a_heading_or_a_comment_clears_nobody(audit_of, line):
    audit = audit_of([*GOOD, line.format(BAD[0])], goals=["standard"])
    assert (audit.conclusion, len(audit.questions)) == ("inconclusive", 1)
    assert audit_of([*GOOD, line.format(deals(1, seed=9)[0])], goals=["standard"]).conclusion == "consistent"


def test_a_failure_that_may_be_a_slip_is_given_no_cause_in_the_game(audit_of):
    def findings(**options):
        return [each.id for each in audit_of([*GOOD, BAD[0]], **options).sizes[0].findings]

    assert (findings(), findings(exact=True)) == ([], ["rare-unsolvable"])


def test_a_size_that_fails_beside_one_that_passes_is_a_fault(audit_of):
    boards = [*EVEN, *GOOD[:5], *BAD[:5]]
    audit = audit_of([f"Trial {number}: {board}" for number, board in enumerate(boards)], goals=["standard"])
    assert (audit.conclusion, audit.questions) == ("faulty", ())


def test_one_failure_in_a_thousand_fails_a_gate_unless_it_may_be_a_slip(cli, tmp_path):
    text = "\n".join([*deals(999), BAD[0]])
    assert cli("run", "-", "--out", tmp_path, stdin=text).returncode == 1
    assert cli("run", "-", "--out", tmp_path, stdin=text[text.index(deals(999)[-19]) :]).returncode == 1
    confirmed = Case({"t.csv": ["board,confirmed", *GOOD, f"{BAD[0]},yes"]}, "", []).write(tmp_path / "in")
    assert run_audit(confirmed).conclusion == "faulty"
    assert run_audit([*GOOD, BAD[0]]).conclusion == "faulty"


def test_a_misread_that_is_retyped_in_trials_csv_is_typed_once(root, tmp_path):
    result = run_audit([root / "data/shots/14.png", root / "data/shots/02.png"], "standard")
    result.write(tmp_path / "first")
    path = tmp_path / "first/trials.csv"
    path.write_text(path.read_text("utf-8").replace(result.trials["board"][0], BAD[0], 1), "utf-8")
    again = run_audit(path)
    assert (again.trials["verdict"][0], asked(again)) == ("unsolvable", ["typed-once"])
    again.write(tmp_path / "second")
    assert "A person checked" not in (tmp_path / "second/report.html").read_text("utf-8")
    assert asked(run_audit(tmp_path / "second/trials.csv")) == ["typed-once"]


def test_ignored_boards_are_disclosed_and_a_source_names_one_board(tmp_path):
    folder = CASES["rejected"].write(tmp_path / "in")
    run_audit(folder, ignore=["rejected"]).write(tmp_path)
    summary = json.loads((tmp_path / "summary.json").read_bytes())
    assert [each["read_as_unsolvable"] for each in summary["set_aside"]] == [True] * len(BAD)
    assert "were set aside as no deals" in (tmp_path / "report.html").read_text("utf-8")
    assert run_audit(folder, count=["in/app.log:10"]).conclusion == "faulty"
    run_audit(folder, ignore=["rejcted"]).write(tmp_path)
    assert "no board has that label" in (tmp_path / "summary.json").read_text("utf-8")


def test_inputs_that_differ_sharply_are_told_apart_before_they_are_pooled(tmp_path):
    files = {
        "before.txt": [*EVEN, *ODD],
        "after.txt": deals(30, 3, seed=3),
        "also.txt": [*EVEN[:3], *ODD[:4]],
    }
    Case(files, "", []).write(tmp_path)
    differing = str(headline(Request(["standard"]).audit([tmp_path / "before.txt", tmp_path / "after.txt"])))
    assert differing.startswith(
        "The inputs differ: 8 of 16 fail in before.txt and 0 of 30 fail in after.txt."
    )
    alike = str(headline(Request(["standard"]).audit([tmp_path / "before.txt", tmp_path / "also.txt"])))
    assert alike.startswith("The game deals")
