"""The screenshots on the page: whole, or one cell at a time."""

import io
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from PIL import Image

from audit.inputs.images import BadImage, load_image, shot_of_bytes
from audit.messages import AuditError, Message
from audit.readings.values import Detail
from audit.report.thumbnails import thumbnail
from audit.store.stamps import Stamp, stamp

_LONGEST_SIDE = 1600  # pixels: enough to place a corner on any screen
_CELL_SIDE = 224  # twice the size at which a cell is shown, for dense screens


def opened(detail: Detail) -> Image.Image:
    try:
        return _opened(detail.frame, stamp(detail.image or Path()), detail.page)
    except BadImage as error:
        raise AuditError(Message("page-no-image", "that image cannot be opened")) from error


def whole_jpeg(detail: Detail) -> bytes:
    image = opened(detail).copy()
    image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    return _jpeg(image)


def board_jpeg(detail: Detail, marked: Sequence[int]) -> bytes:
    """The board with a little of its game around it, and these cells marked."""
    image = detail.frame or detail.image or b""
    return thumbnail(image, detail.quads, marked, page=detail.page) or whole_jpeg(detail)


def cell_jpeg(detail: Detail, cell: int) -> bytes:
    top_left, top_right, bottom_right, bottom_left = detail.quads[cell]
    corners = (*top_left, *bottom_left, *bottom_right, *top_right)
    side = (_CELL_SIDE, _CELL_SIDE)
    return _jpeg(opened(detail).transform(side, Image.Transform.QUAD, corners, Image.Resampling.BICUBIC))


@lru_cache(maxsize=3)  # a card asks for every cell of its image, and of the goal's
def _opened(frame: bytes, version: Stamp, page: int) -> Image.Image:
    return Image.fromarray(shot_of_bytes(frame).pixels()) if frame else load_image(version[0], page)


def _jpeg(image: Image.Image) -> bytes:
    output = io.BytesIO()
    image.save(output, "JPEG", quality=85)
    return output.getvalue()
