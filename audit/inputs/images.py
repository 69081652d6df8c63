"""Open an image file the way a viewer shows it."""

import contextlib
from pathlib import Path
from typing import BinaryIO, cast

from PIL import Image, ImageOps, ImageStat, UnidentifiedImageError

from audit.readings.values import Crop

# Above a 64-megapixel phone photo, and below the size at which Pillow's own guard starts to warn.
MAX_PIXELS = 80_000_000
HUGE_PIXELS = 16_000_000
TOO_LARGE = f"the image is larger than {MAX_PIXELS // 1_000_000} megapixels: crop it or scale it down"
HEIC_BRANDS = (b"heic", b"heix", b"hevc", b"hevx", b"heim", b"heis", b"mif1", b"msf1")
# Grey level, of 255. Ink this light would vanish on a white page, so it was drawn for a dark one.
LIGHT_INK = 200


class BadImage(Exception):
    """The file holds no usable image. The message is the cause, without the file's name."""


def load_image(path: Path) -> Image.Image:
    """The image at full size, upright, in RGB, with transparency flattened and no metadata."""
    try:
        with path.open("rb") as file:
            image = _decoded(file)
    except OSError as error:
        raise BadImage(f"the file could not be opened: {(error.strerror or str(error)).lower()}") from error
    image = _flattened(_eight_bit(image))
    image.info = {}
    return image


def cropped_box(image: Image.Image, crop: Crop | None) -> tuple[int, int, int, int]:
    """The left, top, right and bottom of the part of the image that `crop` covers."""
    left, top, width, height = crop or (0, 0, *image.size)
    box = max(left, 0), max(top, 0), min(left + width, image.width), min(top + height, image.height)
    if box[0] >= box[2] or box[1] >= box[3]:
        raise BadImage(
            f"the --crop region lies outside the image, which is {image.width}x{image.height} pixels"
        )
    return box


def is_huge(path: Path) -> bool:
    """Whether decoding several images like this one at once would take too much memory."""
    try:
        with Image.open(path) as image:
            return image.width * image.height > HUGE_PIXELS
    except Exception:  # load_image will name the cause, or has a plug-in to register first
        return True


def _decoded(file: BinaryIO) -> Image.Image:
    header = file.read(12)
    if not header:
        raise BadImage("the file is empty")
    if header[4:8] == b"ftyp" and header[8:] in HEIC_BRANDS:
        _enable_heic()
    file.seek(0)
    try:
        image = Image.open(file)
        # Pillow would hand PostScript to Ghostscript, which runs it as a program.
        if image.format == "EPS":
            raise UnidentifiedImageError
        if image.width * image.height > MAX_PIXELS:
            raise BadImage(TOO_LARGE)
        image.load()
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise BadImage(TOO_LARGE) from error
    except UnidentifiedImageError as error:
        raise BadImage("the file is not an image, or is damaged") from error
    except BadImage:
        raise
    except Exception as error:  # each of Pillow's decoders fails in its own way
        raise BadImage("the image is damaged or cut off") from error
    # A damaged EXIF block spoils no pixels, and a sideways board is still found.
    with contextlib.suppress(Exception):
        ImageOps.exif_transpose(image, in_place=True)
    # A plain image, with no hold on the file and none of its format's tags.
    return image.copy()


def _enable_heic() -> None:
    try:
        import pillow_heif
    except ImportError as error:
        raise BadImage(
            "HEIC photos need an extra package: run `pip install pillow-heif`, or save the photo as JPEG"
        ) from error
    pillow_heif.register_heif_opener()


def _eight_bit(image: Image.Image) -> Image.Image:
    """Scale deep greys down, which `convert` would clip to white."""
    if not image.mode.startswith(("I", "F")):
        return image
    deep = image.convert("F")
    # Files of 10 and 12 bits are stored in 16, so only the brightest pixel tells what white is.
    white = cast(float, deep.getextrema()[1]) or 1
    return deep.point(lambda value: value * (255 / white)).convert("L")


def _flattened(image: Image.Image) -> Image.Image:
    if not image.has_transparency_data:
        return image if image.mode == "RGB" else image.convert("RGB")
    image = image if image.mode == "RGBA" else image.convert("RGBA")
    alpha = image.getchannel("A")
    if alpha.getextrema() == (255, 255):
        return image.convert("RGB")
    shown = ImageStat.Stat(image.convert("L"), alpha)
    only_light_ink = shown.count[0] > 0 and shown.extrema[0][0] >= LIGHT_INK
    page = Image.new("RGB", image.size, "black" if only_light_ink else "white")
    page.paste(image, mask=alpha)
    return page
