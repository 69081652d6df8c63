"""Group the crops that look alike, so that OCR runs once for each group."""

import threading
from dataclasses import replace

import numpy as np

from audit.vision.pixels import Array
from audit.vision.tiles.crops import PRINT_SHAPE, TileCrop
from audit.vision.tiles.cutout import Cutout

MOST_CROPS = 1000  # bounds the work for each crop, in a batch of many apps or of photos


class CropCache:
    """The different crops seen so far. When it is full, it starts again."""

    def __init__(self, batch: "CropCache | None" = None) -> None:
        """Start a cache. From the whole `batch`'s cache, it takes only crops with identical pixels."""
        self._batch = batch
        self._inked: list[TileCrop] = []
        self._prints = np.zeros((MOST_CROPS, PRINT_SHAPE[0] * PRINT_SHAPE[1]), np.int16)
        self._empty: dict[bytes, TileCrop] = {}
        self._lock = threading.Lock()

    def shared(self, cutout: Cutout) -> Cutout:
        """The cutout, with each crop replaced by the first that looked just like it."""
        with self._lock:
            cells = {
                place: replace(cell, crop=self._first(cell.crop)) for place, cell in cutout.cells.items()
            }
        return replace(cutout, cells=cells)

    def _first(self, crop: TileCrop) -> TileCrop:
        if len(self._inked) + len(self._empty) >= MOST_CROPS:
            self._inked, self._empty = [], {}
        if crop.fingerprint is None:
            return self._empty.setdefault(str(crop.scene.shape).encode() + crop.scene.tobytes(), crop)
        if (nearest := self._nearest(crop.fingerprint)) and crop.is_like(nearest):
            return nearest
        self._prints[len(self._inked)] = crop.fingerprint
        if self._batch and (read := self._batch._nearest(crop.fingerprint)) and crop.has_pixels_of(read):
            crop = read
        self._inked.append(crop)
        return crop

    def _nearest(self, fingerprint: Array) -> TileCrop | None:
        if not self._inked:
            return None
        return self._inked[int(np.abs(self._prints[: len(self._inked)] - fingerprint).max(axis=1).argmin())]
