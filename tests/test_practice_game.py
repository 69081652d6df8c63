import csv

import pytest

from audit.puzzle.board import Board, Size
from audit.puzzle.goals import named_goal
from audit.puzzle.parity import reaches

DEAL = "n => Array.from({length: n}, () => (document.getElementById('new-game').click(), game.board()))"


@pytest.fixture
def game(page, root):
    def load(query):
        page.goto(f"{(root / 'data' / 'practice-game.html').as_uri()}?{query}")
        return page

    return load


def as_board(tiles):
    side = round(len(tiles) ** 0.5)
    return Board(Size(side, side), tuple(tiles))


def shown(page):
    return as_board(page.evaluate("game.board()"))


def is_solvable(board):
    return reaches(board, named_goal("standard", board.size))


def click(page, *tiles):
    for tile in tiles:
        page.click(f'[data-tile="{tile}"]')


@pytest.mark.parametrize("side", [3, 4])
@pytest.mark.parametrize(("generator", "least", "most"), [("fair", 200, 200), ("faulty", 75, 125)])
def test_only_the_faulty_generator_deals_unsolvable_boards(game, side, generator, least, most):
    boards = [as_board(t) for t in game(f"size={side}&generator={generator}&seed=1").evaluate(DEAL, 200)]
    assert {board.size for board in boards} == {Size(side, side)}
    assert least <= sum(map(is_solvable, boards)) <= most


def test_the_tiles_on_screen_are_the_games_own_state(game):
    page = game("size=4&seed=2")
    texts = page.locator("#board > *").all_text_contents()
    assert [int(text or 0) for text in texts] == page.evaluate("game.board()")


def test_tiles_beside_the_blank_slide_and_undo_and_retry_take_them_back(game):
    page = game("size=3&generator=faulty&seed=15")
    click(page, 6)
    assert str(shown(page)) == "5 0 3/8 2 7/1 4 6"
    click(page, 2, 7, 6)
    assert str(shown(page)) == "5 2 3/8 7 6/1 4 0"
    page.click("#undo")
    assert str(shown(page)) == "5 2 3/8 7 0/1 4 6"
    page.click("#retry")
    assert str(shown(page)) == "5 0 3/8 2 7/1 4 6"
    assert page.is_disabled("#undo")


def test_a_broken_undo_leaves_a_board_that_no_moves_lead_to(game):
    page = game("size=3&generator=faulty&seed=15&undo=broken")
    click(page, 2)
    before = shown(page)
    page.click("#undo")
    assert str(shown(page)) == "3 0 5/8 2 7/1 4 6"
    assert not reaches(before, shown(page))


def test_showing_the_goal_keeps_the_game(game):
    page = game("size=3&seed=3")
    start = shown(page)
    page.click("#show-goal")
    assert str(shown(page)) == "1 2 3/4 5 6/7 8 0"
    page.click("#show-goal")
    assert shown(page) == start


def test_the_examples_truth_is_what_the_game_deals(game, root):
    with (root / "tests" / "practice_truth.csv").open(encoding="utf-8") as file:
        truth = {row["file"]: row["board"] for row in csv.DictReader(file)}
    boards = []
    for side in (3, 4):
        page = game(f"size={side}&generator=faulty&seed=15")
        boards += [shown(page), *map(as_board, page.evaluate(DEAL, 9))]
    assert list(truth.values()) == list(map(str, boards))
    assert list(truth) == sorted(path.name for path in (root / "data" / "shots").glob("[0-9]*"))
    assert {(board.size.rows, is_solvable(board)) for board in boards} == {
        (side, solvable) for side in (3, 4) for solvable in (True, False)
    }
