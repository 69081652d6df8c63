"""Boards are read with no flags, whatever their look and however they were captured."""

import numpy as np
import pytest
from PIL import Image

from audit.inputs.images import shot_of
from audit.puzzle.board import Size
from audit.vision.reader import ImageReader
from tests.benchmarks.image_accuracy import outcome, real_boards, spoilt
from tests.rendering.cameras import photographed, recompressed, scaled
from tests.rendering.samples import sample, shuffled
from tests.rendering.scenes import FOUR, THREE, picture, read_one, shot

WHITE, BLACK = (255, 255, 255), (0, 0, 0)
TERMINAL = {
    "pitch": (44, 24),
    "digit": 13,
    "tile": BLACK,
    "frame": BLACK,
    "page": BLACK,
    "ink": WHITE,
    "gap": 0,
}
LOOKS = {
    "dark": {"tile": (30, 30, 40), "ink": (230, 230, 230), "page": BLACK},
    "low contrast": {"tile": (60, 60, 60), "ink": (35, 35, 35)},
    "ink of the tile's brightness": {"tile": (0, 150, 0), "ink": (200, 20, 160)},
    "wood": {"surface": "wood", "edge": "bevel"},
    "pixel font": {"font": "pixel-5x7"},
    "over a photo": {"surface": "photo", "ink": WHITE, "effect": "shadow", "digit": 24},
    "in a corner": {"align": (0, 0), "digit": 14},
    "in a corner, by the image's edge": {"align": (1, 1), "digit": 14, "margins": (8, 8, 8, 8)},
    "neighbours touch": {"digit": 48, "gap": 0, "rounding": 0, "align": (0, 0.5), "edge": "line"},
    "no borders": {"tile": WHITE, "frame": WHITE, "page": WHITE},
    "bright blank, hovered tile": {"blank": "bright", "hovered": True, "other_tile": (220, 90, 80)},
    "counters around": {"captions": ("Moves 12", "00:45", "7"), "seed": 3},
    "terminal": TERMINAL | {"align": (1, 0.5), "blank": "_"},
    "terminal with a 0": TERMINAL | {"blank": "0", "spelling": "padded"},
    "spaced digits": {"spelling": "spaced", "digit": 13, "pitch": (110, 110)},
}


@pytest.mark.parametrize("look", LOOKS)
def test_look(look):
    assert str(read_one(picture(FOUR, **LOOKS[look]))) == FOUR


@pytest.mark.parametrize("size", ["2x2", "2x3", "5x3", "10x10"])
def test_size(size):
    board = shuffled(np.random.default_rng(1), Size.parse(size))
    assert read_one(picture(str(board), pitch=(56, 56), digit=20)) == board


@pytest.mark.parametrize("degrees", [9, 50, 90, 180, 265])
@pytest.mark.sweep
def test_a_photo_is_read_whichever_way_up(degrees):
    photo, _ = photographed(np.random.default_rng(degrees), picture(FOUR), degrees, 1.2)
    assert str(read_one(photo)) == FOUR


def test_a_blank_in_the_middle_does_not_halve_the_lattice():
    assert str(read_one(picture(THREE))) == THREE


def test_a_font_whose_7_is_like_a_1_is_never_read_wrongly():
    result = read_one(picture(FOUR, font="pixel-3x5"))
    assert str(result) == FOUR or str(result.reason).startswith("1 appears twice and 7 is missing")


def test_a_chat_apps_copy_is_read():
    assert str(read_one(recompressed(scaled(picture(FOUR), 0.4), 40))) == FOUR


def test_a_small_board_on_a_4k_desktop_is_read():
    desktop = Image.new("RGB", (3840, 2160), (40, 70, 110))
    desktop.paste(picture(THREE, pitch=(32, 32), digit=10), (2900, 1500))
    assert str(read_one(desktop)) == THREE


@pytest.mark.exhaustive
def test_a_slice_of_the_benchmark_is_mostly_right_and_never_wrong():
    samples = [sample(seed) for seed in range(24)]
    seen, _ = ImageReader().read([shot(each.image) for each in samples])
    outcomes = [outcome(read.result, drawn.board) for read, drawn in zip(seen, samples, strict=True)]
    assert "WRONG" not in outcomes
    # Which fonts are drawn depends on those installed.
    assert outcomes.count("right") >= 19


@pytest.mark.exhaustive
def test_spoilt_real_screenshots_are_flagged_or_right(shared):
    boards = [(path, board) for path, board in real_boards(shared / "screenshots") if board.size.cells <= 16]
    cases = [spoilt(boards, seed) for seed in range(10)]
    seen, _ = ImageReader().read([shot(case.image) for case in cases])
    assert {outcome(read.result, case.board) for read, case in zip(seen, cases, strict=True)} == {
        "right",
        "flagged",
    }


def test_real_screenshots_that_were_once_misread(shared):
    hard = (
        "cafeunder-15puzzle/shots/04",
        "kazimierczak-15-puzzle/shots/05",
        "15PuzzleTUI",
        "nyffi-slide-puzzle/shots/02",
    )
    boards = {
        p: board for p, board in real_boards(shared / "screenshots") if any(h in p.as_posix() for h in hard)
    }
    assert len(boards) == len(hard)
    assert [seen.result for seen in ImageReader().read([shot_of(path) for path in boards])[0]] == list(
        boards.values()
    )
