"""A timed frame, and whether two frames show the same board."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from audit.puzzle.board import Board
from audit.readings.values import Crop, Sighting

Pixels = NDArray[np.uint8]  # rows, columns, RGB

BOARD_SIDE = 200  # pixels that a board is shrunk to for comparing, which averages codec noise away
PAGE_SIDE = 600  # the same for a whole frame whose board was not located
CHANGED = 20  # grey levels; less is dithering, codec noise or a slow glow
BOARD_CHANGE = 0.0005  # share of the board's pixels; one changed digit on a 10x10 board is about twice this
PAGE_CHANGE = 0.001  # share of a page whose board was not located: more than a timer, less than a tile
SAME_PLACE = 0.05  # of the board's width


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

    @property
    def _compared(self) -> Pixels:
        """The pixels, with their channels in any order that is the same for all frames of a source."""
        return self.pixels

    @cached_property
    def key(self) -> str:
        content = self.content if isinstance(self.content, bytes) else self.content.tobytes()
        return hashlib.sha256(content).hexdigest()

    def shrunk(self, box: Crop | None) -> Pixels:
        """The part within the box, at the scale at which frames are compared."""
        if box not in self._shrunk:
            part = cut(self._compared, box)
            factor = max(2, round(max(part.shape[:2]) / (BOARD_SIDE if box else PAGE_SIDE)))
            height, width = (side // factor for side in part.shape[:2])
            if height and width:
                # OpenCV averages whole blocks several times as fast as fractional ones.
                blocks = part[: height * factor, : width * factor]
                part = np.asarray(cv2.resize(blocks, (width, height), interpolation=cv2.INTER_AREA))
            self._shrunk[box] = part
        return self._shrunk[box]


class BgrScreenshot(Screenshot):
    """As OpenCV decodes it. Few frames are ever read, so the others are never converted to RGB."""

    def __init__(self, bgr: Pixels) -> None:
        super().__init__(bgr)
        self._bgr = bgr

    @cached_property
    def pixels(self) -> Pixels:
        return np.asarray(cv2.cvtColor(self._bgr, cv2.COLOR_BGR2RGB))

    @property
    def _compared(self) -> Pixels:
        return self._bgr


@dataclass(frozen=True, eq=False, slots=True)
class Frame:
    screenshot: Screenshot
    time: float  # seconds, on any clock that only goes forward


def cut(pixels: Pixels, box: Crop | None) -> Pixels:
    if box is None:
        return pixels
    left, top, width, height = box
    return pixels[max(top, 0) : top + height, max(left, 0) : left + width]


def changed_share(before: Pixels, after: Pixels) -> float:
    """The share of pixels that differ by more than noise."""
    if before.shape != after.shape:
        return 1.0
    if not before.size:
        return 0.0
    steady = cv2.inRange(cv2.absdiff(before, after), np.zeros(3), np.full(3, float(CHANGED)))
    return 1 - cv2.countNonZero(steady) / steady.size


def same_pixels(first: Screenshot, second: Screenshot, box: Crop | None) -> bool:
    if first is second or (isinstance(first.content, bytes) and first.key == second.key):
        return True
    return changed_share(first.shrunk(box), second.shrunk(box)) < (BOARD_CHANGE if box else PAGE_CHANGE)


def is_empty(screenshot: Screenshot, box: Crop | None) -> bool:
    """Whether nothing is drawn within the box."""
    part = screenshot.shrunk(box)
    return not part.size or bool(np.ptp(part, axis=(0, 1)).max() <= CHANGED)


def same_sighting(first: Sighting, second: Sighting) -> bool:
    """Whether both are read soundly as one board, in one place."""
    if not isinstance(first.result, Board) or first.result != second.result:
        return False
    here, there = np.array(first.quads), np.array(second.quads)
    return bool(np.abs(here - there).max() < SAME_PLACE * np.ptp(here[..., 0]))


@dataclass
class FrameComparator:
    """Compares the board alone, so that a timer or a moving background doesn't count as a change."""

    read: Callable[[Screenshot], Sighting]
    find_board: Callable[[Screenshot], Crop | None]
    crop: Crop | None = None  # where the user said that the board is
    located: Crop | None = None
    searching: bool = True  # whether a first look still searches for the board
    # Something never stops moving within the board, so frames must be read to be compared.
    restless: bool = field(default=False, init=False)

    @property
    def box(self) -> Crop | None:
        return self.located or self.crop

    def locate(self, frame: Frame) -> None:
        self.located = self.find_board(frame.screenshot) or self.located

    def same(self, first: Frame, second: Frame) -> bool:
        return self.same_pixels(first, second) or (self.restless and self.same_reading(first, second))

    def same_pixels(self, first: Frame, second: Frame) -> bool:
        return same_pixels(first.screenshot, second.screenshot, self.box)

    def same_reading(self, first: Frame, second: Frame) -> bool:
        return bool(self.located) and same_sighting(self.read(first.screenshot), self.read(second.screenshot))

    def is_empty(self, frame: Frame) -> bool:
        return is_empty(frame.screenshot, self.box)

    def board(self, frame: Frame) -> Board | None:
        result = self.read(frame.screenshot).result
        return result if isinstance(result, Board) else None
