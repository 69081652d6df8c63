"""Small copies of screenshots with their surroundings, for the local page and for screens of play."""

import base64
import io
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from PIL import Image, ImageDraw

from audit.inputs.images import BadImage, load_image
from audit.readings.values import Point, Quad
from audit.store.stamps import stamp

_SIDE = 520  # pixels on the longer side, at which a 10x10 board stays legible
_MARGIN = 0.08  # of the board's side, so that the game around it can be recognised
_BYTES_A_PIXEL = 0.14
_MARK, HALO = (213, 0, 50), (255, 255, 255)


def thumbnail_uri(data: bytes) -> str:
    return f"data:image/jpeg;base64,{base64.b64encode(data).decode()}" if data else ""


def thumbnail(
    image: Path | bytes, quads: Sequence[Quad] = (), marked: Sequence[int] = (), *, page: int = 0
) -> bytes:
    """A JPEG, or nothing if the image cannot be opened."""
    version = stamp(image) if isinstance(image, Path) else None
    try:
        return _thumbnail(image, version, page, tuple(quads), tuple(marked))
    except (OSError, BadImage):
        return b""


@lru_cache(maxsize=1024)
def _thumbnail(
    source: Path | bytes, _version: object, page: int, quads: tuple[Quad, ...], marked: tuple[int, ...]
) -> bytes:
    image = opened(source, page)
    left, top, right, bottom = _around(quads, image)
    scale = min(_SIDE / max(right - left, bottom - top), 2)
    size = (max(round((right - left) * scale), 1), max(round((bottom - top) * scale), 1))
    # A new image, so that nothing of the file's metadata (a phone's place and time) comes along.
    small = Image.new("RGB", size)
    small.paste(image.resize(size, Image.Resampling.BICUBIC, (left, top, right, bottom), reducing_gap=2))
    for cell in marked if len(marked) < len(quads) else ():
        mark(ImageDraw.Draw(small), [((x - left) * scale, (y - top) * scale) for x, y in quads[cell]])
    return jpeg(small)


def opened(source: Path | bytes, page: int) -> Image.Image:
    if isinstance(source, Path):
        return load_image(source, page)
    return Image.open(io.BytesIO(source)).convert("RGB")


def mark(draw: ImageDraw.ImageDraw, corners: Sequence[Point]) -> None:
    for colour, width in ((HALO, 9), (_MARK, 5)):  # the halo shows on any background
        draw.line([*corners, *corners[:2]], fill=colour, width=width, joint="curve")


def jpeg(image: Image.Image) -> bytes:
    for quality in (80, 60, 40, 20, 8):
        output = io.BytesIO()
        image.save(output, "JPEG", quality=quality)
        if output.tell() <= _BYTES_A_PIXEL * _SIDE**2:
            break
    return output.getvalue()


def _around(quads: tuple[Quad, ...], image: Image.Image) -> tuple[float, float, float, float]:
    if not quads:
        return 0, 0, image.width, image.height
    xs, ys = zip(*(corner for quad in quads for corner in quad), strict=True)
    margin = _MARGIN * max(max(xs) - min(xs), max(ys) - min(ys))
    left, top = max(min(xs) - margin, 0), max(min(ys) - margin, 0)
    right, bottom = min(max(xs) + margin, image.width), min(max(ys) + margin, image.height)
    return (left, top, right, bottom) if left < right and top < bottom else (0, 0, image.width, image.height)
