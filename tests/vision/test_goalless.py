"""Picture games are audited from their deals alone."""

import json
import re
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageFilter

from audit import AuditError, run_audit
from audit.cli import main
from audit.puzzle.board import Board, Size
from audit.vision.shot import Shot
from audit.vision.tiles.assembly import Joins
from audit.vision.tiles.matching import GoalMatcher
from tests.recordings.filming import HEIGHT, LOOK, WIDTH, Film, drawn
from tests.vision.picture_scenes import Game, cartoon, landscape, marble, symbols

SIZE = Size(3, 3)
GAME = Game(marble(np.random.default_rng(1)), SIZE, gap=0.02)
OTHER = Game(cartoon(np.random.default_rng(2)), SIZE, gap=0.02)
# These have 10, 18 and 16 inversions, and the odd ones 11 and 19.
EVEN = [*map(Board.from_rows, ([[1, 8, 2], [4, 3, 0], [7, 6, 5]], [[5, 3, 8], [7, 0, 4], [1, 6, 2]]))]
EVEN += [Board.from_rows([[0, 4, 7], [6, 1, 5], [3, 8, 2]])]
ODD = [Board.from_rows([[8, 1, 2], [0, 4, 3], [7, 6, 5]]), Board.from_rows([[5, 3, 8], [7, 0, 4], [6, 1, 2]])]


def save(folder, game, boards, stem="deal"):
    for number, board in enumerate(boards, 1):
        game.screenshot(board).save(folder / f"{stem}-{number}.png")


def boards(result):
    return [*result.trials["board"]]


def texts(deals):
    return [*map(str, deals)]


def test_deals_in_both_classes_are_faulty_and_no_one_deal_is_accused(tmp_path, capsys):
    save(tmp_path, GAME, [*EVEN[:2], *ODD])
    assert main(["run", str(tmp_path), "--out", str(tmp_path / "out")]) == 1
    said, page = capsys.readouterr().out, (tmp_path / "out/report.html").read_text(encoding="utf-8")
    assert "about half of these can't be solved, whichever the finished picture is" in said
    assert ".png: unsolvable" not in said
    assert "Two deals that cannot both be solved" in page
    assert 'id="unsolvable"' not in page
    bug = page.partition('id="bug-report"')[2].partition("</pre>")[0]
    assert re.findall(r"deal-\d", bug) == ["deal-1", "deal-3"]
    assert "Goal:" not in bug
    assert run_audit(tmp_path / "out/trials.csv").conclusion == "faulty"


@pytest.mark.parametrize(("deals", "confirmed"), [(EVEN, "consistent"), (ODD, "faulty"), (ODD[:1], "faulty")])
@pytest.mark.sweep
def test_one_class_is_a_question_that_only_its_own_answer_settles(tmp_path, deals, confirmed):
    save(tmp_path, GAME, deals)
    result = run_audit(tmp_path, goal="standard")
    assert (result.conclusion, boards(result)) == ("check-goal", texts(deals))
    [[flag, name]] = result.questions[0]["answers"]
    assert flag == "--picture"
    result.write(tmp_path / "out")
    assert 'id="pictures"' in (tmp_path / "out/report.html").read_text(encoding="utf-8")
    for given in tmp_path, tmp_path / "out/trials.csv":
        assert run_audit(given, picture=name).conclusion == confirmed
    assert run_audit(tmp_path / "out/trials.csv", picture="000000").conclusion == "check-goal"


def test_each_picture_has_its_own_goal_so_two_of_different_classes_accuse_nobody(tmp_path):
    save(tmp_path, GAME, EVEN[:2], "a")
    save(tmp_path, OTHER, ODD, "b")
    result = run_audit(tmp_path)
    assert (result.conclusion, len(result.questions)) == ("check-goal", 2)
    assert boards(result) == texts([*EVEN[:2], *ODD])
    result.write(tmp_path / "out")
    assert run_audit(tmp_path / "out/trials.csv").conclusion == "check-goal"


def test_no_guess_stands_in_for_a_goal_image_of_the_wrong_picture(tmp_path):
    save(tmp_path, GAME, [EVEN[0], ODD[0]])
    OTHER.picture.save(tmp_path / "goal.png")
    with pytest.raises(AuditError, match="same picture"):
        run_audit(tmp_path)


def test_check_and_trace_conclude_nothing_from_a_guess(tmp_path, capsys):
    save(tmp_path, GAME, EVEN[:1], "a")
    save(tmp_path, OTHER, ODD[:1], "b")
    assert main(["check", str(tmp_path / "a-1.png")]) == 3
    assert "SOLVABLE" not in capsys.readouterr().out
    assert main(["trace", str(tmp_path)]) == 3
    assert "of another picture" in capsys.readouterr().out


def test_goal_images_with_different_blanks_each_judge_only_their_own_picture(tmp_path):
    size = Size(4, 4)
    first, second = replace(GAME, size=size), replace(OTHER, size=size, home=0)
    deal = Board.from_rows([[12, 1, 10, 2], [7, 11, 4, 14], [5, 0, 9, 15], [8, 13, 6, 3]])  # reaches standard
    for game, stem in (first, "a"), (second, "b"):
        save(tmp_path, game, [deal], stem)
        save(tmp_path, game, [game.goal], f"goal-{ord(stem)}")
    assert [*run_audit(tmp_path).trials["verdict"]] == ["solvable", "unsolvable"]


@pytest.mark.parametrize("preview", [0.4, 1])
@pytest.mark.sweep
def test_a_preview_is_the_goal(tmp_path, preview):
    save(tmp_path, replace(GAME, preview=preview, page=(900, 560), home=0), ODD)
    result = run_audit(tmp_path)
    assert (result.conclusion, boards(result)) == ("faulty", texts(ODD))
    assert {*zip(result.trials["goal"], result.trials["goal_source"], strict=True)} == {
        ("0 1 2/3 4 5/6 7 8", "detected")
    }


def test_the_whole_picture_among_the_screenshots_is_the_goal_and_no_trial(tmp_path):
    replace(GAME, gap=0).screenshot(GAME.goal, filled=True).save(tmp_path / "0.png")
    save(tmp_path, GAME, EVEN[:2])
    result = run_audit(tmp_path)
    assert (result.conclusion, boards(result)) == ("consistent", texts(EVEN[:2]))
    result.write(tmp_path / "out")
    assert "0.png" in str(json.loads((tmp_path / "out/summary.json").read_bytes())["notices"])


def test_a_dead_end_is_not_taken_for_the_whole_picture():
    board = np.asarray(GAME.picture.resize((300, 300)))
    joins = Joins.of(board, SIZE, 8)
    assert joins.best == tuple(range(9))
    assert joins.is_whole(range(9))
    assert not joins.is_whole([0, 1, 2, 3, 4, 5, 7, 6, 8])


@pytest.mark.parametrize(("opens_whole", "ends"), [(True, "consistent"), (False, "check-goal")])
@pytest.mark.sweep
def test_a_recording_needs_no_goal_image(tmp_path, opens_whole, ends):
    screens = [GAME.screenshot(GAME.goal, filled=True)] * opens_whole + [*map(GAME.screenshot, EVEN)]
    Film(shots=[(np.asarray(screen), 1.0, None) for screen in screens]).save(tmp_path / "a.mp4")
    result = run_audit(tmp_path)
    assert (result.conclusion, boards(result)) == (ends, texts(EVEN))


def test_a_filmed_deal_whose_picture_never_comes_again_is_flagged_and_not_lost(tmp_path):
    unrelated = drawn(ODD[0], replace(LOOK, digit=0, surface="photo", gap=0.03))[
        0
    ]  # its tiles make no picture
    screens = [unrelated, *map(replace(GAME, page=(WIDTH, HEIGHT)).screenshot, EVEN[:2])]
    Film(shots=[(np.asarray(screen), 1.0, None) for screen in screens]).save(tmp_path / "a.mp4")
    assert [*run_audit(tmp_path).trials["verdict"]] == ["unreadable", "solvable", "solvable"]


def test_a_blank_that_is_only_guessed_accuses_nobody(tmp_path):
    game = replace(GAME, picture=landscape(np.random.default_rng(3)), gap=0.02)
    for number, board in enumerate([*EVEN, *ODD]):
        game.screenshot(board.swapped(board.blank, 8), filled=True).save(tmp_path / f"{number}.png")
    result = run_audit(tmp_path)
    assert {*result.trials["verdict"]} == {"solvable", "unsolvable"}
    assert result.conclusion == "check-goal"
    assert "right piece for its blank" in result.questions[0]["message"]


def test_one_screenshot_whose_pieces_are_unclear_asks_for_a_second_deal(tmp_path):
    game = replace(GAME, wallpaper=marble(np.random.default_rng(5)), tray=None, gap=0.03)
    for number, board in enumerate(EVEN[:2]):
        game.screenshot(board).save(tmp_path / f"{number}.png")
    [reason] = run_audit(tmp_path / "0.png").trials["reason"]
    assert "add another deal" in reason
    assert boards(run_audit(tmp_path)) == texts(EVEN[:2])


def test_signs_that_make_no_picture_are_not_read_from_one_screenshot(tmp_path):
    signs = symbols(np.random.default_rng(1), SIZE).transpose(Image.Transpose.FLIP_TOP_BOTTOM)
    save(tmp_path, replace(GAME, picture=signs, gap=0.05), EVEN[:1])
    assert run_audit(tmp_path).conclusion == "inconclusive"


@pytest.mark.parametrize("seed", range(3))
def test_a_blank_that_stays_in_its_corner_is_told_by_the_page_that_shows_through_it(seed):
    rng = np.random.default_rng(seed)
    wallpaper = marble(rng).filter(ImageFilter.GaussianBlur(3 * seed))
    game = Game(landscape(rng), SIZE, tray=None, wallpaper=wallpaper, gap=0.02)
    deal = Board.from_rows([[1, 5, 2], [8, 3, 4], [7, 6, 0]])  # two more corners are in their places
    [seen], goal = GoalMatcher(Shot.of(np.asarray(game.screenshot(game.goal))), None, None).read(
        [Shot.of(np.asarray(game.screenshot(deal)))]
    )
    assert (seen.result, goal.result, seen.inferred_goal) == (deal, game.goal, None)
