"""Open an image file the way a viewer shows it."""

import contextlib
import hashlib
import io
import threading
from pathlib import Path
from typing import BinaryIO, cast

import numpy as np
from PIL import Image, ImageOps, ImageStat, UnidentifiedImageError

from audit.messages import Message
from audit.store.cut_picture import cut_in
from audit.store.files import cause_of
from audit.store.stamps import content_key
from audit.vision.pixels import Pixels
from audit.vision.shot import BadImage, Outline, Shot

__all__ = ["BadImage", "count_pages", "load_image", "shot_of", "shot_of_bytes"]

# Above a 64-megapixel phone photo, and below the size at which Pillow's own guard starts to warn.
MAX_PIXELS = 80_000_000
HUGE_PIXELS = 16_000_000
TOO_LARGE = Message(
    "image-too-large",
    "the image is larger than {most} megapixels: crop it or scale it down",
    most=MAX_PIXELS // 1_000_000,
)
HEIC_BRANDS = (b"heic", b"heix", b"hevc", b"hevx", b"heim", b"heis", b"mif1", b"msf1")
# Grey level, of 255. Ink this light would vanish on a white page, so it was drawn for a dark one.
LIGHT_INK = 200

_one_at_a_time = threading.Lock()  # several huge images at once would take too much memory


def shot_of(path: Path, page: int = 0, outline: Outline | None = None) -> Shot:
    """One page or frame of an image file, which is decoded only when its pixels are wanted."""
    digest = content_key(path)
    if cut := cut_in(path):
        (width, height), size, blank = cut
        outline = Outline(((0, 0), (width, 0), (width, height), (0, height)), size, blank, is_exact=True)

    def pixels() -> Pixels:
        image = load_image(path, page)
        if content_key(path) != digest:
            raise BadImage(Message("image-changed", "the file changed while it was being read"))
        return np.asarray(image)

    return Shot((digest or path, page), pixels, outline)


def shot_of_bytes(data: bytes, page: int = 0, outline: Outline | None = None) -> Shot:
    """Like `shot_of`, for an encoded image in memory."""
    key = hashlib.sha256(data).hexdigest(), page
    return Shot(key, lambda: np.asarray(_as_viewed(io.BytesIO(data), page)), outline)


def load_image(path: Path, page: int = 0) -> Image.Image:
    """The image at full size, upright, in RGB, with transparency flattened and no metadata."""
    try:
        with path.open("rb") as file:
            return _as_viewed(file, page)
    except OSError as error:
        cause = Message("image-not-opened", "the file could not be opened: {cause}", cause=cause_of(error))
        raise BadImage(cause) from error


def count_pages(source: Path | bytes) -> int:
    """How many pages or frames there are. A file that can't be opened has one, whose reading says why."""
    try:
        with source.open("rb") if isinstance(source, Path) else io.BytesIO(source) as file:
            image = _opened(file)
            # A phone's JPEG may carry a preview or a depth map as a second frame.
            return 1 if image.format == "MPO" else int(getattr(image, "n_frames", 1))
    except Exception:  # each of Pillow's decoders fails in its own way
        return 1


def _as_viewed(file: BinaryIO, page: int) -> Image.Image:
    try:
        image = _opened(file)
        image.seek(page)
        if image.width * image.height > MAX_PIXELS:
            raise BadImage(TOO_LARGE)
        with _one_at_a_time if image.width * image.height > HUGE_PIXELS else contextlib.nullcontext():
            image.load()
            # A damaged EXIF block spoils no pixels, and a sideways board is still found.
            with contextlib.suppress(Exception):
                ImageOps.exif_transpose(image, in_place=True)
            # A plain image, with no hold on the file and none of its format's tags.
            image = _flattened(_eight_bit(image.copy()))
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise BadImage(TOO_LARGE) from error
    except UnidentifiedImageError as error:
        raise BadImage(Message("image-not-one", "the file is not an image, or is damaged")) from error
    except BadImage:
        raise
    except Exception as error:  # each of Pillow's decoders fails in its own way
        raise BadImage(Message("image-damaged", "the image is damaged or cut off")) from error
    image.info = {}
    return image


def _opened(file: BinaryIO) -> Image.Image:
    header = file.read(12)
    if not header:
        raise BadImage(Message("image-empty", "the file is empty"))
    if header[4:8] == b"ftyp" and header[8:] in HEIC_BRANDS:
        _enable_heic()
    file.seek(0)
    image = Image.open(file)
    # Pillow would hand PostScript to Ghostscript, which runs it as a program.
    if image.format == "EPS":
        raise UnidentifiedImageError
    return image


def _enable_heic() -> None:
    try:
        import pillow_heif
    except ImportError as error:
        raise BadImage(
            Message(
                "image-heic",
                "HEIC photos need an extra package: run `pip install pillow-heif`, or save the photo as JPEG",
            )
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
