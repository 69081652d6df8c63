"""Fit a rough grid exactly to the edges of its tiles."""

import numpy as np
from scipy import ndimage

from audit.vision.cells.grid import Grid, affine
from audit.vision.cells.moved import seam_profile
from audit.vision.cells.scene import Scene
from audit.vision.picture_limits import FINDING
from audit.vision.pixels import Array

CELL = 96  # pixels of a straightened cell
MISS = np.arange(-9, 9.5, 0.5)  # of those, by which each end of the rough grid may be off
HALF_GAPS = np.arange(0, 16, 0.5)  # from the middle of a seam to the edges of its two tiles


def snapped(scene: Scene, grid: Grid) -> Grid:
    board = scene.straightened(grid, CELL, CELL // 2)
    (left, right), (top, bottom) = _ends(board), _ends(board.swapaxes(0, 1))
    pitch = 1 + np.array([right - left, bottom - top]) / CELL / (grid.cols, grid.rows)
    start = np.array([left, top]) / CELL + (pitch - 1) / 2
    return Grid(grid.matrix @ affine(pitch, *start), grid.rows, grid.cols)


def _ends(board: Array) -> tuple[float, float]:
    """By how many pixels the first and the last upright line should move."""
    profile = ndimage.gaussian_filter1d(seam_profile(board[CELL // 2 : -CELL // 2], CELL // 6), 1)
    count = len(profile) // CELL - 1
    first, last, gap = np.meshgrid(MISS, MISS, HALF_GAPS, indexing="ij")
    total = np.zeros_like(first)
    for line in range(count + 1):
        at = CELL * (line + 0.5) - 0.5 + first + (last - first) * line / count
        for side in (-1, 1) if 0 < line < count else (-1 if line else 1,):
            weight = 1 if 0 < line < count else FINDING.rim_weight
            total += weight * np.interp(at + side * gap, np.arange(len(profile)), profile)
    best = total.argmax()
    return float(first.flat[best]), float(last.flat[best])
