"""A batch: its goals, its bad files, its memory, and where its boards lie."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image, ImageDraw

from audit.inputs import images
from audit.inputs.images import shot_of
from audit.puzzle.board import Size
from audit.readings.values import Doubt
from audit.vision import board_search
from audit.vision.reader import ImageReader
from audit.vision.tiles import recognizer
from tests.rendering.samples import shuffled
from tests.rendering.scenes import FOUR, THREE, picture, read_one, saved, shot


def shots_of(*boards, **look):
    return [shot(picture(board, **look)) for board in boards]


def texts(image_readings):
    return [
        str(each.result.reason) if isinstance(each.result, Doubt) else str(each.result)
        for each in image_readings
    ]


def test_sizes_and_apps_may_mix_and_a_bad_file_spoils_nothing(tmp_path):
    (tmp_path / "empty.png").touch()
    other_app = shot(picture("2 0/3 1", tile=(0, 0, 90), ink=(255, 255, 0)))
    three, four = shots_of(THREE, FOUR)
    steps = []
    seen, _ = ImageReader().read(
        [three, shot_of(tmp_path / "empty.png"), four, other_app], progress=lambda *at: steps.append(at)
    )
    assert texts(seen) == [THREE, "the file is empty", FOUR, "2 0/3 1"]
    assert steps == [(1, 4), (2, 4), (3, 4), (4, 4)]


def test_a_goal_is_read_as_it_stands_and_bends_no_shot():
    boards = ["7 8 0/4 5 6/1 2 3", "8 7 0/4 5 6/1 2 3", THREE]
    goal, *shots = shots_of(*boards)
    seen, goals = ImageReader().read(shots, [goal])
    assert texts(goals + seen) == boards


def test_an_unusual_run_of_tiles_is_reported_as_seen():
    assert str(read_one(picture("9 2 4/5 0 3/8 7 6"))) == "9 2 4/5 0 3/8 7 6"


def test_a_set_with_a_gap_needs_a_goal_to_vouch_for_it():
    board = "9 2 4/1 0 3/8 7 6"
    goal, deal = shots_of("1 2 3/4 0 6/7 8 9", board)
    one = ImageReader()
    assert "has no 9" in texts(one.read([deal])[0])[0]
    assert texts(one.read([deal], [goal])[0]) == [board]
    assert texts(one.read([deal], tile_sets={Size(3, 3): frozenset(range(10)) - {5}})[0]) == [board]


def test_a_goal_that_fills_its_blank_takes_the_blank_from_the_deals():
    goal, deal = shots_of("7 8 9/4 5 6/1 2 3", THREE)
    assert texts(ImageReader().read([deal], [goal])[1]) == ["7 8 0/4 5 6/1 2 3"]
    assert "no blank" in texts(ImageReader().read([], [goal])[1])[0]


def test_a_goal_whose_first_row_is_hidden_does_not_vouch_for_the_rest():
    assert isinstance(ImageReader().read([], shots_of("4 5 6/7 8 0"))[1][0].result, Doubt)


def test_a_goal_with_a_hidden_tile_is_not_guessed():
    goal = picture("1 2 3/4 5 6/7 8 0")
    ImageDraw.Draw(goal).rectangle((180, 190, 340, 250), "gold")
    seen, goals = ImageReader().read(shots_of(THREE), [shot(goal)])
    assert texts(seen) == [THREE]
    assert {4, 5} <= set(goals[0].result.cells)


def test_tiles_that_look_alike_are_read_once(monkeypatch):
    crops, read = [], recognizer.Recognizer.read
    monkeypatch.setattr(
        recognizer.Recognizer, "read", lambda self, some: crops.extend(some) or read(self, some)
    )
    rng = np.random.default_rng(0)
    boards = [str(shuffled(rng, Size(4, 4))) for _ in range(10)]
    assert texts(ImageReader().read(shots_of(*boards))[0]) == boards
    assert len(crops) < 75  # by itself, each of the 150 tiles takes two


def test_an_image_is_searched_once_and_again_only_when_its_content_changes(tmp_path, monkeypatch):
    loads, load = [], images.load_image
    monkeypatch.setattr(images, "load_image", lambda path, page: loads.append(path) or load(path))
    path = saved(picture(THREE), tmp_path / "盤面.png")
    first, second = shot_of(path), shot_of(saved(picture("8 1 3/4 0 2/7 6 6"), tmp_path / "twice.png"))
    one = ImageReader()
    one.read([second])
    grown = one.read([first, second])
    loads.clear()
    assert one.read([first, second]) == grown
    assert not loads
    assert grown == ImageReader().read([first, second])
    saved(picture(FOUR), path)
    assert texts(one.read([shot_of(path)])[0]) == [FOUR]


def test_it_reads_from_another_thread():
    with ThreadPoolExecutor(1) as pool:
        assert texts(pool.submit(ImageReader().read, shots_of(THREE)).result()[0]) == [THREE]


def test_a_slow_image_gives_up_and_the_rest_are_read(monkeypatch):
    monkeypatch.setattr(board_search, "TIME_LIMIT", -1)
    blank = shot(Image.new("RGB", (99, 99)))
    slow, quick = texts(ImageReader().read([blank, *shots_of(THREE)])[0])
    assert "seconds to search" in slow
    assert quick == THREE


@pytest.mark.parametrize("shape", [(1, 1), (3000, 2), (2, 3000)])
def test_a_sliver_of_an_image_holds_no_board(shape):
    assert read_one(Image.new("RGB", shape)).reason.code == "image-no-board"


@pytest.mark.parametrize("crop", [None, (60, 70, 330, 900)])
def test_cells_and_box_are_given_in_the_whole_images_pixels(crop):
    [path] = shots_of(THREE)
    [seen], _ = ImageReader(crop=crop).read([path])
    assert np.array(seen.quads[5]) == pytest.approx(
        np.array([(260, 180), (340, 180), (340, 260), (260, 260)]), abs=3
    )
    assert ImageReader(crop=crop).locate(path.pixels()) == pytest.approx((100, 100, 240, 240), abs=3)


def test_the_cells_of_a_sideways_board_follow_its_numbers():
    [seen], _ = ImageReader().read([shot(picture(THREE).rotate(90))])
    assert np.mean(seen.quads[0], axis=0) == pytest.approx((140, 300), abs=6)


def test_nothing_is_located_on_an_empty_page():
    assert ImageReader().locate(np.zeros((99, 99, 3), np.uint8)) is None


def test_a_crop_outside_the_image_is_explained():
    reason = str(read_one(picture(THREE), crop=(500, 0, 90, 90)).reason)
    assert reason == "the --crop region lies outside the image, which is 440x440 pixels"


def test_a_picture_puzzle_is_matched_to_its_goal_or_asks_for_another_deal():
    look = {"surface": "photo", "digit": 0, "gap": 0.03, "rounding": 0, "pitch": (120, 120)}
    goal, deal = shots_of("1 2 3/4 5 6/7 8 0", THREE, **look)
    seen, goals = ImageReader().read([deal], [goal])
    assert texts(seen + goals) == [THREE, "1 2 3/4 5 6/7 8 0"]
    assert seen[0].read_by == "picture"
    assert "add another deal" in texts(ImageReader().read([deal], from_deals=True)[0])[0]
