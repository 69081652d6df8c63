"""A whole random sample from one seed: a board, a look and a capture."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from audit.puzzle.board import Board, Size
from tests.rendering.cameras import CAPTURES, captured
from tests.rendering.looks import Look, odd_look, random_look
from tests.rendering.screens import Mark, draw_screen

SIZES = {
    "3x3": 36,
    "4x4": 40,
    "5x5": 9,
    "2x2": 2,
    "2x3": 2,
    "3x4": 3,
    "5x3": 3,
    "4x6": 2,
    "6x6": 2,
    "8x8": 0.6,
    "10x10": 0.4,
}
ODD_SIZES = {"3x3": 1, "4x4": 3}


@dataclass(frozen=True)
class Sample:
    board: Board
    look: Look
    capture: str
    image: Image.Image
    marks: list[Mark]

    def __str__(self) -> str:
        return f"{self.board.size} {self.look.kind}, {self.capture}, {Path(self.look.font).stem}"


def shuffled(rng: np.random.Generator, size: Size) -> Board:
    """Of either parity, so that a reader that leant on parity would be caught."""
    return Board(size, tuple(rng.permutation(size.cells).tolist()))


def sample(seed: int, odd: bool = False) -> Sample:
    rng = np.random.default_rng(seed)
    size = Size.parse(_pick(rng, ODD_SIZES if odd else SIZES))
    board, look, capture = (
        shuffled(rng, size),
        (odd_look if odd else random_look)(rng, max(size.rows, size.cols)),
        _pick(rng, CAPTURES),
    )
    screen = draw_screen(look, board.grid)
    image, matrix = captured(rng, screen.image, capture, look.digit)
    marks = [
        Mark(mark.text, cv2.perspectiveTransform(mark.hull[None] + 0.5, matrix)[0], mark.light)
        for mark in screen.marks
    ]
    return Sample(board, look, capture, image, marks)


def _pick(rng: np.random.Generator, weights: dict[str, float]) -> str:
    return str(rng.choice(list(weights), p=np.array(list(weights.values())) / sum(weights.values())))
