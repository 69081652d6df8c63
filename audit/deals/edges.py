"""Compare frames by their edges, which a codec's noise, a glow or a drifting colour leaves in place."""

from dataclasses import dataclass

import cv2
import numpy as np

from audit.deals.frames import BOARD_CHANGE, CHANGED, Pixels, Screenshot
from audit.readings.values import Crop

FADED = 0.35  # an edge that keeps less than this share of its contrast is gone
_NEIGHBOURS = np.ones((3, 3), np.uint8)


@dataclass(frozen=True, slots=True, eq=False)
class Edges:
    contrast: Pixels  # around each pixel, in its strongest channel

    @classmethod
    def of(cls, screenshot: Screenshot, box: Crop | None) -> "Edges":
        red, green, blue = cv2.split(cv2.morphologyEx(screenshot.shrunk(box), cv2.MORPH_GRADIENT, _NEIGHBOURS))
        return cls(np.maximum(np.maximum(red, green), blue))

    def same(self, other: "Edges") -> bool:
        return self._changed(other) < BOARD_CHANGE * self.contrast.size

    def changed_share(self, other: "Edges") -> float:
        """The edges that came or went, as a share of all that are drawn."""
        drawn = max(int(np.count_nonzero(each.contrast > CHANGED)) for each in (self, other))
        return self._changed(other) / max(drawn, 1)

    def _changed(self, other: "Edges") -> int:
        if self is other:
            return 0
        if self.contrast.shape != other.contrast.shape:
            return self.contrast.size
        weak, strong = np.minimum(self.contrast, other.contrast), np.maximum(self.contrast, other.contrast)
        return int(np.count_nonzero((strong - weak > CHANGED) & (weak < cv2.convertScaleAbs(strong, alpha=FADED))))
