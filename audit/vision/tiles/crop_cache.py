"""Tell which faces look alike, so that each look is read once."""

import contextlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import partial

import numpy as np

from audit.vision.tiles.crops import PRINT_SHAPE, Face
from audit.vision.tiles.cutout import Grid
from audit.vision.tiles.evidence import consult_tesseract_once, recognize
from audit.vision.tiles.tesseract import TesseractFailed
from audit.vision.workers import in_parallel

# The greatest difference at any point of two fingerprints, of 255. Different numbers in one
# font, even 3 and 8 at eight pixels high, differ somewhere by well over this.
ALIKE = 45
UNLIKE = 110  # a stroke that one has and the other lacks; noise and blur make less
# Bounds the work for each face, in a batch of many apps or of photos.
MOST_LOOKS = 1000
FEWEST_TILES = 6  # in a grid that is worth reading ahead: smaller ones are mostly stray marks
FACES_A_TASK = 4
SAME_CONTRAST = 0.5  # the fainter face's contrast over the stronger one's


def difference(first: Face, second: Face) -> int:
    if first.fingerprint is None or second.fingerprint is None:
        return 255
    return int(np.abs(first.fingerprint.astype(np.int16) - second.fingerprint).max())


def read_ahead(grids: Iterable[Grid]) -> None:
    """Put both readers to work on the looks that recur, or every image would start on the same ones."""
    counts = Counter(
        grid.cells[place].face
        for grid in grids
        if len(grid.labelled) >= FEWEST_TILES
        for place in grid.labelled
    )
    faces = [face for face, count in counts.items() if count > 1]
    tasks = [partial(consult_tesseract_once, faces)]
    tasks += [
        partial(recognize, faces[start : start + FACES_A_TASK])
        for start in range(0, len(faces), FACES_A_TASK)
    ]
    with contextlib.suppress(TesseractFailed):  # it is asked again, where a failure can be reported
        list(in_parallel(lambda task: task(), tasks))


class Looks:
    """The different faces seen so far in a batch."""

    def __init__(self) -> None:
        self._faces: list[Face] = []
        self._prints = np.zeros((MOST_LOOKS, PRINT_SHAPE[0] * PRINT_SHAPE[1]), np.int16)
        self._identical: dict[bytes, Face] = {}

    def shared(self, grid: Grid) -> Grid:
        """The grid, with each face replaced by the first that looked just like it."""
        cells = {place: replace(cell, face=self._first(cell.face)) for place, cell in grid.cells.items()}
        return replace(grid, cells=cells)

    def _first(self, face: Face) -> Face:
        if face.fingerprint is None:
            return self._identical.setdefault(bytes(face.scene.shape) + face.scene.tobytes(), face)
        known = len(self._faces)
        differences = np.abs(self._prints[:known] - face.fingerprint).max(axis=1)
        if known and differences.min() < ALIKE:
            first = self._faces[int(differences.argmin())]
            # Shape is not all: a ghost of a number must not be read as a tile.
            if SAME_CONTRAST < face.contrast / first.contrast < 1 / SAME_CONTRAST:
                return first
        if known < MOST_LOOKS:
            self._prints[known] = face.fingerprint
            self._faces.append(face)
        return face
