"""Open an image file the way a viewer shows it."""

from pathlib import Path

from PIL import Image, ImageOps


class BadImage(Exception):
    """The file holds no usable image. The message is the cause, without the file's name."""


def load_image(path: Path) -> Image.Image:
    """The image at full size, upright, in RGB, with transparency flattened and no metadata."""
    try:
        with Image.open(path) as opened:
            image = ImageOps.exif_transpose(opened).convert("RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise BadImage("the file is not an image, or is damaged") from error
    return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
