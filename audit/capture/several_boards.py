"""On a page with several boards, keep to the one that a deal changes."""

from collections.abc import Iterator

import cv2
import numpy as np

from audit.capture.page_reader import PageReader, is_shuffled
from audit.deals.frames import Frame, Pixels, Screenshot, cut
from audit.deals.limits import LIMITS
from audit.readings.values import Crop

REACHES = (25, 75, 225)  # pixels between changes that belong together, from small tiles to large ones
MARGIN = 0.2  # of the changed part's side, since only the labels of the outer tiles may have changed


def changed_board(before: Frame, after: Frame, page_reader: PageReader) -> Crop | None:
    """The part of the page that changed, and that shows one shuffled board by itself."""
    parts = _changed_parts(before.screenshot.pixels, after.screenshot.pixels)
    return next(
        (box for box in parts if is_shuffled(page_reader.read(only(after, box).screenshot).result)), None
    )


def only(frame: Frame, box: Crop) -> Frame:
    """Paint over everything outside the box, so that a saved deal needs no --crop."""
    part = cut(frame.screenshot.pixels, box)
    pixels = np.empty_like(frame.screenshot.pixels)
    pixels[:] = np.median(np.concatenate([part[0], part[-1], part[:, 0], part[:, -1]]), axis=0)
    cut(pixels, box)[:] = part
    return Frame(Screenshot(cv2.imencode(".png", pixels[..., ::-1])[1].tobytes()), frame.time)


def _changed_parts(before: Pixels, after: Pixels) -> Iterator[Crop]:
    changed = (cv2.absdiff(before, after).max(axis=2) > LIMITS.noise).astype(np.uint8)
    for reach in REACHES if changed.any() else ():
        _, parts = cv2.connectedComponents(cv2.dilate(changed, np.ones((reach, reach), np.uint8)))
        largest = np.bincount(parts[changed > 0]).argmax()
        left, top, width, height = cv2.boundingRect(changed * (parts == largest))
        margin = round(MARGIN * max(width, height))
        yield left - margin, top - margin, width + 2 * margin, height + 2 * margin
