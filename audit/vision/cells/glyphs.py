"""Find the marks in an image that could be digits."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from audit.vision.cells.limits import CELLS
from audit.vision.pixels import Array, Pixels

# A tint weighs red, green and blue into one channel. Ink may be lighter or darker than its tile in it.
Tint = tuple[float, float, float]
Colour = tuple[float, ...]  # red, green and blue
GREY: Tint = (0.3, 0.59, 0.11)
COLOURS: tuple[Tint, ...] = ((0.5, -1, 0.5), (0, 0, 1), (1, 0, 0), (0.7, 0, -0.7))

SKETCH = (14, 18)  # width and height in pixels of the picture that is kept of a glyph
# What that picture shows, in glyph heights. The spotter must be trained again if these change.
SKETCH_WIDTH, SKETCH_SIDES, SKETCH_HEIGHT = 0.6, 0.3, 1.35


@dataclass(frozen=True, slots=True)
class Ink:
    tint: Tint
    light: bool


INKS = [Ink(tint, light) for tint in (GREY, *COLOURS) for light in (False, True)]


@dataclass(frozen=True, slots=True)
class Glyphs:
    boxes: Array  # centre x, centre y, width, height
    sketches: Array  # a row of pixels for each: the glyph and a little of what is around it
    light: bool


def channel(image: Pixels, tint: Tint) -> Pixels:
    if tint == GREY:
        return cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)  # five times as fast
    offset = 128 * (1 - sum(tint))  # keeps mid-grey where it is
    return cv2.transform(image, np.array([[*tint, offset]], np.float32))


def distance_from(image: Pixels, colour: Colour) -> Pixels:
    """An image that is black where this one has the colour, and white wherever it has any other."""
    red, green, blue = cv2.split(cv2.absdiff(image, np.array([*colour, 0], float)))
    return cv2.convertScaleAbs(cv2.max(cv2.max(red, green), blue), alpha=255 / CELLS.other_colour)


def strokes(plane: Pixels, widest: int, light: bool) -> Pixels:
    """How far each pixel stands out from its surroundings, where it is part of something thin."""
    square = np.ones((widest, widest), np.uint8)
    return cv2.morphologyEx(plane, cv2.MORPH_TOPHAT if light else cv2.MORPH_BLACKHAT, square)


def without_rules(contrast: Pixels, length: int) -> Pixels:
    """Remove straight lines of this length, such as a tile's edge that a digit touches."""
    upright = cv2.morphologyEx(contrast, cv2.MORPH_OPEN, np.ones((length | 1, 1), np.uint8))
    level = cv2.morphologyEx(contrast, cv2.MORPH_OPEN, np.ones((1, length | 1), np.uint8))
    return cv2.subtract(contrast, cv2.max(upright, level))


def find_glyphs(
    plane: Pixels, scale: float, lights: Sequence[bool] = (False, True), core: float = CELLS.ink_core
) -> Iterator[Glyphs]:
    """The glyphs of each size, in dark ink, in light ink or in both.

    The finest level searched is `plane` times `scale`. A pixel is ink when it has the share `core`
    of the strongest contrast near it.
    """
    height, width = plane.shape
    level = plane
    while min(width, height) * scale >= 4 * CELLS.shortest_glyph:
        shape = round(width * scale), round(height * scale)
        if shape != level.shape[::-1]:
            level = cv2.resize(level, shape, interpolation=cv2.INTER_CUBIC if scale > 1 else cv2.INTER_AREA)
        for light in lights:
            boxes, sketches = _marks(strokes(level, CELLS.widest_stroke, light), core)
            yield Glyphs(boxes / scale, sketches, light)
        scale /= 2


def _marks(contrast: Pixels, core: float) -> tuple[Array, Array]:
    nearby = cv2.dilate(contrast, np.ones((CELLS.nearby, CELLS.nearby), np.uint8))
    floor = cv2.convertScaleAbs(nearby, nearby, alpha=core)
    ink = cv2.compare(contrast, np.maximum(floor, CELLS.faintest_ink, out=floor), cv2.CMP_GT)
    # Tracing outlines skips empty space, so it is several times faster than labelling every pixel.
    outlines, family = cv2.findContours(ink, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    boxes, sketches = [], []
    for index in np.flatnonzero(family[0, :, 3] < 0).tolist() if outlines else ():
        left, top, width, height = cv2.boundingRect(outlines[index])
        if not (
            CELLS.shortest_glyph <= height <= CELLS.tallest_glyph
            and CELLS.narrowest <= width / height <= CELLS.widest
        ):
            continue
        if cv2.countNonZero(ink[top : top + height, left : left + width]) < CELLS.sparsest * width * height:
            continue
        x, y = left + width / 2, top + height / 2
        boxes.append((x, y, width, height))
        around = (
            round(max(width, SKETCH_WIDTH * height) + SKETCH_SIDES * height),
            round(SKETCH_HEIGHT * height),
        )
        patch = cv2.getRectSubPix(contrast, around, (x - 0.5, y - 0.5))
        sketches.append(cv2.resize(patch, SKETCH, interpolation=cv2.INTER_AREA))
    return np.array(boxes, np.float32).reshape(-1, 4), np.array(sketches, np.uint8).reshape(
        -1, SKETCH[0] * SKETCH[1]
    )
