"""Compare frames by their edges, which a codec's noise, a glow or a drifting colour leaves in place."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from audit.deals.frames import Pixels, Screenshot, cut
from audit.deals.limits import LIMITS
from audit.readings.values import Crop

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

    def same(self, other: "Edges", share: float) -> bool:
        """Whether less than this share of the pixels changed."""
        return self._changed(other) < share * self.contrast.size

    def changed_share(self, other: "Edges") -> float:
        """The edges that came or went, as a share of all that are drawn."""
        drawn = max(int(np.count_nonzero(each.contrast > LIMITS.noise)) for each in (self, other))
        return self._changed(other) / max(drawn, 1)

    def outside(self, box: Crop, shape: tuple[int, ...]) -> "Edges":
        """A copy with the box blanked out. `box` is in the pixels of a whole frame of this `shape`."""
        scale, contrast = len(self.contrast) / shape[0], self.contrast.copy()
        left, top, width, height = (round(side * scale) for side in box)
        cut(contrast, (left - 2, top - 2, width + 4, height + 4))[:] = 0
        return Edges(contrast)

    def _changed(self, other: "Edges") -> int:
        return 0 if self is other else int(np.count_nonzero(self._changes(other)))

    def _changes(self, other: "Edges") -> NDArray[np.bool_]:
        if self.contrast.shape != other.contrast.shape:
            return np.ones(self.contrast.shape, bool)
        weak, strong = np.minimum(self.contrast, other.contrast), np.maximum(self.contrast, other.contrast)
        return np.asarray(
            (strong - weak > LIMITS.noise) & (weak < cv2.convertScaleAbs(strong, alpha=LIMITS.faded))
        )
