"""Train the network of audit/vision/spotter.py on rendered boards. It takes about five minutes.

Install the fonts that docs/screenshots.md lists first. No real screenshot is used.
"""

import dataclasses
from itertools import pairwise

import cv2
import numpy as np

from audit.vision.cells import spotter
from audit.vision.cells.glyphs import COLOURS, GREY, Glyphs, channel, find_glyphs
from tests.rendering.cameras import captured, scaled
from tests.rendering.looks import random_look
from tests.rendering.screens import Mark, draw_screen

SCREENS = 2000
FIRST_SEED = 1_000_000  # far from the seeds of the tests and the benchmark
HIDDEN = (128, 64)
EPOCHS, BATCH, RATE, DECAY = 24, 256, 2e-3, 0.05
# With no digit in them, as every mark outside the board is taught as "not a digit".
WORDS = ("Puzzle", "Moves:", "TIME", "New game", "[x] <-> + = #", "Shuffle", "MENU HELP", "Pause & undo?")
CAPTURES = ["screenshot"] * 8 + ["chat app"] * 5 + ["photo"] * 5 + ["high DPI", "turned photo"]
UNSURE = -1


def examples(seed: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    rng = np.random.default_rng(seed)
    look = dataclasses.replace(random_look(rng, int(rng.integers(4, 7))), captions=WORDS)
    tiles = np.where(
        rng.random((4, 4)) < 0.5, rng.integers(1, 10, (4, 4)), rng.integers(10, rng.choice([20, 99]), (4, 4))
    )
    screen = draw_screen(look, tiles.tolist())
    # Stretching and slanting stand in for the fonts that are not installed.
    warp = np.array([[rng.uniform(0.75, 1.3), rng.normal(0, 0.06), 0], [0, 1, 0], [0, 0, 1]])
    shrink = max(rng.choice([1, rng.uniform(0.4, 1)]), min(8 / look.digit, 1))
    image, matrix = captured(rng, scaled(screen.image, shrink), rng.choice(CAPTURES), look.digit * shrink)
    pixels = cv2.warpAffine(np.asarray(image), warp[:2], (int(image.width * warp[0, 0]), image.height))
    turned = abs(np.arctan2(matrix[1, 0], matrix[0, 0]))
    matrix = warp @ matrix @ np.diag([shrink, shrink, 1])
    marks = [
        Mark(m.text, cv2.perspectiveTransform(m.hull[None] + 0.5, matrix)[0], m.light) for m in screen.marks
    ]
    in_colour = rng.random() < 0.1
    plane = channel(pixels, COLOURS[rng.integers(1, 3)] if in_colour else GREY)
    found = list(find_glyphs(plane, 1, core=rng.uniform(0.45, 0.62)))
    classes = np.concatenate([_classes(glyphs, marks, in_colour) for glyphs in found])
    if turned > 0.45:
        # Upside down, 6 is 9 and 8 is 8. On its side, a digit should not be spotted.
        classes[classes != spotter.NOT_A_DIGIT] = spotter.NOT_A_DIGIT if abs(turned - 1.57) < 0.3 else UNSURE
    others = classes == spotter.NOT_A_DIGIT
    kept = (classes != UNSURE) & (~others | (rng.random(len(classes)) < 130 / max(others.sum(), 1)))
    boxes, sketches = (np.concatenate([getattr(g, part) for g in found]) for part in ("boxes", "sketches"))
    return boxes[kept], sketches[kept], classes[kept]


def _classes(glyphs: Glyphs, marks: list[Mark], either_shade: bool) -> np.ndarray:
    low = np.array([mark.hull.min(axis=0) - 0.5 for mark in marks]).reshape(-1, 2)
    high = np.array([mark.hull.max(axis=0) + 0.5 for mark in marks]).reshape(-1, 2)
    centres, sides = glyphs.boxes[:, None, :2], glyphs.boxes[:, None, 2:]
    shared = (
        (np.minimum(centres + sides / 2, high) - np.maximum(centres - sides / 2, low)).clip(0).prod(axis=2)
    )
    overlap = shared / (sides.prod(axis=2) + (high - low).prod(axis=1) - shared)
    own_shade = np.array([mark.light == glyphs.light for mark in marks])
    names = np.array([int(mark.text) if len(mark.text) == 1 else spotter.TWO_DIGITS for mark in marks])
    classes = np.full(len(overlap), spotter.NOT_A_DIGIT)
    classes[(overlap * (own_shade | either_shade)).max(axis=1, initial=0) > 0.4] = UNSURE
    matched = (overlap * own_shade).max(axis=1, initial=0) > 0.62
    classes[matched] = UNSURE if either_shade else names[overlap.argmax(axis=1)[matched]]
    return classes


def train(inputs: np.ndarray, classes: np.ndarray) -> list[np.ndarray]:
    """Adam with weight decay, by hand: a deep-learning library is too much to install for three layers."""
    rng = np.random.default_rng(0)
    widths = (inputs.shape[1], *HIDDEN, spotter.NOT_A_DIGIT + 1)
    layers = [(rng.standard_normal((a + 1, b)) / a**0.5).astype(np.float32) for a, b in pairwise(widths)]
    means, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    steps = EPOCHS * len(inputs) // BATCH
    for step in range(steps):
        batch = rng.integers(len(inputs), size=BATCH)
        noise = 0.12 * rng.standard_normal((BATCH, widths[0]), np.float32)
        *values, error = spotter.activations(inputs[batch] + noise, layers)
        error[np.arange(BATCH), classes[batch]] -= 1
        rate = RATE * min(step / 200, 1 - step / steps)
        for layer, mean, square, value in reversed(list(zip(layers, means, squares, values, strict=True))):
            slope = np.vstack([value.T @ error, error.sum(axis=0)])
            error = error @ layer[:-1].T * (value > 0)
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 + 1e-12 - square)
            layer -= rate * (mean / np.sqrt(square) + DECAY * layer)
    return layers


def main() -> None:
    parts = zip(*(examples(FIRST_SEED + index) for index in range(SCREENS)), strict=True)
    boxes, sketches, classes = map(np.concatenate, parts)
    inputs, held = spotter.features(boxes, sketches), len(classes) // 20
    layers = train(inputs[held:], classes[held:])
    np.savez_compressed(spotter.WEIGHTS, *(layer.astype(np.float16) for layer in layers))
    spotted = spotter.activations(inputs[:held], layers)[-1][:, spotter.NOT_A_DIGIT] < 0.5
    digits = classes[:held] != spotter.NOT_A_DIGIT
    print(f"{len(classes):,} glyphs. Of those held out, it spots {spotted[digits].mean():.1%} of the digits")
    print(f"and {spotted[~digits].mean():.1%} of the other marks.")


if __name__ == "__main__":
    main()
