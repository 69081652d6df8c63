"""Tiles that show letters or another count, and odd lettering."""

import numpy as np
import pytest
from PIL import ImageDraw

from audit.readings.values import Doubt
from audit.vision.reader import ImageReader
from tests.rendering.cameras import photographed
from tests.rendering.scenes import FOUR, THREE, picture, read_one, shot, sight


@pytest.mark.parametrize(
    ("spelling", "board", "labels"),
    [
        ("capitals", FOUR, "A B C D E F G H I J K L M N O"),
        ("small letters", THREE, "a b c d e f g h"),
        ("hex", FOUR, "1 2 3 4 5 6 7 8 9 A B C D E F"),
        ("hex from 0", FOUR, "0 1 2 3 4 5 6 7 8 9 A B C D E"),
        ("from 0", THREE, "0 1 2 3 4 5 6 7"),
        ("plain", THREE, ""),
    ],
)
def test_labels_are_numbered_in_their_own_order(spelling, board, labels):
    seen = sight(picture(board, spelling=spelling))
    assert (str(seen.result), " ".join(seen.as_shown)) == (board, labels)


def test_a_doubt_names_tiles_by_their_labels():
    doubt = read_one(picture("8 1 3/4 0 2/7 5 5", spelling="capitals"))
    assert str(doubt.reason).startswith("E appears twice and F is missing")
    assert doubt.best[2] == ("7", "5?", "5?")


def without_the_8():
    """Its blank shows a 0, so what is left is 0 to 7 and an empty cell."""
    image = picture(THREE, blank="0", ink=(0, 0, 0), frame=(200, 190, 170))
    ImageDraw.Draw(image).rectangle((110, 110, 170, 170), (235, 225, 200))
    return image


def test_a_0_that_marks_the_blank_is_not_taken_for_a_tile():
    assert read_one(without_the_8()).reason.code == "image-which-blank"


def test_one_shot_does_not_count_from_0_where_the_others_count_from_1():
    odd, usual = ImageReader().read([shot(picture(THREE, spelling=each)) for each in ("from 0", "plain")])[0]
    assert odd.result.reason.code == "image-other-count"
    assert str(usual.result) == THREE


def test_a_hex_keypad_is_no_board():
    assert read_one(picture(FOUR, spelling="hex", blank="0"), thorough=False).reason.code == "image-keypad"


def test_a_photo_of_hand_lettered_tiles_is_read_on_its_side():
    drawn = picture(FOUR, unsteady=1, edge="line", rounding=0, digit=32)
    assert str(read_one(photographed(np.random.default_rng(1), drawn, 100, 1.2)[0])) == FOUR


def test_embossed_tiles_are_read():
    assert str(read_one(picture(THREE, effect="embossed", ink=(225, 215, 190), digit=36))) == THREE


def test_two_blanks_are_named_as_that():
    doubt = read_one(picture("0 1 3/4 0 2/7 6 5"))
    assert str(doubt.reason).startswith("there are two blanks (row 1, column 1 and row 2, column 2)")


def test_an_empty_cell_is_no_second_blank_while_a_middle_tile_is_missing():
    doubt = read_one(picture("8 1 3/0 0 2/7 6 5"), thorough=False)
    assert isinstance(doubt, Doubt)
    assert str(doubt.reason).startswith("no tile was read in 2 cells and 4 is missing")
