"""A line of text inside a PNG file, which stays with it when it is copied or renamed."""

import io
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from PIL.Image import Image


def png_with_note(image: "Image", key: str, note: str) -> bytes:
    from PIL import PngImagePlugin

    text, png = PngImagePlugin.PngInfo(), io.BytesIO()
    text.add_text(key, note)
    image.save(png, "PNG", pnginfo=text)
    return png.getvalue()


def note_in(path: Path, key: str) -> tuple[str, tuple[int, int]]:
    """Return the note, which may be empty, and the image's width and height."""
    from PIL import Image

    try:
        with Image.open(path, formats=["PNG"]) as image:
            return str(image.info.get(key, "")), image.size
    except (OSError, ValueError, Image.DecompressionBombError):  # reading it as an image says what is wrong
        return "", (0, 0)
