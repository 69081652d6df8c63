"""The boards' images in `report.html`, which is sent to strangers: a board's own cells, and nothing else."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from audit.puzzle.board import Board, Size
from audit.readings.collection import Readings
from audit.readings.values import Detail, Doubt
from audit.report.board_photo import BoardPhoto, cells_of_the_game
from audit.report.thumbnails import HALO, jpeg, mark, thumbnail_uri
from audit.report.tile_likeness import RIM

_SIDE, _LEAST_CELL = 384, 48  # pixels, of a board and of a cell
_MOST_CELLS = 256
_MOST_COMPARED = 12  # other boards, of those in the same folder and again of the rest
_GUTTER, _HIDDEN, _HATCH = (72, 76, 82), (176, 176, 176), (140, 140, 140)


@dataclass(frozen=True)
class BoardImage:
    uri: str
    hides_cells: bool


class BoardImages:
    """Draws the boards of one audit. Its sound boards tell what the game's tiles look like."""

    def __init__(self, readings: Readings) -> None:
        goals = [(goal.goal, goal.detail) for goal in readings.goals]
        seen = map(readings.reading, readings.positions_where(lambda detail: detail.quads))
        self._composed = {goal.detail.frame for goals in readings.row_goals for goal in goals} - {b""}
        self._sound: defaultdict[tuple[Size, object], list[BoardPhoto]] = defaultdict(list)
        for board, detail in (*goals, *((reading.result, reading.detail) for reading in seen)):
            if isinstance(board, Board) and (photo := BoardPhoto.of(board, detail)):
                for group in (None, _group(detail)):
                    self._sound[board.size, group].append(photo)

    def draw(
        self, result: Board | Doubt | None, detail: Detail, *, numbered: bool = False, is_goal: bool = False
    ) -> BoardImage | None:
        """Draw a board's image, or nothing if it shows no board of this game or cannot be opened."""
        photo = BoardPhoto.of(result, detail, is_goal)
        if photo is None or photo.size.cells > _MOST_CELLS:
            return None
        photo = replace(photo, is_composed=detail.frame in self._composed)
        groups = (self._sound.get((photo.size, group), ()) for group in (_group(detail), None))
        others = dict.fromkeys(other for group in groups for other in islice(group, _MOST_COMPARED))
        return _drawn(photo, tuple(others), result.cells if isinstance(result, Doubt) else (), numbered)


def _group(detail: Detail) -> str | Path:
    """The key of the boards that should look like this one: those of its picture, or else its folder."""
    return detail.picture or (detail.image.parent if detail.image else "")


@lru_cache(maxsize=1024)  # the page writes its report anew at every change
def _drawn(
    photo: BoardPhoto, others: Sequence[BoardPhoto], marked: Sequence[int], numbered: bool
) -> BoardImage | None:
    shown, size = cells_of_the_game(photo, others), photo.size
    if 2 * len(shown) < size.cells:
        return None
    side = max(_SIDE // max(size.rows, size.cols), _LEAST_CELL)
    across, down = np.hypot(*photo.grid.steps.T)
    width, height = (round(side * step / max(across, down)) for step in (across, down))
    board = Image.fromarray(photo.straightened(side)).resize((width * size.cols, height * size.rows))
    image = Image.new("RGB", board.size, _GUTTER)
    draw, rim_x, rim_y = ImageDraw.Draw(image), round(RIM * width), round(RIM * height)
    for cell in range(size.cells):
        x, y = cell % size.cols * width, cell // size.cols * height
        left, top, right, bottom = box = x + rim_x, y + rim_y, x + width - rim_x, y + height - rim_y
        image.paste(board.crop(box) if cell in shown else _hatched(right - left, bottom - top), box)
        if numbered and (tile := photo.tiles[cell]):
            _number(draw, (left, top), tile, min(width, height))
        if cell in marked and len(marked) < size.cells:
            mark(draw, [(left, top), (right, top), (right, bottom), (left, bottom)])
    return BoardImage(thumbnail_uri(jpeg(image)), len(shown) < size.cells)


def _hatched(width: int, height: int) -> Image.Image:
    """Stripe a hidden cell, so that it is not taken for a grey tile or a blank."""
    image = Image.new("RGB", (width, height), _HIDDEN)
    for start in range(0, width + height, 12):
        ImageDraw.Draw(image).line([(start, 0), (start - height, height)], _HATCH, 2)
    return image


def _number(draw: ImageDraw.ImageDraw, corner: tuple[int, int], number: int, cell: int) -> None:
    height = max(round(cell * 0.28), 14)
    place, font = (corner[0] + height // 5, corner[1]), ImageFont.load_default(height)
    draw.text(place, str(number), HALO, font, stroke_width=max(height // 9, 1), stroke_fill="black")
