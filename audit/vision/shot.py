"""An image to read, and what a person has marked on it."""

import hashlib
from collections.abc import Callable, Hashable
from dataclasses import dataclass

import numpy as np

from audit.messages import Message
from audit.puzzle.board import Size
from audit.readings.values import Crop, Quad
from audit.vision.pixels import Pixels


class BadImage(Exception):
    """One image cannot be read, and the others still can. `message` is the cause, with no file name."""

    def __init__(self, message: Message) -> None:
        super().__init__(str(message))
        self.message = message


@dataclass(frozen=True, slots=True)
class Outline:
    """Where a person says that the board is."""

    corners: Quad  # of the tiles, clockwise from the top left
    size: Size
    blank: int | None = None  # the cell that they pointed at in this very image, from 0 in reading order
    is_exact: bool = False  # the image was put together from its cells, so they need no finding


@dataclass(frozen=True, slots=True, eq=False)
class Shot:
    key: Hashable  # equal for equal content, so that nothing is read twice
    pixels: Callable[[], Pixels]  # gives rows x columns x RGB in uint8, or raises BadImage
    outline: Outline | None = None

    @property
    def version(self) -> Hashable:
        """A key that is equal for shots that would be read alike."""
        return self.key, self.outline

    @classmethod
    def of(cls, pixels: Pixels, outline: Outline | None = None) -> "Shot":
        pixels = np.ascontiguousarray(pixels)
        return cls((pixels.shape, hashlib.sha256(pixels.data).digest()), lambda: pixels, outline)


def cropped_box(pixels: Pixels, crop: Crop | None) -> tuple[int, int, int, int]:
    """The left, top, right and bottom of the part of the image that `crop` covers."""
    rows, cols = pixels.shape[:2]
    left, top, width, height = crop or (0, 0, cols, rows)
    box = max(left, 0), max(top, 0), min(left + width, cols), min(top + height, rows)
    if box[0] >= box[2] or box[1] >= box[3]:
        raise BadImage(
            Message(
                "image-crop-outside",
                "the --crop region lies outside the image, which is {width}x{height} pixels",
                width=cols,
                height=rows,
            )
        )
    return box
