"""What happens to a screen on its way to a file: scaling, chat apps, large desktops and phone cameras."""

import io

import cv2
import numpy as np
from PIL import Image

from tests.rendering.textures import random_colour, texture

CAPTURES = {
    "screenshot": 0.4,
    "chat app": 0.2,
    "high DPI": 0.08,
    "desktop": 0.04,
    "photo": 0.22,
    "turned photo": 0.06,
}


def captured(
    rng: np.random.Generator, image: Image.Image, capture: str, digit: int
) -> tuple[Image.Image, np.ndarray]:
    """The image as captured, and the homography that took it there. `digit` is its digits' height."""
    if capture == "chat app":
        scale = min(max(rng.uniform(0.5, 1), 11 / digit), 1)
        return recompressed(scaled(image, scale), int(rng.integers(35, 80))), np.diag([scale, scale, 1])
    if capture == "high DPI":
        scale = rng.uniform(1.5, 3)
        return scaled(image, scale), np.diag([scale, scale, 1])
    if capture == "desktop":
        wallpaper = texture(rng, "photo", random_colour(rng), 640, 360).clip(0, 255).astype(np.uint8)
        desktop = Image.fromarray(cv2.resize(wallpaper, (3840, 2160)))
        x, y = rng.integers(0, np.subtract(desktop.size, image.size)).tolist()
        desktop.paste(image, (x, y))
        return desktop, np.array([[1, 0, x], [0, 1, y], [0, 0, 1]], float)
    if capture.endswith("photo"):
        degrees = (
            rng.uniform(-14, 14) if capture == "photo" else rng.choice([90, 180, 270, rng.uniform(0, 360)])
        )
        return photographed(rng, image, degrees + rng.uniform(-4, 4), max(rng.uniform(0.9, 1.5), 17 / digit))
    return image, np.eye(3)


def scaled(image: Image.Image, scale: float) -> Image.Image:
    return image.resize((round(image.width * scale), round(image.height * scale)), Image.Resampling.LANCZOS)


def recompressed(image: Image.Image, quality: int) -> Image.Image:
    file = io.BytesIO()
    image.save(file, "JPEG", quality=quality)
    return Image.open(file).convert("RGB")


def photographed(
    rng: np.random.Generator, image: Image.Image, degrees: float, scale: float
) -> tuple[Image.Image, np.ndarray]:
    """On a table, in perspective, unevenly lit, a little out of focus and grainy."""
    corners = np.float32([(0, 0), (image.width, 0), image.size, (0, image.height)])
    centred = corners - corners.mean(axis=0)
    depth = 1 + centred @ (rng.uniform(-0.3, 0.3, 2) / max(image.size))
    seen = (
        centred
        / depth[:, None]
        * rng.uniform(0.85, 1, 2)
        @ cv2.getRotationMatrix2D((0, 0), degrees, scale)[:, :2].T
    )
    seen += 30 - seen.min(axis=0)
    width, height = (seen.max(axis=0) + 30).astype(int).tolist()
    matrix = cv2.getPerspectiveTransform(corners, seen.astype(np.float32))
    photo = texture(rng, rng.choice(["wood", "clouds", "plain"]), random_colour(rng), width, height)
    cv2.warpPerspective(
        np.asarray(image, np.float32), matrix, (width, height), photo, borderMode=cv2.BORDER_TRANSPARENT
    )
    light = cv2.resize(
        rng.uniform(0.68, 1.05, (3, 3)).astype(np.float32), (width, height), interpolation=cv2.INTER_CUBIC
    )
    photo = cv2.GaussianBlur(photo, (0, 0), rng.uniform(0.5, 1.3)) * light[..., None] + np.float32(
        rng.uniform(0, 25, 3)
    )
    photo += rng.standard_normal((height, width, 1), np.float32) * np.float32(rng.uniform(1, 5))
    return recompressed(Image.fromarray(photo.clip(0, 255).astype(np.uint8)), 85), matrix
