"""A picture that was put together on the page says in its PNG file how it is cut."""

import io
import re
from pathlib import Path
from typing import TYPE_CHECKING

from audit.puzzle.board import Size

if TYPE_CHECKING:
    from PIL.Image import Image

_KEY = "slide-audit cut"
_CUT = re.compile(r"(\d+)x(\d+) pixels, ([2-9]|10)x([2-9]|10) cells, blank (\d\d?)")


def cut_png(picture: "Image", size: Size, blank: int) -> bytes:
    from PIL import PngImagePlugin

    text, png = PngImagePlugin.PngInfo(), io.BytesIO()
    text.add_text(_KEY, f"{picture.width}x{picture.height} pixels, {size} cells, blank {blank}")
    picture.save(png, "PNG", pnginfo=text)
    return png.getvalue()


def cut_in(path: Path) -> tuple[tuple[int, int], Size, int] | None:
    """The pixels, the size and the blank's cell of a file that was saved so, and not cropped since."""
    from PIL import Image

    try:
        with Image.open(path, formats=["PNG"]) as image:
            extent, cut = image.size, _CUT.fullmatch(str(image.info.get(_KEY, "")))
    except (OSError, ValueError, Image.DecompressionBombError):  # reading it as an image says what is wrong
        return None
    if cut is None:
        return None
    width, height, rows, cols, blank = map(int, cut.groups())
    return (extent, Size(rows, cols), blank) if extent == (width, height) and blank < rows * cols else None
