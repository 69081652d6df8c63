"""One board in one image, and which of its cells may be shown to a stranger."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path

import numpy as np

from audit.inputs.images import BadImage
from audit.puzzle.board import BLANK, Board, Size
from audit.readings.values import Detail, Doubt, Quad
from audit.report.thumbnails import opened
from audit.report.tile_likeness import CELL, CellColours
from audit.store.stamps import Stamp, stamp
from audit.vision.cells.grid import Grid
from audit.vision.pixels import Pixels

_MOST_SEARCHED = 3  # boards, with every cell of which a cell in doubt is compared


@dataclass(frozen=True)
class BoardPhoto:
    image: Path | bytes
    version: Stamp | None
    page: int
    quads: tuple[Quad, ...]
    size: Size
    tiles: tuple[int | None, ...]  # None where a cell is in doubt
    has_numbers: bool  # it is known to be a board of numbered tiles, so they can vouch for one another
    is_composed: bool = False  # of the pieces of one deal, which is therefore no evidence for it

    @classmethod
    def of(cls, result: Board | Doubt | None, detail: Detail, is_goal: bool = False) -> "BoardPhoto | None":
        """The photo, or None unless every cell was located. A misread that is no goal may be a keypad."""
        image = detail.frame or detail.image
        if not (image and result and (size := result.size)) or size.cells != len(detail.quads):
            return None
        has_numbers = detail.read_by == "ocr" and (is_goal or isinstance(result, Board))
        version = stamp(image) if isinstance(image, Path) else None
        return cls(image, version, detail.page, detail.quads, size, _tiles(result), has_numbers)

    @property
    def grid(self) -> Grid:
        return Grid.from_quads(self.quads, self.size)

    def straightened(self, cell: int) -> Pixels:
        return self.grid.straightened(np.asarray(opened(self.image, self.page)), cell)


def _tiles(result: Board | Doubt) -> tuple[int | None, ...]:
    if isinstance(result, Board):
        return result.tiles
    return tuple(int(word) if word.isdecimal() else None for row in result.best for word in row)


def cells_of_the_game(photo: BoardPhoto, others: Sequence[BoardPhoto]) -> set[int]:
    """The cells that look like the game's tiles. `others` are sound boards of the same size.

    The best evidence is the same tile in another image. Only where most cells have none, as in a lone
    screenshot or a photo, may numbered tiles vouch for one another.
    """
    if not (own := _colours(photo)):
        return set()
    others = [other for other in others if other.tiles != photo.tiles]
    known = _seen_before(photo, own, others)
    if 2 * len(known) >= photo.size.cells:
        return known
    for cell in range(photo.size.cells):
        apart = _in_other_rows(photo.size, cell)
        if not photo.has_numbers:
            numbered = (_colours(other) for other in others if other.has_numbers)
            fits = any(own.matches_colours(cell, colours, apart) for colours in numbered if colours)
        elif photo.tiles[cell] == BLANK:
            fits = own.is_plain(cell, apart)
        else:
            fits = own.matches_their_style(cell, apart)
        if fits:
            known.add(cell)
    return known


def _seen_before(photo: BoardPhoto, own: CellColours, others: Sequence[BoardPhoto]) -> set[int]:
    known = set()
    for cell, tile in enumerate(photo.tiles):
        if tile is None:
            places = [(other, at) for other in others[:_MOST_SEARCHED] for at in range(photo.size.cells)]
        else:
            places = [(other, other.tiles.index(tile)) for other in others if tile in other.tiles]
        apart = set(_in_other_rows(photo.size, cell))
        if not photo.is_composed:
            places = [place for place in places if place[1] in apart] or places
        any_ground, needed = photo.has_numbers and bool(tile), 1 + photo.is_composed
        twins = (
            at
            for other, at in places
            if (colours := _colours(other)) and own.matches(cell, colours, at, any_ground)
        )
        if len([*islice(twins, needed)]) == needed:
            known.add(cell)
    return known


def _in_other_rows(size: Size, cell: int) -> list[int]:
    """The cells outside this row. A notification lies along a row, and may stay from deal to deal."""
    return [other for other in range(size.cells) if other // size.cols != cell // size.cols]


@lru_cache(maxsize=128)
def _colours(photo: BoardPhoto) -> CellColours | None:
    try:
        return CellColours.of(photo.straightened(CELL), photo.size)
    except (OSError, BadImage):
        return None
