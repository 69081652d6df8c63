"""Draw a board as an app would show it, on a page with a title, a timer and buttons."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image, ImageDraw

from tests.rendering.fonts import digit_masks, truetype
from tests.rendering.looks import SYMBOLS, Look
from tests.rendering.textures import brightness, texture

HELP = "Slide the tiles into the empty space until all of the numbers stand in order. Good luck!"


@dataclass(frozen=True)
class Mark:
    """A digit, or a whole number of two, as it was drawn."""

    text: str
    hull: np.ndarray
    light: bool


@dataclass(frozen=True)
class Screen:
    image: Image.Image
    box: tuple[int, int, int, int]  # the board's left, top, width and height
    marks: list[Mark]


def draw_screen(
    look: Look, rows: Sequence[Sequence[int]], moved: dict[int, tuple[float, float]] | None = None
) -> Screen:
    """`rows` need not be a legal board. `moved` shifts tiles, by their number, by a share of a cell."""
    rng = np.random.default_rng(look.seed)
    (across, down), (left, top, right, bottom) = look.pitch, look.margins
    cols = len(rows[0])
    width, height = across * cols, down * len(rows)
    page = texture(rng, look.backdrop, np.array(look.page), left + width + right, top + height + bottom)
    page[top - 6 : top + height + 6, left - 6 : left + width + 6] = look.frame
    whole = texture(rng, look.surface, np.array(look.tile), width, height)
    hovered = rng.integers(1, cols * len(rows)) if look.hovered else None
    digit = look.digit and _fitting_height(look, max(map(max, rows)))
    marks = []
    for cell, tile in sorted(enumerate(tile for row in rows for tile in row), key=lambda pair: pair[1]):
        dx, dy = (moved or {}).get(tile, (0, 0))
        x, y = left + round((cell % cols + dx) * across), top + round((cell // cols + dy) * down)
        home_row, home_col = divmod((tile - 1) % (cols * len(rows)), cols)
        surface = whole[home_row * down :, home_col * across :][:down, :across] + 18 * (tile == hovered)
        if look.other_tile and tile % 2 == 0:
            surface = surface + np.subtract(look.other_tile, look.tile)
        area = page[y : y + down, x : x + across]
        if tile or look.blank == "tile":
            _draw_tile(area, look, surface)
        elif look.blank == "bright":
            _draw_tile(area, look, np.full_like(surface, 250))
        if digit and (tile or len(look.blank) == 1):
            drawn = _draw_number(area, look, _spelled(look, tile) if tile else look.blank, digit)
            marks += [Mark(mark.text, mark.hull + np.array([x, y]), mark.light) for mark in drawn]
    image = Image.fromarray(page.clip(0, 255).astype(np.uint8))
    _draw_captions(image, look, rng, (left, top, left + width, top + height))
    return Screen(image, (left, top, width, height), marks)


def _spelled(look: Look, tile: int) -> str:
    if look.spelling in SYMBOLS:
        return SYMBOLS[look.spelling][tile - 1]
    return {"plain": str(tile), "spaced": " ".join(str(tile)), "padded": f"{tile:02}"}[look.spelling]


def _fitting_height(look: Look, highest: int) -> int:
    """The look's digit height, less whatever it takes for the widest number to stay on its tile."""
    last = len(SYMBOLS.get(look.spelling, range(99)))
    widest = sum(digit_masks(_spelled(look, min(88 if highest > 9 else 8, last)), look.font, look.digit))
    room = look.pitch[0] * (0.9 - look.gap - look.rounding / 4)
    return int(min(look.digit, look.digit * room / cv2.boundingRect(widest)[2], 0.62 * look.pitch[1]))


def _blend(area: np.ndarray, colour: object, mask: np.ndarray) -> None:
    area += (np.asarray(colour, np.float32) - area) * (mask[..., None] / np.float32(255))


def _draw_tile(area: np.ndarray, look: Look, surface: np.ndarray) -> None:
    down, across = area.shape[:2]
    inset = round(look.gap * across / 2)
    shape = Image.new("L", (across, down))
    rounding = look.rounding * min(across, down) * (look.align == (0.5, 0.5))
    ImageDraw.Draw(shape).rounded_rectangle(
        (inset, inset, across - inset - 1, down - inset - 1), rounding, 255
    )
    mask = np.asarray(shape)
    _blend(area, surface, mask)
    thick = max(across // 35, 1)
    padded = np.pad(mask, thick)
    lit, shaded = mask & ~padded[: -2 * thick, : -2 * thick], mask & ~padded[2 * thick :, 2 * thick :]
    if look.edge == "line":
        _blend(area, look.ink, lit | shaded)
    elif look.edge == "bevel":
        _blend(area, (255, 255, 255), lit // 2)
        _blend(area, (0, 0, 0), shaded // 2)


def _draw_number(area: np.ndarray, look: Look, text: str, height: int) -> list[Mark]:
    down, across = area.shape[:2]
    masks = digit_masks(text, look.font, height)
    if look.unsteady:
        masks = _by_hand(masks, np.random.default_rng([look.seed, *text.encode()]), look.unsteady, height)
    pad = (masks[0].shape[0] - height) / 2
    inset = across * (look.gap / 2 + 0.07) + height * 0.3 * (look.effect == "badge")
    x = inset + look.align[0] * (across - 2 * inset - masks[0].shape[1] + 2 * pad) - pad
    y = inset + look.align[1] * (down - 2 * inset - height) - pad

    def placed(mask: np.ndarray, shift: int = 0) -> np.ndarray:
        return cv2.warpAffine(
            mask, np.float32([[1, 0, round(x) + shift], [0, 1, round(y) + shift]]), (across, down)
        )

    number = np.max(masks, axis=0)
    light = brightness(np.array(look.ink)) > (
        128 if look.surface == "photo" else brightness(area[down // 2].mean(0))
    )
    opposite = (0, 0, 0) if light else (255, 255, 255)
    thick = max(height // 14, 1)
    if look.effect == "shadow":
        _blend(area, opposite, cv2.GaussianBlur(placed(number, thick), (0, 0), thick))
    elif look.effect == "outline":
        _blend(area, opposite, cv2.dilate(placed(number), np.ones((2 * thick + 1,) * 2, np.uint8)))
    elif look.effect == "embossed":
        _blend(area, (255, 255, 255), cv2.GaussianBlur(placed(number, -thick), (0, 0), thick / 2) // 4 * 3)
        _blend(area, (0, 0, 0), cv2.GaussianBlur(placed(number, thick), (0, 0), thick / 2) // 4 * 3)
    elif look.effect == "badge":
        centre = round(x + number.shape[1] / 2), round(y + number.shape[0] / 2)
        _blend(
            area, opposite, cv2.circle(np.zeros((down, across), np.uint8), centre, int(height * 1.1), 190, -1)
        )
    _blend(area, look.ink, placed(number))
    parts = [*zip(text, masks, strict=True), *[(text, number)] * (len(text) > 1)]
    inked = [
        (part, cv2.findNonZero(placed(mask) // (mask.max() // 3 + 1)))
        for part, mask in parts
        if part.isdigit()
    ]
    return [
        Mark(part, cv2.convexHull(dots).reshape(-1, 2), light) for part, dots in inked if dots is not None
    ]


def _by_hand(
    masks: list[np.ndarray], rng: np.random.Generator, unsteady: float, height: int
) -> list[np.ndarray]:
    """Each digit at its own size, slant and place, with a wobbly line. Two are smaller, and far apart."""
    drawn, (down, across) = [], masks[0].shape
    for index, mask in enumerate(masks):
        left, top, width, tall = cv2.boundingRect(mask)
        scale = 1 + unsteady * (rng.uniform(-0.12, 0.12) + (0.2 if len(masks) == 1 else -0.15))
        move = cv2.getRotationMatrix2D(
            (left + width / 2, top + tall / 2), unsteady * rng.uniform(-9, 9), scale
        )
        move[:, 2] += (
            unsteady
            * height
            * (rng.uniform(-0.1, 0.1, 2) + np.array([0.3 * (index - (len(masks) - 1) / 2), 0]))
        )
        wobble = cv2.resize(
            rng.normal(0, unsteady * height / 30, (6, 6, 2)), (across, down), interpolation=cv2.INTER_CUBIC
        )
        points = (np.dstack(np.meshgrid(range(across), range(down))) + wobble).astype(np.float32)
        drawn.append(cv2.remap(cv2.warpAffine(mask, move, (across, down)), points, None, cv2.INTER_LINEAR))
    return drawn


def _draw_captions(image: Image.Image, look: Look, rng: np.random.Generator, board: tuple[int, ...]) -> None:
    draw = ImageDraw.Draw(image)
    left, top, right, bottom = board
    colour = (20, 20, 20) if brightness(np.array(look.page)) > 128 else (240, 240, 240)
    height = int(np.clip(look.digit * rng.uniform(0.4, 1.1), 9, 36))
    font = truetype(look.font, height)
    spots = [(left, top - 20 - height), (left, bottom + 24), ((left + right) // 2 + 30, top - 20 - height)]
    spots += [(right + 30, top + 3 * height * line) for line in range(3)]
    for x, y in spots:
        caption = rng.choice(look.captions).format(rng.integers(60))
        if rng.random() < 0.7:
            draw.text((x, y), caption, colour, font, anchor="lt")
            if rng.random() < 0.3:
                draw.rounded_rectangle(
                    (x - 8, y - 7, x + font.getlength(caption) + 8, y + height + 7), 5, None, colour
                )
    for line in range(rng.integers(4)):
        draw.text((12, bottom + 50 + height + 20 * line), HELP[line * 11 :], colour, truetype(look.font, 10))
