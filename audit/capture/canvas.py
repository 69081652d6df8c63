"""Find the buttons that a game draws on a canvas, from its pixels."""

import cv2
import numpy as np

from audit.capture.controls import is_forbidden
from audit.capture.screen import Control, centre, inside
from audit.capture.steps import point_step
from audit.deals.frames import Pixels, cut
from audit.readings.values import Crop
from audit.vision.tiles.recognizer import shared_recognizer

SMALLEST_CANVAS = 120  # pixels a side; less is an icon or a timer
TEXT_HEIGHTS = range(9, 100)  # pixels
EDGE = 48  # grey levels between a letter and its ground
LETTER_GAP = 0.8  # of a letter's height: letters and words nearer than this are one label
MOST_LABELS = 12


def drawn_controls(canvas: Control, page: Pixels, board: Crop | None) -> list[Control]:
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
        if text.strip() and not (text.replace(" ", "").isdecimal() and inside(centre(box), board))
    ]
    whole = (left, top, pixels.shape[1], pixels.shape[0])
    if any(is_forbidden(label.text) for label in labels):
        return labels  # its button may reach to the middle
    return [*labels, Control(point_step(*centre(whole)), box=whole, kind="canvas")]


def _labels(pixels: Pixels) -> list[Crop]:
    """The boxes of lines of text, the largest first."""
    slope = cv2.morphologyEx(pixels, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8)).max(axis=2)
    _, _, marks, _ = cv2.connectedComponentsWithStats((slope > EDGE).astype(np.uint8))
    lines = np.zeros(slope.shape, np.uint8)
    letters = [
        (x, y, w, h) for x, y, w, h, area in marks[1:].tolist() if h in TEXT_HEIGHTS and area > 0.2 * w * h
    ]
    for x, y, width, height in letters:
        reach = round(LETTER_GAP * height / 2)
        lines[y : y + height, max(x - reach, 0) : x + width + reach] = 1
    _, _, found, _ = cv2.connectedComponentsWithStats(lines)
    boxes = [(x, y, w, h) for x, y, w, h, _ in found[1:].tolist() if h in TEXT_HEIGHTS and w > 2.2 * h]
    return sorted(boxes, key=lambda box: -box[3])[:MOST_LABELS]
