"""A timed frame, and whether two frames show the same board."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from audit.deals.limits import LIMITS
from audit.puzzle.board import Board, Size
from audit.readings.values import Crop, ImageReading, Quad

Pixels = NDArray[np.uint8]  # rows, columns, RGB

BOARD_SIDE = 200  # pixels that a board is shrunk to for comparing, which averages codec noise away
PAGE_SIDE = 600  # the same for a whole frame whose board was not located


class Screenshot:
    """What a screen showed, given as pixels or as an encoded image that is decoded on first use."""

    def __init__(self, content: Pixels | bytes) -> None:
        self.content = content
        self._shrunk: dict[Crop | None, Pixels] = {}

    @cached_property
    def pixels(self) -> Pixels:
        if not isinstance(self.content, bytes):
            return self.content
        return np.asarray(cv2.imdecode(np.frombuffer(self.content, np.uint8), cv2.IMREAD_COLOR_RGB))

    @cached_property
    def shape(self) -> tuple[int, ...]:
        return self.pixels.shape[:2]

    @cached_property
    def key(self) -> str:
        content = self.content if isinstance(self.content, bytes) else self.content.tobytes()
        return hashlib.sha256(content).hexdigest()

    def shrunk(self, box: Crop | None) -> Pixels:
        """The part within the box, at the scale at which frames are compared."""
        if box not in self._shrunk:
            self._shrunk[box] = self._shrink(box)
        return self._shrunk[box]

    def _shrink(self, box: Crop | None) -> Pixels:
        return shrink(cut(self.pixels, box), BOARD_SIDE if box else PAGE_SIDE)


@dataclass(frozen=True, eq=False, slots=True)
class Frame:
    screenshot: Screenshot
    time: float  # seconds, on any clock that only goes forward


def cut(pixels: Pixels, box: Crop | None) -> Pixels:
    if box is None:
        return pixels
    left, top, width, height = box
    return pixels[max(top, 0) : top + height, max(left, 0) : left + width]


def shrink(pixels: Pixels, side: int) -> Pixels:
    """Shrink to about that longest side, by a whole factor, which OpenCV does several times as fast."""
    factor = max(2, round(max(pixels.shape[:2]) / side))
    height, width = (length // factor for length in pixels.shape[:2])
    if not (height and width):
        return pixels
    blocks = pixels[: height * factor, : width * factor]
    return np.asarray(cv2.resize(blocks, (width, height), interpolation=cv2.INTER_AREA))


def box_around(quads: tuple[Quad, ...], margin: float) -> Crop:
    points = np.array(quads).reshape(-1, 2)
    low, high = points.min(axis=0), points.max(axis=0)
    extra = margin * (high - low).max()
    left, top = np.maximum(low - extra, 0).astype(int).tolist()
    right, bottom = np.ceil(high + extra).astype(int).tolist()
    return left, top, right - left, bottom - top


def changed_share(before: Pixels, after: Pixels) -> float:
    """The share of pixels that differ by more than noise."""
    if before.shape != after.shape:
        return 1.0
    if not before.size:
        return 0.0
    steady = cv2.inRange(cv2.absdiff(before, after), np.zeros(3), np.full(3, float(LIMITS.noise)))
    return 1 - cv2.countNonZero(steady) / steady.size


def same_pixels(first: Screenshot, second: Screenshot, box: Crop | None) -> bool:
    if first is second or (isinstance(first.content, bytes) and first.content and first.key == second.key):
        return True
    return changed_share(first.shrunk(box), second.shrunk(box)) < (
        LIMITS.board_change if box else LIMITS.page_change
    )


def same_tiles_shown(first: Screenshot, second: Screenshot, box: Crop, size: Size) -> bool:
    """Whether fewer than two cells changed.

    A move changes two cells, while a moving background shows only in the gaps and in the blank.
    """
    before, after = first.shrunk(box), second.shrunk(box)
    pitch, inner = np.array(before.shape[1::-1]) / (size.cols, size.rows), LIMITS.cell_middle
    corners = (
        (np.array([col, row]) + (1 - inner) / 2) * pitch for row, col in np.ndindex(size.rows, size.cols)
    )
    middles = [(int(x), int(y), int(inner * pitch[0]), int(inner * pitch[1])) for x, y in corners]
    return sum(changed_share(cut(before, one), cut(after, one)) > LIMITS.cell_change for one in middles) < 2


def is_empty(screenshot: Screenshot, box: Crop | None) -> bool:
    """Whether nothing is drawn within the box."""
    part = screenshot.shrunk(box)
    return not part.size or bool(np.ptp(part, axis=(0, 1)).max() <= LIMITS.noise)


def same_reading(first: ImageReading, second: ImageReading) -> bool:
    """Whether both are read soundly as one board, in one place."""
    if not isinstance(first.result, Board) or first.result != second.result:
        return False
    here, there = np.array(first.quads), np.array(second.quads)
    return bool(np.abs(here - there).max() < LIMITS.same_place * np.ptp(here[..., 0]))
