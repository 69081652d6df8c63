"""Name each cell's tile: as it was read, or by elimination where it could not be."""

from collections import Counter

from audit.puzzle.board import BLANK
from audit.vision.pixels import Array
from audit.vision.tiles.alphabets import NUMBERS, VALUES
from audit.vision.tiles.crops import TileCrop
from audit.vision.tiles.evidence import CropEvidence
from audit.vision.tiles.limits import TILES

BARS = ("1", "7", "11", "I", "L", "l")  # what stripes and edges read as


def expected_tiles(
    cells: list[CropEvidence], read: list[int | None], vouched: frozenset[int] | None, is_goal: bool
) -> set[int]:
    """The numbers to expect, without the blank."""
    usual = set(range(1, len(cells)))
    if cells[0].alphabet is not NUMBERS:
        return usual
    shown = {number for number in read if number}
    firm = {number for cell in cells if (number := cell.firm)}
    if len(firm) == len(usual):
        # An unusual run is reported as it is seen. A goal vouches for itself, so it is held to the sets
        # that games use, 1 to N less any one: a run from 5 up is a goal whose first row is hidden.
        is_run = max(firm) - min(firm) == len(firm) - 1
        if max(firm) <= len(cells) if is_goal else is_run:
            return firm
    known = set(vouched or ()) - {BLANK}
    fits = len(known) == len(usual) and max(known) < VALUES and len(shown - known) <= len(shown - usual)
    return known if fits else usual


def completed(
    cells: list[CropEvidence], supports: Array, read: list[int | None], wanted: set[int]
) -> list[int | None]:
    """The tiles as read, with the blank, and with what elimination may fill. None is an unread tile."""
    inked = [cell.crop for cell, number in zip(cells, read, strict=True) if number and cell.crop.colour]
    tiles = [
        BLANK if cell.crop.digits is None and support.max() < TILES.likely else number
        for cell, support, number in zip(cells, supports, read, strict=True)
    ]
    counts = Counter(tiles)
    open_cells = [
        index
        for index, tile in enumerate(tiles)
        if tile != BLANK and cells[index].firm is None and (tile not in wanted or counts[tile] > 1)
    ]
    missing = wanted - {tile for index, tile in enumerate(tiles) if index not in open_cells}
    fills = {}
    for index in open_cells:
        fitting = [number for number in missing if supports[index, number] >= TILES.plausible]
        likeliest = max(fitting, key=supports[index].__getitem__, default=None)
        if likeliest and (supports[index, likeliest] >= TILES.clear or not _has_twin(index, cells, read)):
            fills[index] = likeliest
    if len(set(fills.values())) == len(fills) <= max(len(cells) // TILES.cells_a_fill, 2):
        for index, number in fills.items():
            tiles[index] = number
    # With every tile found elsewhere, a cell that holds a picture, a symbol or a letter is the blank.
    for index in range(len(tiles)):
        if {*tiles[:index], *tiles[index + 1 :]} == wanted and (
            _is_no_tile(cells[index], supports[index], inked) or _is_stray_letter(index, cells, read)
        ):
            tiles[index] = BLANK
    unread = [index for index, tile in enumerate(tiles) if tile is None]
    # The highest tile is never filled so: without it, an unread 0 would be a full set too.
    if (
        len(unread) == len(left := wanted - set(tiles)) == 1
        and max(wanted) not in left
        and _is_last_tile(unread[0], cells, tiles)
    ):
        tiles[unread[0]] = left.pop()
    return tiles


def _is_last_tile(index: int, cells: list[CropEvidence], tiles: list[int | None]) -> bool:
    """Whether the one cell that no engine could read is surely a tile, and unlike each of the others."""
    crop, others = cells[index].crop, [cell.crop for cell, tile in zip(cells, tiles, strict=True) if tile]
    blanks = [cell.crop for cell, tile in zip(cells, tiles, strict=True) if tile == BLANK]
    return (
        len(cells) > TILES.two_digits
        and cells[index].readings.max() < TILES.possible
        and all(blank.digits is None and not blank.shares_ground(others) for blank in blanks)
        and crop.shares_ink(others)
        and crop.shares_ground(others, TILES.same_colour)  # the light on a photo is uneven
        and all(crop.difference(other) > TILES.unlike for other in others)
    )


def _has_twin(index: int, cells: list[CropEvidence], read: list[int | None]) -> bool:
    """Whether another tile reads the same and has much the same shape: then the game may show it twice."""
    same = [
        cell
        for other, cell in enumerate(cells)
        if other != index and read[index] and read[other] == read[index]
    ]
    return any(cells[index].crop.difference(cell.crop) < TILES.unlike for cell in same)


def _is_no_tile(cell: CropEvidence, support: Array, inked: list[TileCrop]) -> bool:
    number = int(support.argmax())
    is_bar = (
        cell.alphabet.label(number) in BARS and not cell.crop.shares_ink(inked) and not cell.both_read(number)
    )
    return is_bar or bool(support[1:].max() < TILES.plausible)


def _is_stray_letter(index: int, cells: list[CropEvidence], read: list[int | None]) -> bool:
    """Whether a cell among numbers shows a letter, such as a B for the blank that would pass for an 8."""
    cell = cells[index]
    twins = [other for other, number in zip(cells, read, strict=True) if number and number == read[index]]
    return (
        cell.alphabet.is_decimal
        and cell.is_letter
        # A grid that is full of tiles has this number, and its 9 may look like a g.
        and int(cell.support.argmax()) != len(cells)
        and all(twin is cell or not (twin.is_letter or twin.crop.is_like(cell.crop)) for twin in twins)
    )
