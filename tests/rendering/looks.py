"""An app's look: everything about its screenshots that stays the same from deal to deal."""

import string
from dataclasses import dataclass, field, replace

import numpy as np

from tests.rendering.fonts import BUILT_IN, PIXEL_FONTS, random_font
from tests.rendering.textures import brightness, random_colour

Colour = tuple[float, float, float]
# The labels of tiles 1, 2 and so on.
SYMBOLS = {
    "capitals": string.ascii_uppercase,
    "small letters": string.ascii_lowercase,
    "hex": "123456789ABCDEF",
    "hex from 0": "0123456789ABCDE",
    "from 0": [str(number) for number in range(99)],
}
CAPTIONS = (
    "15 Puzzle",
    "Moves: {}",
    "Time 00:{}",
    "New game",
    "Best {}",
    "Shuffle",
    "Level {}",
    "3x3  4x4  5x5",
)


@dataclass(frozen=True)
class Look:
    seed: int = 0  # of its textures and its page
    font: str = BUILT_IN
    pitch: tuple[int, int] = (80, 80)  # a cell's width and height in pixels
    digit: int = 30  # pixels high; 0 for a picture puzzle
    gap: float = 0.06  # between tiles, in cells
    rounding: float = 0.1
    tile: Colour = (235, 225, 200)
    other_tile: Colour | None = None  # for the even numbers
    ink: Colour = (40, 40, 40)
    frame: Colour = (120, 100, 80)
    page: Colour = (250, 250, 250)
    surface: str = "plain"
    backdrop: str = "plain"
    edge: str = "none"  # or line, bevel
    effect: str = "none"  # or shadow, outline, badge, embossed
    align: tuple[float, float] = (0.5, 0.5)  # 0 is left or top, and 1 right or bottom
    blank: str = "hole"  # or tile, bright, or the text that it shows
    spelling: str = "plain"  # or spaced ("1 2"), padded ("07"), or a key of SYMBOLS
    unsteady: float = 0  # from 0 to 1: how much each digit differs in size, slant and place, as by hand
    hovered: bool = False
    margins: tuple[int, int, int, int] = (60, 90, 200, 70)  # of page around the board
    captions: tuple[str, ...] = CAPTIONS
    kind: str = field(default="flat", compare=False)


def random_look(rng: np.random.Generator, longest_side: int) -> Look:
    kind = str(
        rng.choice(["flat", "textured", "over photo", "terminal", "tight"], p=[0.52, 0.2, 0.1, 0.1, 0.08])
    )
    side = int(rng.uniform(max(200, 40 * longest_side), 640) / longest_side)
    tile = random_colour(rng)
    faint = kind == "flat" and rng.random() < 0.15
    ink = _standing_out(rng, tile, 30 if faint else 85)
    other = np.clip(tile + rng.uniform(-90, 90, 3), 0, 255)
    common = {
        "seed": int(rng.integers(2**31)),
        "kind": kind,
        "font": random_font(rng),
        "pitch": (side, int(side * rng.choice([1, 1, 1, rng.uniform(0.7, 1.25)]))),
        "digit": max(int(side * rng.uniform(0.14, 0.45)), 10),
        "gap": rng.choice([0, 0.02, 0.06, 0.12]),
        "rounding": rng.choice([0, 0, 0.1, 0.25, 0.5]),
        "tile": tuple(tile),
        "other_tile": tuple(other) if rng.random() < 0.3 and abs(brightness(other - ink)) > 60 else None,
        "ink": tuple(ink),
        "frame": tuple(random_colour(rng)),
        "page": tuple(random_colour(rng)),
        "surface": rng.choice(["plain", "plain", "gradient"]),
        "backdrop": rng.choice(
            ["plain", "gradient", "stripes", "wood", "photo"], p=[0.6, 0.15, 0.08, 0.09, 0.08]
        ),
        "edge": rng.choice(["none", "line", "bevel"]),
        "effect": rng.choice(["none", "shadow", "outline"], p=[0.8, 0.12, 0.08]),
        "align": [(0.5, 0.5), (0.5, 0), (0, 0), (1, 0), (1, 1)][
            rng.choice(5, p=[0.84, 0.04, 0.06, 0.03, 0.03])
        ],
        "blank": rng.choice(["hole", "tile", "bright"], p=[0.65, 0.2, 0.15]),
        "hovered": rng.random() < 0.2,
        "margins": tuple(rng.integers(8, (260, 160, 400, 140)).tolist()),
    }
    line = int(rng.integers(10, 22))
    special = {
        "flat": {},
        "textured": {"surface": rng.choice(["wood", "stripes", "dots", "clouds"])},
        "over photo": {
            "surface": "photo",
            "other_tile": None,
            "digit": max(int(side * rng.uniform(0.16, 0.35)), 14),
            "ink": [(255, 255, 255), (255, 235, 0), (0, 0, 0)][rng.integers(3)],
            "effect": rng.choice(["shadow", "outline", "badge"]),
        },
        "terminal": {
            "pitch": (int(line * rng.uniform(2.9, 5)), int(line * rng.choice([1.7, 3.3]))),
            "digit": line,
            "frame": tuple(tile),
            "page": tuple(tile),
            "other_tile": None,
            "surface": "plain",
            "backdrop": "plain",
            "effect": "none",
            "edge": rng.choice(["none", "line"]),
            "gap": 0,
            "rounding": 0,
            "align": (rng.choice([0.5, 1]), 0.5),
            "blank": rng.choice(["hole", "_", "0", "*"]),
            "spelling": rng.choice(["plain", "padded"], p=[0.85, 0.15]),
        },
        "tight": {"digit": int(side * 0.58), "gap": 0, "rounding": 0, "align": (rng.choice([0, 0.5]), 0.5)},
    }
    return Look(**common | special[kind])


def odd_look(rng: np.random.Generator, longest_side: int) -> Look:
    """Tiles with letters or other counts, or whose numbers are embossed or lettered by hand."""
    while (look := random_look(rng, longest_side)).kind != "flat" or look.font in PIXEL_FONTS:
        pass
    kind = str(rng.choice([*SYMBOLS, *["embossed", "hand-lettered"] * 2]))
    if kind in SYMBOLS:
        return replace(look, kind=kind, spelling=kind)
    large = replace(look, kind=kind, digit=int(min(look.pitch) * 0.42), align=(0.5, 0.5), effect="none")
    if kind == "embossed":
        return replace(
            large, effect="embossed", ink=tuple(0.3 * np.array(look.ink) + 0.7 * np.array(look.tile))
        )
    return replace(large, unsteady=rng.uniform(0.5, 1), edge="line", rounding=0)


def _standing_out(rng: np.random.Generator, ground: np.ndarray, least: float) -> np.ndarray:
    while abs(brightness((ink := random_colour(rng)) - ground)) < least:
        pass
    return ink
