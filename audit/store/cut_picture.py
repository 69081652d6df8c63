"""A picture that was put together on the page says in its PNG file how it is cut."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from audit.puzzle.board import Size
from audit.store.png_notes import note_in, png_with_note

if TYPE_CHECKING:
    from PIL.Image import Image

_KEY = "slide-audit cut"
_CUT = re.compile(r"(\d+)x(\d+) pixels, ([2-9]|10)x([2-9]|10) cells, blank (\d\d?)")


def cut_png(picture: "Image", size: Size, blank: int) -> bytes:
    return png_with_note(
        picture, _KEY, f"{picture.width}x{picture.height} pixels, {size} cells, blank {blank}"
    )


def cut_in(path: Path) -> tuple[tuple[int, int], Size, int] | None:
    """Read the pixels, size and blank's cell from a picture that was saved so and not cropped since."""
    note, extent = note_in(path, _KEY)
    if not (cut := _CUT.fullmatch(note)):
        return None
    width, height, rows, cols, blank = map(int, cut.groups())
    return (extent, Size(rows, cols), blank) if extent == (width, height) and blank < rows * cols else None
