"""Write what --debug shows: each image with its cells drawn on it, and why it was flagged."""

import os
import re
import zlib
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from audit.messages import AuditError, Message, words
from audit.puzzle.board import BLANK, Board, grid_text
from audit.readings.values import Doubt, ImageReading
from audit.store.files import not_written
from audit.vision.cells.edges import grids_from_edges
from audit.vision.pixels import Pixels
from audit.vision.shot import BadImage, Shot

LONGEST_SIDE = 1600  # pixels
SOUND, DOUBTFUL, GUESSED = (0, 140, 60), (213, 0, 50), (0, 110, 220)
GUESSES_DRAWN = 2
LONGEST_NAME = 60  # characters, so that a name in any script fits the 255 bytes of a file system


def write_debug(folder: Path, images: Iterable[tuple[str, Shot, ImageReading]]) -> None:
    """Write an annotated picture and a text file for each image, named after its source."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for source, shot, seen in images:
            name = re.sub(r"[^\w.@-]+", "_", source)[-LONGEST_NAME:].lstrip("._")
            if name != source:
                # Two sources may have been cut down to one name.
                name += f"-{zlib.crc32(os.fsencode(source)):08x}"
            (folder / f"{name}.debug.txt").write_text(_description(source, seen), encoding="utf-8")
            try:
                _drawn(shot.pixels(), seen).save(folder / f"{name}.debug.png")
            except BadImage:
                continue  # the text says why
    except OSError as error:
        raise AuditError(not_written(folder, error)) from error


def _labels(seen: ImageReading) -> list[list[str]]:
    shown = {str(BLANK): "_", **{str(tile): label for tile, label in enumerate(seen.as_shown, 1)}}
    rows = seen.result.labels if isinstance(seen.result, Board) else seen.result.best
    return [[re.sub(r"\d+", lambda tile: shown.get(tile[0], tile[0]), word) for word in row] for row in rows]


def _description(source: str, seen: ImageReading) -> str:
    """Describe a reading as `key: value` lines, in English like the other files that programs read."""
    lines = {"source": source, "read_by": seen.read_by, "cells": grid_text(_labels(seen))}
    if size := seen.quads and seen.result.size:
        corners = seen.quads[0][0], seen.quads[size.cols - 1][1], seen.quads[-1][2], seen.quads[-size.cols][3]
        lines |= {"size": str(size), "corners": ",".join(f"{at:.0f}" for point in corners for at in point)}
    if isinstance(seen.result, Doubt):
        lines |= {"check": _check(seen.result.reason), "reason": words(seen.result.reason)}
    return "".join(f"{key}: {value}\n" for key, value in lines.items())


def _check(reason: Message) -> str:
    """The code of the innermost cause."""
    cause = reason.values.get("cause")
    return _check(cause) if isinstance(cause, Message) and cause.code.startswith("image-") else reason.code


def _drawn(pixels: Pixels, seen: ImageReading) -> Image.Image:
    image = Image.fromarray(pixels)
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    scale, draw = image.width / pixels.shape[1], ImageDraw.Draw(image)
    # With no board to draw, the candidate grids show how close the search came.
    for grid in () if seen.quads else grids_from_edges(pixels)[:GUESSES_DRAWN]:
        for quad in grid.quads * scale:
            draw.polygon(quad.ravel().tolist(), outline=GUESSED, width=2)
    doubtful = seen.result.cells if isinstance(seen.result, Doubt) else ()
    labels = [label for row in _labels(seen) for label in row]
    for cell, (quad, label) in enumerate(zip(np.array(seen.quads) * scale, labels, strict=False)):
        colour = DOUBTFUL if cell in doubtful or label.endswith("?") else SOUND
        font = ImageFont.load_default(max(float(np.linalg.norm(quad[3] - quad[0])) / 4.5, 11))
        draw.polygon(quad.ravel().tolist(), outline=colour, width=2)
        draw.text(
            tuple(quad.min(axis=0) * 0.8 + quad.mean(axis=0) * 0.2),
            label,
            colour,
            font,
            stroke_width=2,
            stroke_fill="white",
        )
    return image
