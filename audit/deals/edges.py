"""Compare frames by their edges, which a codec's noise, a glow or a drifting colour leaves in place."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from audit.deals.frames import BOARD_CHANGE, CHANGED, Pixels, Screenshot
from audit.puzzle.board import Size
from audit.readings.values import Crop

FADED = 0.35  # an edge that keeps less than this share of its contrast is gone
CELL_CHANGE = 0.01  # share of a cell; a small digit has several times as many pixels of edge
_PARTS = 5  # across a cell
_NEIGHBOURS = np.ones((3, 3), np.uint8)


@dataclass(frozen=True, slots=True, eq=False)
class Edges:
    contrast: Pixels  # around each pixel, in its strongest channel

    @classmethod
    def of(cls, screenshot: Screenshot, box: Crop | None) -> "Edges":
        red, green, blue = cv2.split(
            cv2.morphologyEx(screenshot.shrunk(box), cv2.MORPH_GRADIENT, _NEIGHBOURS)
        )
        return cls(np.maximum(np.maximum(red, green), blue))

    def same(self, other: "Edges") -> bool:
        return self._changed(other) < BOARD_CHANGE * self.contrast.size

    def changed_share(self, other: "Edges") -> float:
        """The edges that came or went, as a share of all that are drawn."""
        drawn = max(int(np.count_nonzero(each.contrast > CHANGED)) for each in (self, other))
        return self._changed(other) / max(drawn, 1)

    def changed_cells(self, other: "Edges", size: Size) -> NDArray[np.bool_]:
        """For the edges of a board. The rim of a cell is left out, since it moves with its neighbours."""
        shape = size.cols * _PARTS, size.rows * _PARTS
        parts = cv2.resize(self._changes(other).astype(np.float32), shape, interpolation=cv2.INTER_AREA)
        inner = parts.reshape(size.rows, _PARTS, size.cols, _PARTS)[:, 1:-1, :, 1:-1]
        return np.asarray(inner.mean(axis=(1, 3)) > CELL_CHANGE)

    def _changed(self, other: "Edges") -> int:
        return 0 if self is other else int(np.count_nonzero(self._changes(other)))

    def _changes(self, other: "Edges") -> NDArray[np.bool_]:
        if self.contrast.shape != other.contrast.shape:
            return np.ones(self.contrast.shape, bool)
        weak, strong = np.minimum(self.contrast, other.contrast), np.maximum(self.contrast, other.contrast)
        return np.asarray((strong - weak > CHANGED) & (weak < cv2.convertScaleAbs(strong, alpha=FADED)))
