"""Make a goal image from a picture that is known to be whole, so that it can be read like any other."""

import io
from collections.abc import Sequence

import numpy as np
from PIL import Image

from audit.puzzle.board import Size
from audit.store.cut_picture import cut_png
from audit.vision.pixels import cut_into_cells, put_together

_PAINTS = np.array(
    [(255, 255, 255), (0, 0, 0), (128, 128, 128), (40, 110, 220), (40, 190, 110), (250, 200, 40)]
)


def goal_png(png: bytes, size: Size, order: Sequence[int], blank: int) -> bytes:
    """A PNG of a picture's pieces in this order, with the blank in the colour least like the picture's."""
    pixels = np.array(Image.open(io.BytesIO(png)))
    faces = cut_into_cells(pixels, size)
    apart = np.abs(pixels[::4, ::4].reshape(-1, 1, 3) - _PAINTS).max(axis=2)
    faces[blank] = _PAINTS[np.quantile(apart, 0.01, axis=0).argmax()]
    return cut_png(Image.fromarray(put_together(faces[list(order)], size)), size, order.index(blank))
