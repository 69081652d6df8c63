"""What a person marks, what the tiles' edges show, and what the rest of a batch knows."""

import numpy as np
import pytest
from PIL import Image, ImageDraw

from audit.inputs.debug import write_debug
from audit.puzzle.board import Size
from audit.vision import ocr
from audit.vision.cells.edges import grids_from_edges
from audit.vision.cells.grid import Grid, project
from audit.vision.reader import ImageReader
from audit.vision.shot import Outline
from tests.rendering.cameras import photographed
from tests.rendering.scenes import FOUR, THREE, picture, read_one, shot, sight

OTHER = "1 2 3/4 5 6/8 7 0"
CORNERS = ((100, 100), (340, 100), (340, 340), (100, 340))


def two_boards(second=OTHER):
    page = Image.new("RGB", (880, 440), (250, 250, 250))
    page.paste(picture(THREE))
    if second:
        page.paste(picture(second), (440, 0))
    return page


@pytest.mark.parametrize("degrees", [0, 20])
def test_the_edges_of_bare_tiles_give_the_grid_in_perspective(degrees):
    photo, matrix = photographed(np.random.default_rng(3), picture(FOUR, digit=0), degrees, 1.2)
    grid = grids_from_edges(np.asarray(photo))[0]
    assert grid.size == Size(4, 4)
    assert grid.corners == pytest.approx(
        project(matrix, np.array([(100, 100), (420, 100), (420, 420), (100, 420)])), abs=10
    )


def test_a_turned_grid_starts_at_its_top_right():
    grid = Grid.from_box(0, 0, 30, 20, Size(2, 3)).turned()
    assert grid.size == Size(3, 2)
    assert grid.quads[0] == pytest.approx(np.array([(30, 0), (30, 10), (20, 10), (20, 0)]), abs=1e-4)


def test_corners_choose_the_board():
    assert str(read_one(two_boards(), size=Size(3, 3), corners=CORNERS)) == THREE


def test_an_images_own_corners_beat_the_flags():
    outline = Outline(tuple((x + 440, y) for x, y in CORNERS), Size(3, 3))
    [seen], _ = ImageReader(Size(3, 3), corners=CORNERS).read([shot(two_boards(), outline)])
    assert str(seen.result) == OTHER


def test_corners_around_nothing_leave_the_search_to_find_the_board():
    empty = tuple((x + 440, y) for x, y in CORNERS)
    assert str(read_one(two_boards(None), size=Size(3, 3), corners=empty)) == THREE


def test_marked_cells_that_cannot_be_read_are_still_given():
    seen = sight(Image.new("RGB", (440, 440)), size=Size(3, 3), corners=CORNERS)
    assert seen.result.best == (("?",) * 3,) * 3
    assert seen.quads[0] == ((100, 100), (180, 100), (180, 180), (100, 180))


def test_a_size_takes_the_row_that_is_there():
    image = picture(FOUR)
    for left in range(100, 420, 80):
        ImageDraw.Draw(image).rectangle((left + 10, 350, left + 70, 410), (235, 225, 200))
        ImageDraw.Draw(image).polygon(
            [(left + 25, 395), (left + 40, 365), (left + 55, 395)], None, "black", 3
        )
    doubt = read_one(image, size=Size(4, 4), thorough=False)
    assert doubt.best[0] == ("12", "5", "9", "7")


def test_a_later_shot_of_one_app_needs_no_search_unless_more_has_changed(monkeypatch):
    searches, search = [], ocr.by_labels
    monkeypatch.setattr(ocr, "by_labels", lambda *given: searches.append(1) or search(*given))
    reader, moved = ImageReader(), two_boards(None)
    moved.paste(picture(OTHER))
    ImageDraw.Draw(moved).text((500, 50), "Moves 12", "black", font_size=24)
    seen, _ = reader.read([shot(two_boards(None)), shot(moved)])
    assert ([str(each.result) for each in seen], len(searches)) == ([THREE, OTHER], 1)
    assert reader.read([shot(two_boards())], thorough=False)[0][0].result.reason.code == "image-two-boards"


@pytest.mark.parametrize("moved", [{2: (-0.3, 0)}, {1: (0, 0.3)}, {6: (0, -0.7)}])
def test_a_known_app_is_still_flagged_in_mid_slide(moved):
    _, sliding = ImageReader().read([shot(picture(THREE)), shot(picture(THREE, moved))], thorough=False)[0]
    assert sliding.result.reason.code == "image-mid-slide"


def test_a_goal_names_the_tiles_of_a_font_that_ocr_cannot_read():
    goal, deal = (shot(picture(board, font="pixel-3x5")) for board in ("1 2 3/4 5 6/7 8 0", THREE))
    [seen], [of_goal] = ImageReader().read([deal], [goal])
    assert (str(seen.result), str(of_goal.result)) == (THREE, "1 2 3/4 5 6/7 8 0")


def test_debug_draws_the_cells_and_names_the_check(tmp_path):
    image = shot(picture("8 1 3/4 0 2/7 6 6"))
    [seen], _ = ImageReader().read([image], thorough=False)
    write_debug(
        tmp_path, [("盤面.png", image, seen), ("a/盤面.png", image, seen), ("a:盤面.png", image, seen)]
    )
    assert len(list(tmp_path.iterdir())) == 6
    text = (tmp_path / "盤面.png.debug.txt").read_text(encoding="utf-8")
    assert "cells: 8 1 3/4 _ 2/7 6? 6?\n" in text
    assert "check: image-twice\n" in text
    drawn = np.asarray(Image.open(tmp_path / "盤面.png.debug.png"))
    assert (drawn[265:335, 265:345] == (213, 0, 50)).all(axis=2).any()
    assert not (drawn[:250] == (213, 0, 50)).all(axis=2).any()
