"""A board that is saved from a watched window says in its PNG file how it appeared."""

import io
import re
from pathlib import Path

DEAL, PASSED_OVER = "deal", "passed-over"  # how the files' names begin

_KEY = "slide-audit label"
_NAME = re.compile(rf"({DEAL}|{PASSED_OVER})-\d+\.png")


def labelled_png(jpeg: bytes, label: str) -> bytes:
    from PIL import Image, PngImagePlugin

    text, png = PngImagePlugin.PngInfo(), io.BytesIO()
    text.add_text(_KEY, label)
    Image.open(io.BytesIO(jpeg)).save(png, "PNG", pnginfo=text)
    return png.getvalue()


def label_in(path: Path) -> str:
    """The label of a file that was saved so, or else nothing."""
    if not _NAME.fullmatch(path.name):
        return ""
    from PIL import Image

    try:
        with Image.open(path, formats=["PNG"]) as image:
            return str(image.info.get(_KEY, ""))[:40]
    except (OSError, ValueError, Image.DecompressionBombError):  # reading it as an image says what is wrong
        return ""
