"""Whoever follows the report's advice as it is written ends up right."""

import html
import random
import re
import shlex
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from audit.cli import main
from audit.messages import using_language
from audit.pipeline import Request
from audit.puzzle import generators
from audit.puzzle.board import Board, Size
from audit.puzzle.goals import named_goal
from audit.report.bug_report import bug_report
from audit.report.html import report_html
from audit.report.steps import next_steps
from tests.deals import as_text, deals
from tests.recordings.filming import Film, walk

STANDARD = named_goal("standard", Size(4, 4))


def made_by(method, number, **options):
    return [
        as_text(tiles, 4) for tiles in method(STANDARD, number, np.random.default_rng(1), **options).tolist()
    ]


def reachable(goal, cols):
    """By search, with none of the product's code."""
    seen, waiting = {goal}, [goal]
    for board in waiting:
        blank = board.index(0)
        for cell in range(len(board)):
            if abs(cell // cols - blank // cols) + abs(cell % cols - blank % cols) == 1:
                after = tuple(
                    0 if at == cell else board[cell] if at == blank else tile for at, tile in enumerate(board)
                )
                waiting += [after] * (after not in seen)
                seen.add(after)
    return seen


@pytest.mark.parametrize("goal", ["1 2 3/4 5 0", "2 1/0 3/4 5", "0 1/2 3"])
@pytest.mark.sweep
def test_the_reports_shuffle_deals_every_solvable_board_evenly_and_no_other(page, audit_of, goal):
    board = Board.parse(goal)
    tiles, size = board.tiles, board.size
    wanted = reachable(tiles, size.cols) - {tiles}
    stuck = [{1: 2, 2: 1}.get(tile, tile) for tile in max(wanted)]
    page.set_content(report_html(audit_of([as_text(stuck, size.cols)], goals=[goal], exact=True)))
    javascript, python = page.locator("#shuffle pre").all_inner_texts()
    number, names = 100 * len(wanted), {}
    random.seed(1)
    exec(python, names)
    in_python = [names["deal"](names[f"goal_{size}"], size.cols) for _ in range(number - 1)]
    more = f"Array.from({{length: {number - 1}}}, () => deal(goal{size}, {size.cols}))"
    in_javascript = page.evaluate(f"() => {{ {javascript}; return [board{size}, ...{more}] }}")
    for dealt in ([names[f"board_{size}"], *in_python], in_javascript):
        counts = Counter(map(tuple, dealt))
        assert counts.keys() == wanted
        assert 40 < min(counts.values()) <= max(counts.values()) < 175  # six standard deviations and more


GAMES = {
    "repeats": deals(12) * 9,
    "copies": deals(30) + deals(10),
    "played-positions": [*deals(12), *map(str, walk(Board.parse(deals(1, seed=3)[0]), 8))],
    "starts-solved": [
        board for at, deal in enumerate(deals(30)) for board in [deal, str(STANDARD)][: 1 + at % 2]
    ],
    "near-goal": made_by(generators.walk, 40, moves=20),
    "tile-bias": made_by(generators.sattolo, 300),
    "rare-unsolvable": deals(200) + deals(1, solvable=False),
}


@pytest.mark.parametrize("finding", GAMES)
def test_every_fix_leads_to_the_whole_shuffle(audit_of, finding):
    audit = audit_of(GAMES[finding], goals=["standard"], exact=True)
    [fix] = [str(each.fix) for each in audit.sizes[0].findings if each.id == finding]
    assert re.search("Fisher-Yates, exchanges two tiles .* fails the parity rule, and deals again", fix)
    assert "both even or both odd" in fix
    assert "function deal(goal, cols)" in report_html(audit)


def test_a_sound_game_gets_no_shuffle_and_no_text_to_send(audit_of):
    audit = audit_of(deals(30), goals=["standard"])
    assert bug_report(audit) is None
    assert 'id="shuffle"' not in report_html(audit)


def test_the_text_to_send_gives_the_cause_and_asks_to_correct_a_wrong_check(audit_of):
    in_column_3 = [
        board
        for pair in zip(deals(200), deals(200, solvable=False, seed=1), strict=True)
        for fails, board in enumerate(pair)
        if (Board.parse(board).blank % 4 == 2) == fails
    ]
    text = str(bug_report(audit_of(in_column_3, goals=["standard"], exact=True)))
    assert "At 4x4: Deals are unsolvable when the blank is in column 3." in text
    assert "Fix: Correct the game's parity check, and run it on every deal." in text
    assert "add one" not in text


@pytest.mark.parametrize("strict", [False, True])
def test_a_biased_game_has_a_text_to_send(audit_of, strict):
    text = str(bug_report(audit_of(GAMES["near-goal"], goals=["standard"], strict=strict)))
    assert text.startswith("New games are not shuffled fairly\n\nAt 4x4: The deals are too near the goal.")
    assert "Fisher-Yates" in text and "cannot be solved" not in text


@pytest.fixture
def week(root, tmp_path, monkeypatch):
    """A sound screenshot on Monday, and a damaged one on Tuesday."""
    sound = (root / "data/shots/02.png").read_bytes()
    for name, content in ("monday/a.png", sound), ("tues day/b.png", sound[:99]), ("loose.png", sound[:99]):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    for name, lines in {
        "bad.txt": deals(3) + deals(3, solvable=False),
        "near.txt": GAMES["near-goal"],
        "played.txt": [
            board.replace("/", " ") for board in map(str, walk(Board.parse("5 1 3 4 2/6 7 9 8 0"), 12))
        ],
    }.items():
        (tmp_path / name).write_text("\n".join(lines), encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def served(monkeypatch):
    """`serve` runs up to the point where it would wait for a browser. This lists the files that it audits."""
    folders = []

    def wait(_server, **_options):
        raise KeyboardInterrupt

    def run(arguments):
        assert main([*arguments, "--no-browser"]) == 0
        folders.append(sorted(path.name for path in Path(arguments[1]).glob("[!.]*.*")))

    monkeypatch.setattr("socketserver.BaseServer.serve_forever", wait)
    return run, folders


@pytest.mark.parametrize(
    ("arguments", "commands", "on_the_page"),
    [
        (["monday", "tues day"], {"run", "serve"}, [["b.png"]]),
        (["monday", "{here}/tues day"], {"run", "serve"}, [["b.png"]]),
        (["monday/a.png", "tues day/b.png"], {"run", "serve"}, [["b.png"]]),
        (["loose.png"], {"serve"}, [[]]),
        (["cut.mp4"], {"serve"}, [[]]),
        (["tues day", "bad.txt", "--goal", "bad.txt=standard"], {"check", "serve"}, [["b.png"]]),
        (["near.txt"], {"run"}, []),
        (["played.txt", "--size", "2x5", "--strict"], {"run", "trace"}, []),
    ],
)
def test_every_printed_command_runs(week, served, capsys, arguments, commands, on_the_page):
    serve, folders = served
    Path("cut.mp4").write_bytes(b"\0\0\0\x18ftypmp42")
    main(["run", *(word.format(here=week) for word in arguments), "--out", "out"])
    printed = re.findall(r"^ +(slide-audit .*)", capsys.readouterr().out, re.MULTILINE)
    report = Path("out/report.html").read_text(encoding="utf-8")
    assert {*map(html.unescape, re.findall(r'<pre class="run">(.*?)</pre>', report))} <= {*printed}
    assert week.name not in report
    lines = [shlex.split(line)[1:] for line in printed]
    assert {line[0] for line in lines} >= commands
    for line in lines:
        if line[0] == "serve":
            serve(line)
        else:
            assert main(line) != 2, capsys.readouterr().err
    assert folders == on_the_page


def test_a_report_names_the_folder_in_words_where_a_command_would_tell_the_way_to_it(page, week):
    page.set_content(report_html(Request().audit([week / "monday", week / "tues day"])))
    assert "Run slide-audit serve on the folder tues day." in page.inner_text("#next")
    assert page.locator("#next pre").count() == 0


def test_a_recording_among_other_files_is_to_be_dropped_on_a_new_folder(week):
    Film().show(STANDARD).save(week / "phone.mp4")
    [step] = [each for each in next_steps(Request().audit(["phone.mp4"])) if "serve" in each.command]
    assert step.command == "slide-audit serve slide-audit-review"
    assert "drop phone.mp4 on it" in str(step.message)


def test_a_typed_line_is_not_told_to_mark_its_corners(audit_of):
    for verdict in ("misread", "unreadable"):
        audit = audit_of([*deals(3), "1 1 3/4 5 6/7 8 0"] if verdict == "misread" else ["no board here"])
        assert audit.counts[verdict] == 1
        report = report_html(audit)
        assert "Correct or remove a typed line in its file." in report
        assert "corners" not in report and "slide-audit serve" not in report


def test_an_unknown_goal_is_answered_with_the_names_on_the_pages_buttons(capsys):
    with using_language("ja"):
        assert main(["check", "1 2/3 0", "--goal", "ぐるぐる", "--lang", "ja"]) == 2
    assert "標準、空き左上、うずまき、縦並び、蛇行、下から上、逆順" in capsys.readouterr().err
