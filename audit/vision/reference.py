"""Read a shot from an earlier one of the same app, if nothing but the tiles' order has changed."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from audit.vision.cells.grid import Grid, project
from audit.vision.cells.limits import CELLS
from audit.vision.cells.region import Region
from audit.vision.cells.search import QUICK, LabelFinder
from audit.vision.pixels import Pixels
from audit.vision.tiles.candidates import Candidate
from audit.vision.tiles.cutout import Cutout, cut_out


@dataclass(frozen=True, slots=True)
class Reference:
    """A shot that was read soundly."""

    grey: Pixels
    board: Candidate
    beside: list[Cutout]  # the other grids of numbers in it, such as a preview of the goal
    is_plain: bool  # whether the quick search found it, so that its lattice is in the shot's own pixels

    def recut(self, region: Region, grey: Pixels) -> list[Cutout] | None:
        """What a search of this region would find, or None if that takes the search."""
        if not self.is_plain:
            return None
        changed = cv2.threshold(cv2.absdiff(grey, self.grey), CELLS.changed, 1, cv2.THRESH_BINARY)[1]
        changed[_box(region, self.board.grid)] = 0
        if cv2.countNonZero(changed) > CELLS.other_screen * changed.size:
            return None
        cutout = cut_out(region, self.board.cutout.lattice, moved=True)
        cells, unused = dict(cutout.cells), [cell.crop for cell in self.board.cells]
        for place in self.board.places:
            if same := next((crop for crop in unused if cells[place].crop.is_like(crop)), None):
                unused.remove(same)
                cells[place] = replace(cells[place], crop=same)
        if len(unused) > 1 or self._shows_more(region, changed):
            return None
        return [replace(cutout, cells=cells), *self.beside]

    def _shows_more(self, region: Region, changed: Pixels) -> bool:
        """Whether what has changed away from the board could be a second one."""
        if any(changed[_box(region, other.grid)].any() for other in self.beside):
            return True
        left, top, width, height = cv2.boundingRect(changed)
        if not width:
            return False
        rest = region.pixels.copy()
        rest[_box(region, self.board.grid)] = 0
        part = rest[
            max(top - CELLS.surround, 0) : top + height + CELLS.surround,
            max(left - CELLS.surround, 0) : left + width + CELLS.surround,
        ]
        return bool(LabelFinder(np.ascontiguousarray(part)).lattices(QUICK))


def _box(region: Region, grid: Grid) -> tuple[slice, slice]:
    corners = project(np.linalg.inv(region.to_image), grid.corners).clip(0).astype(int)
    (left, top), (right, bottom) = corners.min(axis=0), corners.max(axis=0)
    return slice(top, bottom + 1), slice(left, right + 1)
