"""Name each cell's tile: as it was read, or by elimination where it could not be."""

from collections import Counter

from audit.puzzle.board import BLANK
from audit.vision.pixels import Array
from audit.vision.tiles.crop_cache import UNLIKE, difference
from audit.vision.tiles.crops import Face
from audit.vision.tiles.evidence import LIKELY, both_read, firm_number
from audit.vision.tiles.recognizer import NUMBERS

# Support (see evidence.py) that a face must give a number that is left over before it is filled in.
PLAUSIBLE = 0.15
CLEAR = 0.4  # support from which a tile stands by its own reading: half of its forms are sure of it
CELLS_A_FILL = 6  # a board that needs more filled in than one cell in so many was not read
GHOST = 0.3  # ink with less than this share of the faintest tile's contrast is no tile's
BARS = (1, 7, 11)  # what stripes and edges read as


def expected_tiles(
    faces: list[Face], read: list[int | None], vouched: frozenset[int] | None, is_goal: bool
) -> set[int]:
    """The numbers to expect, without the blank."""
    usual = set(range(1, len(faces)))
    shown = {number for number in read if number}
    firm = {number for face in faces if (number := firm_number(face))}
    if len(firm) == len(usual):
        # An unusual run is reported as it is seen. A goal vouches for itself, so it is held to the sets
        # that games use, 1 to N less any one: a run from 5 up is a goal whose first row is hidden.
        is_run = max(firm) - min(firm) == len(firm) - 1
        if max(firm) <= len(faces) if is_goal else is_run:
            return firm
    known = set(vouched or ()) - {BLANK}
    fits = len(known) == len(usual) and max(known) < NUMBERS and len(shown - known) <= len(shown - usual)
    return known if fits else usual


def completed(
    faces: list[Face], supports: Array, read: list[int | None], wanted: set[int]
) -> list[int | None]:
    """The tiles as read, with the blank, and with what elimination may fill. None is an unread tile."""
    tiles = list(read)
    inked = [face for face, number in zip(faces, read, strict=True) if number and face.colour]
    for cell, face in enumerate(faces):
        if _looks_blank(face, supports[cell], inked, wanted):
            tiles[cell] = BLANK
    counts = Counter(tiles)
    open_cells = [
        cell
        for cell, tile in enumerate(tiles)
        if tile != BLANK and firm_number(faces[cell]) is None and (tile not in wanted or counts[tile] > 1)
    ]
    missing = wanted - {tile for cell, tile in enumerate(tiles) if cell not in open_cells}
    fills = {}
    for cell in open_cells:
        fitting = [number for number in missing if supports[cell, number] >= PLAUSIBLE]
        likeliest_left = max(fitting, key=supports[cell].__getitem__, default=None)
        if likeliest_left and (supports[cell, likeliest_left] >= CLEAR or not _has_twin(cell, faces, read)):
            fills[cell] = likeliest_left
    if len(set(fills.values())) == len(fills) <= max(len(faces) // CELLS_A_FILL, 2):
        for cell, number in fills.items():
            tiles[cell] = number
    # With every tile found elsewhere, a cell that holds a picture or a letter is the blank.
    for cell in range(len(tiles)):
        others = {*tiles[:cell], *tiles[cell + 1 :]}
        if others == wanted and _is_no_tile(faces[cell], supports[cell], inked):
            tiles[cell] = BLANK
    return tiles


def _has_twin(cell: int, faces: list[Face], read: list[int | None]) -> bool:
    """Whether another tile reads the same and has much the same shape: then the game may show it twice."""
    same = [
        face for other, face in enumerate(faces) if other != cell and read[cell] and read[other] == read[cell]
    ]
    return any(difference(faces[cell], face) < UNLIKE for face in same)


def _is_no_tile(face: Face, supports: Array, inked: list[Face]) -> bool:
    number = int(supports.argmax())
    is_bar = number in BARS and not face.shares_ink(inked) and not both_read(face, number)
    return is_bar or bool(supports[1:].max() < PLAUSIBLE)


def _looks_blank(face: Face, supports: Array, inked: list[Face], wanted: set[int]) -> bool:
    if face.digits is None:
        return bool(supports.max() < LIKELY)
    others = [other for other in inked if other is not face]
    # Some games leave a ghost of the last number in the blank.
    if others and face.contrast < GHOST * min(other.contrast for other in others):
        return firm_number(face) in (None, BLANK, max(wanted) + 1)
    return not face.shares_ink(inked) and bool(supports.max() < PLAUSIBLE)
