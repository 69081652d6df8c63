"""The straight edges where shuffled tiles meet, and the evenly spaced lines that they suggest."""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy import ndimage

from audit.vision.picture.geometry import Floats, Pixels

FAINT_STEP = 6.0  # grey levels; JPEG's noise stays below this
SURROUNDINGS = 15  # pixels across; a seam is a sharper step than those around it
PHASES = 64  # places tried for the first line, within one pitch
SEAM_WIDTH = 0.02  # of the pitch
WIDEST_GAP = 0.24  # of the pitch, with the borders on both sides of it


@dataclass(frozen=True, slots=True)
class Ruling:
    """Evenly spaced lines across one axis."""

    pitch: float
    line: float  # where one of them lies
    strength: float


def seam_profile(pixels: Pixels, axis: int, low: float, high: float) -> Floats:
    """For each x (axis 0) or y (axis 1), how much of the stretch from low to high is an edge there."""
    band = (pixels if axis == 0 else pixels.swapaxes(0, 1))[max(int(low), 0) : int(high) + 1]
    steps = np.zeros(band.shape[:2], np.float32)
    steps[:, 1:-1] = np.abs(band[:, 2:].astype(np.int16) - band[:, :-2]).max(axis=2)
    profile = (steps / (steps + cv2.blur(steps, (SURROUNDINGS, 1)) + FAINT_STEP)).mean(axis=0)
    return np.asarray(np.maximum(profile - ndimage.median_filter(profile, 2 * SURROUNDINGS + 1), 0))


def best_ruling(profile: Floats, pitch: float, low: float, high: float) -> Ruling:
    """The lines at this pitch, around and between low and high, that lie best on the seams."""
    phases = np.arange(PHASES) / PHASES
    lines = low + pitch * (phases[:, None] + np.arange(-1, (high - low) / pitch + 1))
    counted = lines < high + pitch
    widened = ndimage.maximum_filter1d(profile, 2 * round(SEAM_WIDTH * pitch / 2) + 1)
    # The root favours a seam on every line over one strong edge.
    found = np.sqrt(np.interp(lines, np.arange(len(profile)), widened, left=0, right=0))
    strengths = ((found * counted).sum(axis=1) / counted.sum(axis=1)) ** 2
    best = strengths.argmax()
    # A gap between tiles has two edges, and the line belongs midway.
    offsets = (phases - phases[best] + 0.5) % 1 - 0.5
    edges = offsets[(np.abs(offsets) < WIDEST_GAP) & (strengths > 0.4 * strengths[best])]
    middle = (edges.min() + edges.max()) / 2 if len(edges) else 0
    return Ruling(pitch, float(low + pitch * (phases[best] + middle)), float(strengths[best]))
