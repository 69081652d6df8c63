"""Decide which rectangle of a cutout may be the board, and in which alphabet, from what its cells show."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from audit.puzzle.board import Size
from audit.vision.cells.grid import Grid, Place
from audit.vision.tiles.alphabets import ALPHABETS, NUMBERS, Alphabet
from audit.vision.tiles.crops import TileCrop
from audit.vision.tiles.cutout import Cutout, CutoutCell
from audit.vision.tiles.evidence import CropEvidence, recognize, recognize_forms
from audit.vision.tiles.limits import TILES

Span = tuple[int, int, int, int]  # first and last column, first and last row

PATTERNS = ("0", "1", "11", "I", "O", "l", "o")  # what bars and rings, of which patterns are full, read as


@dataclass(frozen=True, eq=False)
class Candidate:
    """A rectangle of a cutout."""

    cutout: Cutout
    left: int
    top: int
    size: Size
    alphabet: Alphabet
    distinct: int  # how many different labels it shows that a board of its size could hold
    around: dict[Place, int]  # the values that the cutout shows outside it

    @cached_property
    def grid(self) -> Grid:
        return self.cutout.grid.part(self.left, self.top, self.size.cols, self.size.rows)

    @cached_property
    def places(self) -> list[Place]:
        return [(self.left + col, self.top + row) for col, row in self.grid.places]

    @property
    def cells(self) -> list[CutoutCell]:
        return [self.cutout.cells[place] for place in self.places]

    @cached_property
    def evidence(self) -> list[CropEvidence]:
        return [CropEvidence(cell.crop, self.alphabet) for cell in self.cells]

    @property
    def completeness(self) -> float:
        return min(self.distinct / (self.size.cells - 1), 1)

    @property
    def agreed(self) -> int:
        """How many different labels both engines read alike."""
        return len(
            {cell.likeliest for cell in self.evidence if cell.likeliest and cell.both_read(cell.likeliest)}
        )

    @property
    def sure(self) -> int:
        """How many different labels the recognizer is sure of."""
        return len({cell.sure for cell in self.evidence if cell.sure})

    @property
    def is_clear(self) -> bool:
        """Whether every cell was read beyond doubt, but for those that could be a game's blanks."""
        unread = [cell for cell in self.evidence if cell.firm is None]
        are_empty = len(unread) <= TILES.most_blanks and all(cell.crop.digits is None for cell in unread)
        return are_empty or (len(unread) == 1 and self.completeness == 1)

    @property
    def is_board_like(self) -> bool:
        if self.distinct < TILES.fewest_numbers:
            return self.completeness == 1 and not self.around and self.alphabet is NUMBERS
        return self.completeness >= TILES.board_like


def find_candidate(cutout: Cutout, size: Size | None) -> Candidate | None:
    """The rectangle that comes nearest to a set of tiles, or None if the cells hold no labels."""
    inked = cutout.inked
    probes = inked[:: max(len(inked) // TILES.probes, 1)][: TILES.probes]
    recognize_forms(probes, ["digits"])
    best = None
    for alphabet in ALPHABETS:
        # Other alphabets cost more OCR, so they are tried only where one look at each crop favours them.
        if _fits(probes, alphabet, len(cutout.cells)) and (best is None or _outdoes(inked, alphabet, best)):
            candidate = _best_rectangle(cutout, alphabet, size)
            if candidate and (best is None or _tiles_shown(candidate) > _tiles_shown(best)):
                best = candidate
    return best if best and (best.alphabet is NUMBERS or best.is_board_like) else None


def _fits(probes: list[TileCrop], alphabet: Alphabet, highest: int) -> bool:
    values = {CropEvidence(crop, alphabet).glance() for crop in probes}
    labels = {alphabet.label(v) for v in values if v is not None and (alphabet is NUMBERS or v < highest)}
    return len(labels - set(PATTERNS)) >= (1 + (len(probes) == TILES.probes) + (not alphabet.is_decimal))


def _outdoes(inked: list[TileCrop], alphabet: Alphabet, best: Candidate) -> bool:
    if _tiles_shown(best) == best.size.cells - 1 and not best.around:
        return False
    values = {CropEvidence(crop, alphabet).glance() for crop in inked}
    return len({value for value in values if value and value <= len(inked)}) >= _tiles_shown(best)


def _tiles_shown(candidate: Candidate) -> int:
    """A 0 that marks the blank must not make a board that counts from 0 seem the fuller one."""
    if candidate.alphabet is NUMBERS:
        return min(candidate.distinct, candidate.size.cells - 1)
    return len({tile.likeliest for tile in candidate.evidence} & set(range(1, candidate.size.cells)))


def _best_rectangle(cutout: Cutout, alphabet: Alphabet, size: Size | None) -> Candidate | None:
    tiles = {place: CropEvidence(cell.crop, alphabet) for place, cell in cutout.cells.items()}
    own = {place: tiles.pop(place) for place in cutout.grid.places}
    ring = {place: tile for place, tile in tiles.items() if tile.crop.digits is not None}
    recognize_forms([tile.crop for tile in ring.values()], ["digits"])
    own |= {place: tile for place, tile in ring.items() if tile.glance()}
    recognize(list(own.values()))
    shown = {place: tile.likeliest for place, tile in own.items() if tile.likeliest}
    if len(shown) < 3:
        return None
    marked = [place for place, cell in cutout.cells.items() if cell.crop.digits is not None]
    best, best_score = None, -np.inf
    for c0, c1, r0, r1 in _spans(cutout.grid, list(shown), size):
        cells = (c1 - c0 + 1) * (r1 - r0 + 1)
        if c1 <= c0 or r1 <= r0 or (cells < best_score and not size):
            continue
        values = [value for (c, r), value in shown.items() if c0 <= c <= c1 and r0 <= r <= r1]
        distinct = len({value for value in values if value <= cells})
        # A cell with no label counts against a rectangle more than one with a wrong label does.
        score = (
            distinct
            - TILES.wrong_label_cost * (len(values) - distinct)
            - TILES.no_label_cost * abs(cells - 1 - len(values))
        )
        # Of two rows that could not be read, the one with marks in it is the board's.
        score += TILES.mark_bonus * sum(c0 <= c <= c1 and r0 <= r <= r1 for c, r in marked)
        if score > best_score:
            around = {(c, r): n for (c, r), n in shown.items() if not (c0 <= c <= c1 and r0 <= r <= r1)}
            best = Candidate(cutout, c0, r0, Size(r1 - r0 + 1, c1 - c0 + 1), alphabet, distinct, around)
            best_score = score
    return best


def _spans(grid: Grid, shown: list[Place], size: Size | None) -> Iterator[Span]:
    if size:
        for col, row in product(range(-1, grid.cols - size.cols + 2), range(-1, grid.rows - size.rows + 2)):
            yield col, col + size.cols - 1, row, row + size.rows - 1
        return
    (left, top), (right, bottom) = np.min(shown, axis=0).tolist(), np.max(shown, axis=0).tolist()
    for a, b, c, d in product(range(TILES.most_trimmed + 1), repeat=4):
        yield left + a, right - b, top + c, bottom - d
