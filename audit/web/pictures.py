"""The screenshots on the page: whole, straightened, or one cell at a time."""

import io
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from audit.inputs.images import BadImage, load_image, shot_of_bytes
from audit.messages import AuditError, Message
from audit.readings.values import Detail
from audit.store.stamps import Stamp, stamp

_LONGEST_SIDE = 1600  # pixels: enough to place a corner on any screen
_BOARD_SIDE = 520  # on its longer side; a 10x10 board stays legible
_MARK = (213, 0, 50)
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


def board_jpeg(detail: Detail, cols: int, marked: Sequence[int]) -> bytes:
    """The board as it was read, upright and square to the eye, with these cells marked."""
    if not (cols and detail.quads):
        return whole_jpeg(detail)
    rows = -(-len(detail.quads) // cols)
    corners = np.array(detail.quads)
    sides = np.linalg.norm(corners[:, [1, 3]] - corners[:, :1], axis=2).mean(axis=0)
    width, height = np.maximum(sides * _BOARD_SIDE / max(sides * (cols, rows)), 1).astype(int).tolist()
    board = Image.new("RGB", (cols * width, rows * height))
    for cell in range(len(detail.quads)):
        face = _straightened(detail, cell).resize((width, height), Image.Resampling.LANCZOS)
        if cell in marked and len(marked) < len(detail.quads):
            for colour, thickness in (("white", 8), (_MARK, 5)):  # the white shows on any background
                ImageDraw.Draw(face).rectangle((0, 0, width - 1, height - 1), outline=colour, width=thickness)
        board.paste(face, (cell % cols * width, cell // cols * height))
    return _jpeg(board)


def cell_jpeg(detail: Detail, cell: int) -> bytes:
    return _jpeg(_straightened(detail, cell))


def _straightened(detail: Detail, cell: int) -> Image.Image:
    top_left, top_right, bottom_right, bottom_left = detail.quads[cell]
    corners = (*top_left, *bottom_left, *bottom_right, *top_right)
    side = (_CELL_SIDE, _CELL_SIDE)
    return opened(detail).transform(side, Image.Transform.QUAD, corners, Image.Resampling.BICUBIC)


@lru_cache(maxsize=3)  # a card asks for every cell of its image, and of the goal's
def _opened(frame: bytes, version: Stamp, page: int) -> Image.Image:
    return Image.fromarray(shot_of_bytes(frame).pixels()) if frame else load_image(version[0], page)


def _jpeg(image: Image.Image) -> bytes:
    output = io.BytesIO()
    image.save(output, "JPEG", quality=85)
    return output.getvalue()
