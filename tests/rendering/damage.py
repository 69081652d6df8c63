"""Spoil an image by degrees, to show that reading it ends in a doubt and never in a wrong board."""

from collections.abc import Callable

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from tests.rendering.cameras import recompressed, scaled
from tests.rendering.fonts import BUILT_IN, truetype
from tests.rendering.textures import random_colour

Box = tuple[int, int, int, int]  # the board's left, top, width and height
# Each takes a severity from 0 to 1. The worst of each is past reading.
Damage = Callable[[np.random.Generator, Image.Image, Box, float], Image.Image]


def blurred(rng: np.random.Generator, image: Image.Image, box: Box, severity: float) -> Image.Image:
    return image.filter(ImageFilter.GaussianBlur(box[2] * (0.004 + 0.016 * severity)))


def shrunk(rng: np.random.Generator, image: Image.Image, box: Box, severity: float) -> Image.Image:
    return recompressed(scaled(image, min((150 - 100 * severity) / box[2], 1)), int(rng.integers(30, 90)))


def covered(rng: np.random.Generator, image: Image.Image, box: Box, severity: float) -> Image.Image:
    """By a tooltip, a sticker or a banner, which may carry a number of its own."""
    left, top, width, height = box
    half = np.array([rng.choice([0.03 + 0.15 * severity, 0.6]) * width, (0.03 + 0.15 * severity) * height])
    centre = rng.uniform((left, top), (left + width, top + height))
    spoilt = image.copy()
    draw = ImageDraw.Draw(spoilt)
    fill, ink = (tuple(random_colour(rng).astype(int).tolist()) for _ in range(2))
    draw.rounded_rectangle([*centre - half, *centre + half], rng.uniform(0, half.min()), fill, ink)
    text = rng.choice(["", "", "Hint", "You won in 9 moves", "7"])
    draw.text(centre, text, ink, truetype(BUILT_IN, max(int(half[1] * 0.6), 6)), anchor="mm")
    return spoilt


def cut_off(rng: np.random.Generator, image: Image.Image, box: Box, severity: float) -> Image.Image:
    left, top, width, height = box
    edges = [0, 0, *image.size]
    lost = 0.05 + 0.45 * severity
    side = rng.integers(4)
    edges[side] = (
        left + lost * width,
        top + lost * height,
        left + (1 - lost) * width,
        top + (1 - lost) * height,
    )[side]
    return image.crop(edges)


def mirrored(rng: np.random.Generator, image: Image.Image, box: Box, severity: float) -> Image.Image:
    """As by a phone's front camera."""
    return image.transpose(rng.choice([Image.Transpose.FLIP_LEFT_RIGHT, Image.Transpose.FLIP_TOP_BOTTOM]))


DAMAGES: dict[str, Damage] = {each.__name__: each for each in (blurred, shrunk, covered, cut_off, mirrored)}
