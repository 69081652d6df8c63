"""Screenshots of a live page, and whether two of them show the same board."""

import hashlib
import io
import time
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from audit.capture.browser import Tab
from audit.puzzle.board import Board
from audit.readings.values import Crop, Sighting
from audit.vision.picture.reader import looks_like_picture_puzzle
from audit.vision.reader import ImageReader

SHRINK = 2  # frames are compared at half size, which is quicker and still shows a tile move by a pixel
CHANGED = 20  # grey levels; less is dithering, or a slow glow
BOARD_CHANGE = 0.0005  # share of the board's pixels; one changed digit on a 10x10 board is about twice this
PAGE_CHANGE = 0.001  # share of a page whose board was not located: more than a timer, less than a tile
SAME_PLACE = 0.05  # of the board's width


@dataclass(frozen=True, eq=False)
class Frame:
    png: bytes
    time: float  # monotonic seconds, when it was asked for

    @classmethod
    def of(cls, tab: Tab) -> "Frame":
        asked = time.monotonic()
        return cls(tab.screenshot(), asked)

    @property
    def image(self) -> Image.Image:
        return Image.open(io.BytesIO(self.png)).convert("RGB")

    @cached_property
    def pixels(self) -> NDArray[np.uint8]:
        return np.asarray(self.image.reduce(SHRINK))


@dataclass
class Eye:
    """Looks at the board alone, so that a timer or a moving background doesn't count as a change."""

    reader: ImageReader
    scratch: Path
    crop: Crop | None = None  # where the user said that the board is
    located: Crop | None = None
    familiar: bool = False  # whether the search for the board is over
    # Something never stops moving within the board, so frames must be read to be compared.
    restless: bool = False

    def locate(self, frame: Frame) -> None:
        self.located = self.reader.locate(self._file(frame)) or self.located

    def same(self, first: Frame, second: Frame) -> bool:
        return self.same_pixels(first, second) or (self.restless and self.same_reading(first, second))

    def same_reading(self, first: Frame, second: Frame) -> bool:
        """Whether both are read soundly as one board, in one place."""
        if not self.located:
            return False
        before, after = self._read(first), self._read(second)
        if not isinstance(before.result, Board) or before.result != after.result:
            return False
        here, there = np.array(before.quads), np.array(after.quads)
        return bool(np.abs(here - there).max() < SAME_PLACE * np.ptp(here[..., 0]))

    def same_pixels(self, first: Frame, second: Frame) -> bool:
        if first.png == second.png:
            return True
        before, after = self._board(first), self._board(second)
        changed = np.maximum(before, after) - np.minimum(before, after) > CHANGED
        share = np.count_nonzero(changed[..., 0] | changed[..., 1] | changed[..., 2]) / max(
            changed.size / 3, 1
        )
        return bool(share < (BOARD_CHANGE if self.located or self.crop else PAGE_CHANGE))

    def is_empty(self, frame: Frame) -> bool:
        """Whether nothing is drawn where the board belongs."""
        board = self._board(frame)
        return all(np.ptp(board[..., channel]) <= CHANGED for channel in range(3)) if board.size else True

    def board(self, frame: Frame) -> Board | None:
        result = self._read(frame).result
        return result if isinstance(result, Board) else None

    def sees_numbers(self, frame: Frame) -> bool:
        """Whether a numbered board is there, read soundly or not."""
        result = self._read(frame).result
        return isinstance(result, Board) or bool(result.best)

    def sees_picture(self, frame: Frame) -> bool:
        return looks_like_picture_puzzle(frame.image)

    def _read(self, frame: Frame) -> Sighting:
        return self.reader.read([self._file(frame)])[0][0]

    def _board(self, frame: Frame) -> NDArray[np.uint8]:
        if box := self.located or self.crop:
            left, top, width, height = (side // SHRINK for side in box)
            return frame.pixels[top : top + height, left : left + width]
        return frame.pixels

    def _file(self, frame: Frame) -> Path:
        path = self.scratch / f"{hashlib.sha256(frame.png).hexdigest()[:24]}.png"
        path.write_bytes(frame.png)
        return path
