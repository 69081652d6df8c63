"""Crop a tile's label out of its cell, both as it is and cleaned of the tile."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field

import cv2
import numpy as np

from audit.vision.cells.glyphs import strokes, without_rules
from audit.vision.cells.limits import CELLS
from audit.vision.pixels import Array, Pixels
from audit.vision.tiles.alphabets import Alphabet
from audit.vision.tiles.limits import TILES

# A window is a cell's pixels, upright, scaled so that its digits are this many pixels high.
DIGIT = 32
WINDOW_HEIGHT = 2 * DIGIT
MARGIN = 7  # pixels around the digits, which the recognizer was trained to expect
SIDE_MARGIN = 9
PRINT_SHAPE = (16, 28)  # rows and columns: coarse enough to forgive aliasing, fine enough to part 6 and 8


Box = tuple[int, int, int, int]  # left, top, right, bottom


@dataclass(eq=False, slots=True)
class TileCrop:
    scene: Pixels  # the number's surroundings as they are, so nothing that cleaning lost is lost here
    digits: Pixels | None = None  # the number alone, dark on white; None where no ink was found
    fingerprint: Array | None = None  # for telling whether two crops look alike
    box: Box = (0, 0, 0, 0)  # of the digits, in the window
    colour: tuple[float, ...] = ()  # of the ink
    contrast: float = 0  # of the ink against its tile, in grey levels
    # What the engines made of each form of this crop, kept so that neither is asked twice.
    recognized: dict[str, Array] = field(default_factory=dict)  # the recognizer's steps
    chances: dict[tuple[Alphabet, str], Array] = field(default_factory=dict)  # by alphabet and form
    tesseract: dict[str, dict[str, str]] = field(default_factory=dict)  # by whitelist and form

    def shares_ink(self, crops: Iterable["TileCrop"]) -> bool:
        """Whether its mark is in a colour that another of these crops has."""
        colours = [crop.colour for crop in crops if crop is not self and crop.colour and self.colour]
        return any(math.dist(self.colour, colour) < TILES.same_colour for colour in colours)

    def shares_ground(self, crops: Iterable["TileCrop"], within: float = TILES.same_colour / 2) -> bool:
        """Whether its background has a colour that the background of another of these crops has."""
        return any(math.dist(self.ground, crop.ground) < within for crop in crops if crop is not self)

    @property
    def ground(self) -> Array:
        """The colour above and below the label."""
        return np.asarray(np.median(self.scene[[0, 2, -3, -1], ::3], axis=(0, 1)))

    def difference(self, other: "TileCrop") -> int:
        """The most by which the two labels' shapes differ at any point, of 255."""
        if self.fingerprint is None or other.fingerprint is None:
            return 255
        return int(cv2.norm(self.fingerprint, other.fingerprint, cv2.NORM_INF))

    def has_pixels_of(self, other: "TileCrop") -> bool:
        return self.difference(other) == 0 and np.array_equal(self.scene, other.scene)

    def is_like(self, other: "TileCrop") -> bool:
        # Shape is not all: a ghost of a number must not be read as a tile.
        return (
            self.difference(other) < TILES.alike
            and TILES.same_contrast < self.contrast / other.contrast < 1 / TILES.same_contrast
        )


def crop_label(window: Pixels, plane: Pixels, light: bool, expected_x: float, widest: float) -> TileCrop:
    """The crop in a window whose number should be near `expected_x`, and at most `widest` pixels wide.

    `plane` is the window in the one channel that shows its ink, which is light there or dark.
    """
    middle, reach = window.shape[1] / 2, widest / 2
    usual = round(middle - reach), DIGIT // 2, round(middle + reach), WINDOW_HEIGHT - DIGIT // 2
    darkest, lightest, _, _ = cv2.minMaxLoc(_within(plane, usual, 2))
    if lightest - darkest <= CELLS.faintest_ink:
        return TileCrop(_within(window, usual, MARGIN).copy())
    contrast = without_rules(strokes(plane, TILES.stroke, light), TILES.tile_edge)
    core = _within(contrast, usual, 0)
    strength = float(np.partition(core.ravel(), -DIGIT)[-DIGIT])
    found = _digit_mask(contrast, strength, expected_x, widest) if strength > CELLS.faintest_ink else None
    if found is None:
        return TileCrop(_within(window, usual, MARGIN).copy())
    mask, box = found
    inked = np.sort(contrast[mask > 0])
    strength = float(inked[int(len(inked) * TILES.full_ink)])
    shade = np.clip(contrast * np.float32(1 / strength), 0, 1)
    alone = shade * cv2.dilate(mask, np.ones((3, 3), np.uint8))
    left, top, right, bottom = box
    scene = min(left, usual[0]), min(top, usual[1] + 2), max(right, usual[2]), max(bottom, usual[3] - 2)
    closed_up = _without_space(alone[top:bottom, left:right])
    padded = cv2.copyMakeBorder(closed_up, MARGIN, MARGIN, SIDE_MARGIN, SIDE_MARGIN, cv2.BORDER_CONSTANT)
    return TileCrop(
        scene=_within(window, scene, MARGIN).copy(),
        digits=(255 - 255 * padded).astype(np.uint8),
        fingerprint=_fingerprint(shade, alone, scene),
        box=box,
        colour=cv2.mean(window, (alone > TILES.full_ink).astype(np.uint8))[:3],
        contrast=strength,
    )


def _without_space(shade: Pixels) -> Pixels:
    """Move widely spaced digits together, so that they read as one number."""
    near_ink = cv2.dilate(shade.max(axis=0, keepdims=True), np.ones((1, TILES.widest_space + 1), np.uint8))
    return shade[:, np.flatnonzero(near_ink)]


def _within(window: Pixels, box: Box, margin: int) -> Pixels:
    left, top, right, bottom = box
    return window[max(top - margin, 0) : bottom + margin, max(left - margin, 0) : right + margin]


def _digit_mask(
    contrast: Pixels, strength: float, expected_x: float, widest: float
) -> tuple[Pixels, Box] | None:
    # On a quiet tile the bar is low, which keeps hairlines. On a busy one it rises, which sheds texture.
    grain = float(np.sort(contrast[::2, ::2], axis=None)[contrast.size // 8])
    ink = (contrast > min(TILES.quiet_ink * strength + 2 * grain, TILES.busy_ink * strength)).astype(np.uint8)
    # Bridges the gaps of dotted and segmented digits, and hairlines lost to blur.
    joined = cv2.morphologyEx(ink, cv2.MORPH_CLOSE, np.ones((5, 3), np.uint8))
    count, parts, stats, _ = cv2.connectedComponentsWithStats(joined)
    boxes = {part: (x, y, x + w, y + h) for part, (x, y, w, h, _) in enumerate(stats.tolist()) if part}
    digits = [part for part, box in boxes.items() if _could_be_digit(box, contrast.shape[1])]
    if not digits:
        return None
    kept = [min(digits, key=lambda part: abs(boxes[part][0] + boxes[part][2] - 2 * expected_x))]
    first = boxes[kept[0]]
    if not first[0] - DIGIT * TILES.off_place < expected_x < first[2] + DIGIT * TILES.off_place:
        return None
    for part in digits:
        left, _, right, _ = boxes[part]
        gap = max(left - first[2], first[0] - right)
        # Only where the board's labels are so wide is a mark farther off a digit, and not clutter.
        within_label = max(right, first[2]) - min(left, first[0]) < TILES.wider_label * widest
        if part not in kept and (gap < DIGIT * CELLS.digit_gap or within_label):
            kept.append(part)
    left, top, right, bottom = _around([boxes[part] for part in kept])
    slack = TILES.broken
    kept += [
        part
        for part, box in boxes.items()
        if box[0] >= left - slack and box[2] <= right + slack and box[1] >= top - 2 and box[3] <= bottom + 2
    ]
    chosen = np.zeros(count, np.uint8)
    chosen[kept] = 1
    return np.take(chosen, np.asarray(parts, int)) & ink, _around([boxes[part] for part in kept])


def _could_be_digit(box: Box, window_width: int) -> bool:
    left, top, right, bottom = box
    cut_by_side = (left == 0 or right == window_width) and right - left < TILES.sliver * DIGIT
    return (
        TILES.shortest <= (bottom - top) / DIGIT <= TILES.tallest
        and right - left <= TILES.widest * DIGIT
        and abs(top + bottom - WINDOW_HEIGHT) < 2 * TILES.off_level * DIGIT
        and not cut_by_side
    )


def _around(boxes: list[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def _fingerprint(shade: Pixels, alone: Pixels, scene: Box) -> Array:
    """The crop's ink, centred and scaled by its moments, so that the pixel grid does not affect it."""
    moments = cv2.moments(alone)
    x, y = moments["m10"] / moments["m00"], moments["m01"] / moments["m00"]
    rows, cols = PRINT_SHAPE
    step = TILES.print_height * np.sqrt(moments["mu02"] / moments["m00"]) / rows
    seen = np.zeros_like(shade)
    _within(seen, scene, 1)[:] = _within(shade, scene, 1)
    to_window = np.array([[step, 0, x - step * (cols - 1) / 2], [0, step, y - step * (rows - 1) / 2]])
    smooth = cv2.GaussianBlur(seen, (0, 0), TILES.print_blur)
    small = cv2.warpAffine(smooth, to_window, (cols, rows), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
    return np.asarray(255 * small.ravel(), np.uint8)
