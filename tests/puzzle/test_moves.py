import pytest

from audit.messages import AuditError
from audit.puzzle.board import Board
from audit.puzzle.moves import replay, slide, slide_line

BOARD = Board.from_rows([[1, 2, 3, 4], [0, 5, 6, 7], [8, 9, 10, 11]])


def test_a_tile_next_to_the_blank_slides():
    assert str(slide(BOARD, 5)) == "1 2 3 4/5 0 6 7/8 9 10 11"
    assert str(slide(BOARD, 1)) == "0 2 3 4/1 5 6 7/8 9 10 11"


def test_no_other_tile_slides_not_even_the_one_before_the_blank_in_reading_order():
    assert [tile for tile in range(-1, 14) if slide(BOARD, tile)] == [1, 5, 8]


def test_a_tile_in_the_blanks_line_pushes_those_between():
    assert str(slide_line(BOARD, 7)) == "1 2 3 4/5 6 7 0/8 9 10 11"
    corner = Board.from_rows([[1, 2, 3], [4, 5, 6], [7, 8, 0]])
    assert str(slide_line(corner, 3)) == "1 2 0/4 5 3/7 8 6"
    assert str(slide_line(corner, 7)) == "1 2 3/4 5 6/0 7 8"
    assert [tile for tile in range(-1, 14) if slide_line(BOARD, tile)] == [1, 5, 6, 7, 8]


def test_replay_slides_each_tile_in_turn():
    assert replay(BOARD, []) == BOARD
    assert str(replay(BOARD, [5, 2, 1])) == "0 1 3 4/5 2 6 7/8 9 10 11"


@pytest.mark.parametrize(
    ("moves", "message"),
    [
        ([5, 7], "move 2: tile 7 is not next to the blank"),
        ([5, 5, 12], "move 3: there is no tile 12"),
        ([0], "move 1: there is no tile 0"),
    ],
)
def test_replay_names_an_illegal_move(moves, message):
    with pytest.raises(AuditError, match=message):
        replay(BOARD, moves)
