"""Whether a cell shows one of the game's tiles and nothing else, by comparing it with other cells."""

from dataclasses import dataclass

import cv2
import numpy as np

from audit.puzzle.board import Size
from audit.vision.pixels import Array, Pixels, cut_into_cells

CELL = 40  # pixels a side at which cells are compared; a notification's text still shows at this size
RIM = 0.075  # of a cell's side. It holds whatever lies round the board, so it is never compared or shown.
_SLACK = 2  # pixels by which two sights of a tile may be out of line
_SAME_COLOUR = 20  # in each channel of 8-bit Lab; above the noise of JPEG and video
_MOST_STRAY = 3  # pixels of a cell that may match nothing
_MOST_LOST = 30  # pixels of its twin that it may lack; a cover that hides a number takes more
_INNER = slice(round(RIM * CELL), CELL - round(RIM * CELL))


@dataclass(frozen=True)
class CellColours:
    """A board's cells in reading order, each as its pixels and the range of colours near each pixel."""

    pixels: Array
    lowest: Array
    highest: Array

    @classmethod
    def of(cls, board: Pixels, size: Size) -> "CellColours":
        """Measure the cells of `board`, which is straightened at `CELL` pixels a cell."""
        lab = cv2.cvtColor(cv2.GaussianBlur(board, (0, 0), 0.7), cv2.COLOR_RGB2Lab)
        near = np.ones((2 * _SLACK + 1,) * 2, np.uint8)
        cells = (cut_into_cells(each, size) for each in (lab, cv2.erode(lab, near), cv2.dilate(lab, near)))
        return cls(*(each[:, _INNER, _INNER].reshape(size.cells, -1, 3) for each in cells))

    def matches(self, cell: int, other: "CellColours", twin: int, any_ground: bool) -> bool:
        """Whether two cells look the same. A game may give a tile another background once it is home."""
        if any_ground:
            added, lost = self._strays(cell, other, [twin]), other._strays(twin, self, [cell])
        else:
            added, lost = other._lacks(self.pixels[cell], [twin]), self._lacks(other.pixels[twin], [cell])
        return bool(added.sum() <= _MOST_STRAY and lost.sum() <= _MOST_LOST)

    def matches_their_style(self, cell: int, among: list[int]) -> bool:
        """Whether each pixel is as in one of those cells, as on tiles that differ only in their numbers."""
        return bool(self._strays(cell, self, among).all(axis=0).sum() <= _MOST_STRAY)

    def matches_colours(self, cell: int, other: "CellColours", among: list[int]) -> bool:
        """Whether each pixel has the very colour that one of those cells has there."""
        return bool(other._lacks(self.pixels[cell], among).all(axis=0).sum() <= _MOST_STRAY)

    def is_plain(self, cell: int, among: list[int]) -> bool:
        """Whether the cell is of one colour that those cells have too, as a hole in the board is."""
        own = self.pixels[cell].astype(np.int16)
        ground = np.median(own, axis=0)
        marks = (np.abs(own - ground) > _SAME_COLOUR).any(axis=-1).sum()
        return bool(marks <= _MOST_STRAY and not self._lacks(ground, among).all())

    def _strays(self, cell: int, other: "CellColours", among: list[int]) -> Array:
        """For each of those cells, the pixels that it does not match, even with backgrounds made equal."""
        own = self.pixels[cell]
        shifts = np.median(other.pixels[among], axis=1, keepdims=True) - np.median(own, axis=0)
        return np.asarray(other._lacks(own, among) & other._lacks(own + shifts, among))

    def _lacks(self, pixels: Array, among: list[int]) -> Array:
        """For each of those cells, the pixels whose colour it has nowhere near their place."""
        pixels = pixels.astype(np.int16)
        beyond = np.maximum(self.lowest[among] - pixels, pixels - self.highest[among])
        return np.asarray((beyond > _SAME_COLOUR).any(axis=-1))
