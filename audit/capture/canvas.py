"""Find the buttons that a game draws on a canvas, from its pixels."""

import cv2
import numpy as np

from audit.capture.controls import is_forbidden
from audit.capture.screen import Control, centre
from audit.capture.steps import point_step
from audit.deals.frames import Pixels, cut
from audit.readings.values import Crop
from audit.vision.tiles.recognizer import shared_recognizer

SMALLEST_CANVAS = 120  # pixels a side; less is an icon or a timer
TEXT_HEIGHTS = range(9, 100)  # pixels
EDGE = 48  # grey levels between a letter and its background
LETTER_GAP = 0.8  # of a letter's height: letters and words nearer than this are one label
SAME_LINE = 0.6  # of the shorter letter's height, by which two must overlap vertically
MOST_LETTERS = 2000
MOST_LABELS = 48  # the most that are read; many may be tiles


def drawn_controls(canvas: Control, page: Pixels) -> list[Control]:
    """A control for each label on the canvas, and one for the canvas as a whole."""
    left, top = max(canvas.box[0], 0), max(canvas.box[1], 0)
    pixels = cut(page, canvas.box)
    if min(pixels.shape[:2]) < SMALLEST_CANVAS:
        return []
    boxes = [(x + left, y + top, width, height) for x, y, width, height in _labels(pixels)]
    crops = [
        cut(page, (x - height // 4, y - height // 4, width + height // 2, height + height // 2))
        for x, y, width, height in boxes
    ]
    labels = [
        Control(point_step(*centre(box)), text.strip(), box=box)
        for box, text in zip(boxes, shared_recognizer().read_text(crops), strict=True)
        if text.strip() and not text.replace(" ", "").isdecimal()  # those are tiles, or a score
    ]
    whole = (left, top, pixels.shape[1], pixels.shape[0])
    if any(is_forbidden(label.text) for label in labels):
        return labels  # a click in the middle might hit the forbidden button
    return [*labels, Control(point_step(*centre(whole)), box=whole, kind="canvas")]


def _labels(pixels: Pixels) -> list[Crop]:
    """The boxes of lines of text, the largest first."""
    from scipy.sparse.csgraph import connected_components  # slow to load, and most pages have no canvas

    slope = cv2.morphologyEx(pixels, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8)).max(axis=2)
    _, _, marks, _ = cv2.connectedComponentsWithStats((slope > EDGE).astype(np.uint8))
    # Small letters run together into a dense mark. A large one is an outline, but no wider than it is tall.
    letters = [
        (x, y, w, h)
        for x, y, w, h, area in marks[1:].tolist()
        if h in TEXT_HEIGHTS and (area > 0.2 * w * h or w < 1.3 * h)
    ][:MOST_LETTERS]
    left, top, width, height = np.array(letters).reshape(-1, 4).T[..., None]
    # Letters join only along a line, so a label stays apart from the tiles that it lies over.
    taller, lower = np.maximum(height, height.T), np.minimum(height, height.T)
    shared = np.minimum(top + height, (top + height).T) - np.maximum(top, top.T)
    gap = np.maximum(left, left.T) - np.minimum(left + width, (left + width).T)
    count, line_of = connected_components(
        (shared > SAME_LINE * lower) & (2 * lower > taller) & (gap < LETTER_GAP * taller)
    )
    corners = np.hstack([left, top, left + width, top + height])
    found = (
        cv2.boundingRect(corners[line_of == line].reshape(-1, 2).astype(np.int32)) for line in range(count)
    )
    boxes = [(x, y, w, h) for x, y, w, h in found if h in TEXT_HEIGHTS and w > 1.4 * h]
    return sorted(boxes, key=lambda box: -box[3])[:MOST_LABELS]
