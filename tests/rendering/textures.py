"""Surfaces for tiles, pages and tables. Each is a float RGB array."""

import cv2
import numpy as np

KINDS = ("plain", "gradient", "wood", "stripes", "dots", "clouds", "photo")


def random_colour(rng: np.random.Generator) -> np.ndarray:
    """Greys and pale colours are as common as strong ones, as in apps."""
    grey = rng.choice([rng.uniform(0, 255), rng.uniform(215, 255)])
    return np.clip(grey + (rng.uniform(0, 255, 3) - grey) * rng.choice([0, 0.3, 1]), 0, 255)


def brightness(colour: np.ndarray) -> float:
    return float(np.dot(colour, (0.3, 0.59, 0.11)))


def texture(rng: np.random.Generator, kind: str, colour: np.ndarray, width: int, height: int) -> np.ndarray:
    if kind == "photo":
        return _photo(rng, width, height)
    y, x = np.ogrid[:height, :width]
    period = rng.uniform(8, 50)
    if kind == "gradient":
        shade = (y / height - 0.5) * rng.uniform(-60, 60) + (x / width - 0.5) * rng.uniform(-30, 30)
    elif kind == "wood":
        shade = 12 * _noise(rng, width, height, 60, 2) + 10 * _noise(rng, width, height, 200, 14)
    elif kind == "stripes":
        shade = np.sign(np.sin((x * rng.integers(2) + y) * 6.3 / period)) * rng.uniform(4, 16)
    elif kind == "dots":
        shade = (np.sin(x * 6.3 / period) * np.sin(y * 6.3 / period) > 0.4) * rng.uniform(-28, 28)
    elif kind == "clouds":
        shade = sum(size**0.5 * 1.6 * _noise(rng, width, height, size, size) for size in (3, 12, 48))
    else:
        shade = np.zeros((1, 1))
    return np.broadcast_to(shade, (height, width)).astype(np.float32)[..., None] + colour.astype(np.float32)


def _noise(rng: np.random.Generator, width: int, height: int, across: int, down: int) -> np.ndarray:
    coarse = rng.standard_normal((height // down + 2, width // across + 2), np.float32)
    return cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)


def _photo(rng: np.random.Generator, width: int, height: int) -> np.ndarray:
    """Shapes of every size dropped on one another, which has the edges and clutter of a real scene."""
    scene = np.full((height, width, 3), 128, np.uint8)
    palette = rng.uniform(20, 235, (5, 1)) + rng.uniform(-45, 45, (5, 3))
    for radius in sorted(np.minimum(4 / rng.uniform(0.008, 1, width * height // 500) ** 0.9, 300))[::-1]:
        centre = rng.uniform(0, (width, height))
        colour = (palette[rng.integers(5)] + rng.normal(0, 18)).tolist()
        if rng.random() < 0.5:
            axes = radius * rng.uniform(0.1, 2, 2)
            cv2.ellipse(scene, (centre, axes, rng.uniform(0, 180)), colour, -1, cv2.LINE_AA)
        else:
            corners = centre + radius * rng.uniform(-1.5, 1.5, (4, 2))
            cv2.fillPoly(scene, [corners.astype(np.int32)], colour, cv2.LINE_AA)
    return (
        cv2.GaussianBlur(scene, (0, 0), rng.uniform(0.6, 2))
        + texture(rng, "clouds", np.zeros(3), width, height) / 2
    )
