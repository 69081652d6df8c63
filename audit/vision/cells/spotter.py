"""Guess which glyphs are digits, with a very small network trained on our own renderer's boards.

It only says where to look, among the thousands of marks in a photo or a page of text. No tile is
ever read by it. `python -m tests.rendering.train_spotter` makes its weights again.
"""

import functools
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from audit.vision.cells.glyphs import Glyphs
from audit.vision.pixels import Array

WEIGHTS = Path(__file__).with_name("spotter.npz")
TWO_DIGITS, NOT_A_DIGIT = 10, 11  # the classes after 0 to 9


def spot(glyphs: Glyphs) -> tuple[Array, Array]:
    """For each glyph, the chance that it is a digit or two that touch, and its likeliest class as one."""
    chances = activations(features(glyphs.boxes, glyphs.sketches), _layers())[-1]
    return 1 - chances[:, NOT_A_DIGIT], chances[:, :NOT_A_DIGIT].argmax(axis=1)


def features(boxes: Array, sketches: Array) -> Array:
    """Features that ignore contrast and size, so that faint and small digits are found like any others."""
    shades = sketches / np.maximum(sketches.max(axis=1, keepdims=True, initial=0), 1).astype(np.float32)
    return np.column_stack([2 * shades - 0.5, 2 * np.log(boxes[:, 2] / boxes[:, 3])])


def activations(inputs: Array, layers: Sequence[Array]) -> list[Array]:
    """The values at every layer, ending in probabilities. A layer's last row is its bias."""
    values = [inputs]
    for layer in layers[:-1]:
        values.append(np.maximum(_product(values[-1], layer), 0))
    scores = _product(values[-1], layers[-1])
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return [*values, odds / odds.sum(axis=1, keepdims=True)]


def _product(values: Array, layer: Array) -> Array:
    return np.asarray(values @ layer[:-1] + layer[-1])


@functools.cache
def _layers() -> list[Array]:
    with np.load(WEIGHTS) as stored:
        return [stored[name].astype(np.float32) for name in stored.files]
