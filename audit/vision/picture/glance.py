"""A guess at whether an image shows a picture puzzle, when there is no goal to match it to."""

import cv2
import numpy as np
from PIL import Image
from scipy import ndimage

from audit.vision.picture.geometry import Floats
from audit.vision.picture.seams import seam_profile
from audit.vision.picture.view import View

BLOCK = 8  # pixels
SHADED_SHARE = 0.35  # of a block's pixels that differ slightly from the next; in text and flat art, few do
SLIGHT = 24  # grey levels
SMALLEST_SIDE = 10  # blocks
FILLED = 0.55  # of the picture's bounding box, which also holds the blank and plain sky
CLEAR_SEAM = 0.08  # share of a line that stands out as an edge
MOST_CELLS_A_SIDE = 10


def looks_like_picture_puzzle(image: Image.Image) -> bool:
    """Whether a photograph-like rectangle is cut by evenly spaced seams. It only ever words a reason."""
    pixels = View(image).pixels
    if min(pixels.shape[:2]) < BLOCK * SMALLEST_SIDE:
        return False
    steps = cv2.morphologyEx(pixels, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8)).max(axis=2)
    shaded = cv2.blur(((steps > 1) & (steps < SLIGHT)).astype(np.float32), (BLOCK, BLOCK)) > SHADED_SHARE
    shaded = cv2.morphologyEx(shaded.astype(np.uint8), cv2.MORPH_CLOSE, np.ones((BLOCK, BLOCK), np.uint8))
    shaded = cv2.morphologyEx(shaded, cv2.MORPH_OPEN, np.ones((2 * BLOCK, 2 * BLOCK), np.uint8))
    for down, across in ndimage.find_objects(ndimage.label(shaded)[0]):
        part = shaded[down, across]
        if min(part.shape) >= BLOCK * SMALLEST_SIDE and part.mean() >= FILLED:
            columns = seam_profile(pixels, 0, down.start, down.stop)[across]
            rows = seam_profile(pixels, 1, across.start, across.stop)[down]
            if _evenly_cut(columns) and _evenly_cut(rows):
                return True
    return False


def _evenly_cut(profile: Floats) -> bool:
    near = ndimage.maximum_filter1d(profile, 2 * BLOCK + 1)
    return any(
        near[np.arange(1, cells) * len(profile) // cells].min() > CLEAR_SEAM
        for cells in range(2, MOST_CELLS_A_SIDE + 1)
    )
