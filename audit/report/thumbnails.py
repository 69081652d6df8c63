"""Small copies of screenshots for the reports, with doubtful tiles marked and pieces numbered."""

import base64
import io
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from audit.inputs.images import BadImage, load_image
from audit.readings.values import Quad
from audit.store.stamps import stamp

LARGE, SMALL = 520, 260  # pixels on the longer side; at the first, a 10x10 board stays legible
_MARGIN = 0.08  # of the board's side, so that the game around it can be recognised
_BYTES_A_PIXEL = 0.14
_MARK, _HALO = (213, 0, 50), (255, 255, 255)


def thumbnail_uri(data: bytes) -> str:
    return f"data:image/jpeg;base64,{base64.b64encode(data).decode()}" if data else ""


def thumbnail(
    image: Path | bytes,
    quads: Sequence[Quad] = (),
    marked: Sequence[int] = (),
    *,
    page: int = 0,
    numbers: Sequence[int] = (),
    side: int = LARGE,
) -> bytes:
    """A JPEG, or nothing if the image cannot be opened. `numbers` are drawn on the cells, but for 0."""
    version = stamp(image) if isinstance(image, Path) else None
    try:
        return _thumbnail(image, version, page, tuple(quads), tuple(marked), tuple(numbers), side)
    except (OSError, BadImage):
        return b""


@lru_cache(maxsize=1024)  # the page writes its report anew at every change
def _thumbnail(
    source: Path | bytes,
    _version: object,
    page: int,
    quads: tuple[Quad, ...],
    marked: tuple[int, ...],
    numbers: tuple[int, ...],
    side: int,
) -> bytes:
    image = (
        load_image(source, page)
        if isinstance(source, Path)
        else Image.open(io.BytesIO(source)).convert("RGB")
    )
    left, top, right, bottom = _around(quads, image)
    scale = min(side / max(right - left, bottom - top), 2)
    size = (max(round((right - left) * scale), 1), max(round((bottom - top) * scale), 1))
    # A new image, so that nothing of the file's metadata (a phone's place and time) comes along.
    small = Image.new("RGB", size)
    small.paste(image.resize(size, Image.Resampling.BICUBIC, (left, top, right, bottom), reducing_gap=2))
    cells = [[((x - left) * scale, (y - top) * scale) for x, y in quad] for quad in quads]
    draw = ImageDraw.Draw(small)
    for cell in marked if len(marked) < len(cells) else ():
        for colour, width in ((_HALO, 9), (_MARK, 5)):  # the halo shows on any background
            draw.line([*cells[cell], *cells[cell][:2]], fill=colour, width=width, joint="curve")
    for corners, number in zip(cells, numbers, strict=False):
        _number(draw, corners, number)
    for quality in (80, 60, 40, 20, 8):
        output = io.BytesIO()
        small.save(output, "JPEG", quality=quality)
        if output.tell() <= _BYTES_A_PIXEL * side**2:
            break
    return output.getvalue()


def _number(draw: ImageDraw.ImageDraw, corners: Sequence[tuple[float, float]], number: int) -> None:
    draw.line([*corners, corners[0]], fill=_HALO, width=1)
    if number:
        (left, top), _, (right, bottom), _ = corners
        height = max(round(abs(bottom - top) * 0.36), 9)
        place = left + (right - left) * 0.08, top + (bottom - top) * 0.04
        font = ImageFont.load_default(height)
        draw.text(place, str(number), _HALO, font, stroke_width=max(height // 9, 1), stroke_fill="black")


def _around(quads: tuple[Quad, ...], image: Image.Image) -> tuple[float, float, float, float]:
    if not quads:
        return 0, 0, image.width, image.height
    xs, ys = zip(*(corner for quad in quads for corner in quad), strict=True)
    margin = _MARGIN * max(max(xs) - min(xs), max(ys) - min(ys))
    left, top = max(min(xs) - margin, 0), max(min(ys) - margin, 0)
    right, bottom = min(max(xs) + margin, image.width), min(max(ys) + margin, image.height)
    return (left, top, right, bottom) if left < right and top < bottom else (0, 0, image.width, image.height)
