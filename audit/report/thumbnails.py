"""Small copies of screenshots for the reports, with doubtful tiles marked."""

import base64
import io
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from PIL import Image, ImageDraw

from audit.inputs.images import BadImage, load_image
from audit.readings.values import Quad

_LONGEST_SIDE = 520  # pixels: a 10x10 board stays legible, and a hundred fit in the report's 5 MB
_MARGIN = 0.12  # of the board's side, so that the game around it can be recognised
_MOST_BYTES = 32_000
_MARK, _HALO = (213, 0, 50), (255, 255, 255)


def thumbnail_uri(path: Path, quads: Sequence[Quad], marked: Sequence[int]) -> str:
    """A data address for the image, or nothing if it cannot be opened."""
    data = thumbnail(path, quads, marked)
    return (data and f"data:image/jpeg;base64,{base64.b64encode(data).decode()}") or ""


def thumbnail(path: Path, quads: Sequence[Quad], marked: Sequence[int]) -> bytes:
    try:
        stat = path.stat()
        return _thumbnail(path, (stat.st_mtime_ns, stat.st_size), tuple(quads), tuple(marked))
    except (OSError, BadImage):
        return b""


@lru_cache(maxsize=256)
def _thumbnail(
    path: Path, _version: tuple[int, int], quads: tuple[Quad, ...], marked: tuple[int, ...]
) -> bytes:
    image = load_image(path)
    left, top, right, bottom = _around(quads, image)
    scale = min(_LONGEST_SIDE / max(right - left, bottom - top), 2)
    size = (max(round((right - left) * scale), 1), max(round((bottom - top) * scale), 1))
    # A new image, so that nothing of the file's metadata (a phone's place and time) comes along.
    small = Image.new("RGB", size)
    small.paste(image.resize(size, Image.Resampling.BICUBIC, (left, top, right, bottom), reducing_gap=2))
    draw = ImageDraw.Draw(small)
    for cell in marked if len(marked) < len(quads) else ():
        corners = [((x - left) * scale, (y - top) * scale) for x, y in quads[cell]]
        for colour, width in ((_HALO, 9), (_MARK, 5)):  # the halo shows on any background
            draw.line([*corners, *corners[:2]], fill=colour, width=width, joint="curve")
    for quality in (82, 60, 40, 20, 8):
        output = io.BytesIO()
        small.save(output, "JPEG", quality=quality)
        if output.tell() <= _MOST_BYTES:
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
