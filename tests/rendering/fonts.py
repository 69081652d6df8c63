"""Draw text in whichever fonts are installed, and in pixel fonts of our own."""

import functools
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

FOLDERS = ("/usr/share/fonts", "/System/Library/Fonts", "C:/Windows/Fonts")
# Fonts whose digits are pictures or symbols.
NOT_TEXT = ("d050000l", "symbol", "dings", "emoji", "math", "weather", "unifont_", "_sample", "chan")
BUILT_IN = "built-in"
# Dots across, then each of 0 to 9 as one base-32 digit a row.
PIXEL_FONTS = {
    "pixel-3x5": (
        3,
        ["75557", "26227", "71747", "71717", "55711", "74717", "74757", "71111", "75757", "75717"],
    ),
    "pixel-5x7": (
        5,
        [
            "ehjlphe",
            "4c4444e",
            "eh1248v",
            "v2421he",
            "26aiv22",
            "vgu11he",
            "68guhhe",
            "v124888",
            "ehhehhe",
            "ehhf12c",
        ],
    ),
}


@functools.cache
def families() -> dict[str, list[str]]:
    """Font files by folder, so that a family of forty weights is picked no more often than one of one."""
    found = {name: [name] for name in (BUILT_IN, *PIXEL_FONTS)}
    for path in sorted(path for folder in FOLDERS for path in Path(folder).rglob("*.[ot]t[fc]")):
        if not any(word in path.name.lower() for word in NOT_TEXT) and _has_digits(str(path)):
            found.setdefault(path.parent.name + path.name[:4], []).append(str(path))
    return found


def random_font(rng: np.random.Generator) -> str:
    return str(rng.choice(families()[rng.choice(list(families()))]))


def digit_masks(text: str, font: str, height: int, outline: int = 0) -> list[np.ndarray]:
    """One mask a character, all of one shape, on a line whose digits are `height` pixels high."""
    if font in PIXEL_FONTS:
        return _pixel_masks(text, font, height)
    face = truetype(font, height)
    pad = height // 2
    shape = round(face.getlength(text)) + 2 * pad, height + 2 * pad
    masks = []
    for index, character in enumerate(text):
        mask = Image.new("L", shape)
        at = pad + face.getlength(text[:index]), pad + height
        ImageDraw.Draw(mask).text(at, character, 255, face, anchor="ls", stroke_width=outline)
        masks.append(np.asarray(mask))
    return masks


@functools.lru_cache(maxsize=64)
def truetype(font: str, height: int) -> ImageFont.FreeTypeFont:
    """The font, at the size that makes its 8 this many pixels high."""
    _, top, _, bottom = _open(font, 100).getbbox("8")
    return _open(font, 100 * height / (bottom - top))


def _open(font: str, size: float) -> ImageFont.FreeTypeFont:
    if font == BUILT_IN or font in PIXEL_FONTS:
        return ImageFont.load_default(size)
    return ImageFont.truetype(font, size, layout_engine=ImageFont.Layout.BASIC)


def _has_digits(font: str) -> bool:
    try:
        face = _open(font, 20)
    except OSError:
        return False
    return len({bytes(face.getmask(digit)) for digit in "0123456789"}) == 10


def _pixel_masks(text: str, font: str, height: int) -> list[np.ndarray]:
    width, rows = PIXEL_FONTS[font]
    dot = max(round(height / len(rows[0])), 1)
    masks = []
    for index, character in enumerate(text):
        dots = np.zeros((len(rows[0]) + 4, (width + 1) * len(text) + 3), np.uint8)
        for row, bits in enumerate(rows[int(character)] if character.isdigit() else ""):
            left = 2 + index * (width + 1)
            dots[row + 2, left : left + width] = [255 * int(bit) for bit in f"{int(bits, 32):0{width}b}"]
        masks.append(dots.repeat(dot, 0).repeat(dot, 1))
    return masks
