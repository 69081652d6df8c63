"""Boards that could pass for something else, and other things that could pass for boards."""

import numpy as np
import pytest
from PIL import Image, ImageDraw

from audit.puzzle.board import Size
from audit.readings.values import Doubt
from audit.vision.reader import ImageReader
from tests.rendering.fonts import BUILT_IN, truetype
from tests.rendering.scenes import FOUR, THREE, picture, read_one, shot

WHITE, BLACK, BLUE = (255, 255, 255), (0, 0, 0), (0, 60, 150)
TALL = "6 9 8/4 14 0/7 1 10/13 12 5/11 3 2"
KEYS = "1 2 3 4 5/6 7 8 9 0"
CORNERS = ((100, 100), (460, 100), (460, 460), (100, 460))


@pytest.mark.parametrize(("board", "letter"), [(FOUR, "B"), (THREE, "B"), (THREE, "S"), ("2 0 5/3 1 4", "B")])
def test_a_blank_that_shows_a_letter_is_not_read_as_a_digit(board, letter):
    assert str(read_one(picture(board, blank=letter))) == board


@pytest.mark.parametrize("board", ["0 1 3/4 0 2/7 6 5", "0 1 3/4 9 2/7 6 5"])
def test_a_letter_does_not_complete_a_board_that_lacks_a_tile(board):
    assert isinstance(read_one(picture(board, blank="B")), Doubt)


def test_a_full_grid_whose_9_is_like_a_g_has_no_blank():
    assert isinstance(read_one(picture(THREE, blank="g")), Doubt)


def test_a_tall_board_that_fills_the_images_width_is_whole():
    assert str(read_one(picture(TALL).crop((100, 0, 340, 600)))) == TALL


def test_a_tall_board_that_meets_only_one_edge_may_be_cut_off():
    assert read_one(picture(TALL).crop((0, 0, 340, 600))).reason.code == "image-maybe-cut-off"


def test_two_rows_that_fill_the_images_height_may_be_cut_off():
    image = picture("3 1 2/5 0 4/8 6 7").crop((0, 100, 440, 260))
    assert read_one(image).reason.code == "image-maybe-cut-off"


def over_lettering(ink, lettering, tile):
    """The numbers are drawn over lettering that runs into every one of them."""
    look = {"pitch": (120, 120), "digit": 44, "ink": ink, "tile": tile, "rounding": 0}
    numbered, bare = picture(THREE, **look), picture(THREE, **look | {"ink": tile})
    lettered = bare.copy()
    for cell, word in enumerate(["VERS", "NCER", "TEAM", "SONG", "", "BRAS", "IENT", "HAND", "MORE"]):
        middle = 160 + 120 * (cell % 3), 148 + 120 * (cell // 3) + 12 * (cell % 3)
        ImageDraw.Draw(lettered).text(middle, word, lettering, truetype(BUILT_IN, 24), "mm", stroke_width=1)
    is_ink = np.abs(np.asarray(numbered, int) - np.asarray(bare)).max(axis=2) > 100
    return Image.composite(numbered, lettered, Image.fromarray(is_ink))


@pytest.mark.parametrize("flags", [{}, {"size": Size(3, 3), "corners": CORNERS}])
@pytest.mark.parametrize("colours", [(BLACK, BLUE, WHITE), (WHITE, (255, 220, 90), (20, 40, 30))])
@pytest.mark.sweep
def test_digits_that_touch_lettering_of_another_colour_are_read(colours, flags):
    assert str(read_one(over_lettering(*colours), **flags)) == THREE


@pytest.mark.parametrize("last_key", ["hole", "tile", "X", "C"])
@pytest.mark.sweep
def test_a_sudokus_keypad_is_no_solved_board(last_key):
    assert read_one(picture(KEYS, blank=last_key)).reason.code == "image-maybe-keypad"


def test_a_keypad_beside_a_sudoku_is_named_as_one():
    page = Image.new("RGB", (1100, 560), (250, 250, 250))
    clues = "500070000 000100003 090000060 000060000 400003001 000020000 060000200 000400005 003080000"
    grid = "/".join(" ".join(row) for row in clues.split())
    page.paste(picture(grid, pitch=(40, 40), digit=18, blank="tile"))
    page.paste(picture(KEYS, blank="X"), (500, 100))
    assert read_one(page).reason.code == "image-maybe-keypad"


def test_a_2x5_board_is_read_when_shuffled_or_given_as_a_goal_or_by_its_size():
    assert str(read_one(picture("1 2 3 4 5/6 7 9 8 0"))) == "1 2 3 4 5/6 7 9 8 0"
    assert str(read_one(picture(KEYS), size=Size(2, 5))) == KEYS
    assert str(ImageReader().read([], [shot(picture(KEYS))])[1][0].result) == KEYS


def test_a_board_with_no_edges_is_read_on_its_side():
    image = picture(FOUR, tile=WHITE, frame=WHITE, page=WHITE)
    assert str(read_one(image.rotate(90))) == FOUR


def test_rows_above_a_covered_one_are_no_board_while_another_row_shows_below_it():
    image = picture("3 1 2 7/5 0 4 6/8 9 10 11/15 14 13 12")
    ImageDraw.Draw(image).rectangle((60, 258, 460, 340), "navy")
    assert isinstance(read_one(image), Doubt)


@pytest.mark.parametrize("look", [{}, {"other_tile": (90, 160, 220)}])
def test_one_tile_that_is_left_of_a_covered_row_shows_that_the_board_goes_on(look):
    image = picture("3 1 2/5 0 4/8 6 7", **look)
    ImageDraw.Draw(image).rectangle((180, 258, 340, 340), "navy")
    assert read_one(image).reason.code == "image-part-of-more"


@pytest.mark.parametrize(
    "field",
    [
        "1 0 0 0 0 0/3 0 3 0 0 1/3 0 0 0 2 2/1 1 1 0 0 0/0 1 0 0 1 0/0 0 0 1 0 0",
        "2 1 2 0 0 0/0 2 0 0 0 0/0 0 0 0 0 2/2 0 0 0 0 2/0 3 0 0 3 0/0 0 0 0 1 0",
        "0 0 0 2 0 0/1 1 0 2 0 0/3 0 0 0 0 0/0 0 0 1 1 3/0 0 2 0 0 0/2 0 0 1 3 0",
    ],
)
@pytest.mark.sweep
def test_a_1_2_and_3_in_a_minesweeper_field_are_no_2x2_board(field):
    assert isinstance(read_one(picture(field, blank="tile", pitch=(50, 50), digit=20)), Doubt)
