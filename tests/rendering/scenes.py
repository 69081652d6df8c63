"""Short ways for a test to draw a board and to read what it drew."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from audit.readings.values import ImageReading
from audit.vision.reader import ImageReader
from audit.vision.shot import Outline, Shot
from tests.rendering.looks import Look
from tests.rendering.screens import draw_screen

THREE = "8 1 3/4 0 2/7 6 5"
FOUR = "12 5 9 7/1 6 13 4/15 3 8 10/2 14 11 0"
# Tiles of 80 pixels in the font that Pillow carries, with the board's corner at (100, 100).
PLAIN = Look(margins=(100, 100, 100, 100), captions=("Puzzle",))


def picture(board: str, moved: dict[int, tuple[float, float]] | None = None, **look: object) -> Image.Image:
    rows = [[int(tile) for tile in row.split()] for row in board.split("/")]
    return draw_screen(replace(PLAIN, **look), rows, moved).image


def saved(image: Image.Image, path: Path, **options: object) -> Path:
    image.save(path, **options)
    return path


def shot(image: Image.Image, outline: Outline | None = None) -> Shot:
    return Shot.of(np.asarray(image), outline)


def sight(image: Image.Image, thorough: bool = True, **options: object) -> ImageReading:
    return ImageReader(**options).read([shot(image)], thorough=thorough)[0][0]


def read_one(image: Image.Image, **options: object):
    """The Board or the Doubt."""
    return sight(image, **options).result
