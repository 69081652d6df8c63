"""Accept a layout as a board, or say why not. Parity and the goal's order play no part."""

from collections import Counter
from collections.abc import Collection, Mapping
from itertools import combinations

import numpy as np

from audit.phrases import listed
from audit.puzzle.board import BLANK, Board, Size
from audit.readers.image.evidence import LIKELY, both_read, firm_number, likeliest, support
from audit.readers.image.faces import Face
from audit.readers.image.layout import Layout
from audit.readers.image.lookalikes import ALIKE, UNLIKE, difference
from audit.readers.image.pixels import Array
from audit.readers.image.recognizer import NUMBERS
from audit.readers.image.surroundings import Fault, placement_fault
from audit.readers.reading import Doubt

TileSets = Mapping[Size, frozenset[int]]

# Support (see evidence.py) that a face must give the one number left over before it is filled in.
PLAUSIBLE = 0.15
CLEAR = 0.4  # support from which a tile stands by its own reading: half of its forms are sure of it
RIVAL = 0.25  # a second number with this share of the first one's support is a rival reading
CONFIRMED_SHARE = 0.4  # of the tiles, read alike by both readers. Turned or mirrored digits fall short.
KEYPAD_KEYS = 10
GHOST = 0.3  # ink with less than this share of the faintest tile's contrast is no tile's


def decide(layout: Layout, tile_sets: TileSets, size_given: bool, is_goal: bool) -> Board | Doubt:
    """Both readers must have been asked about the layout's faces."""
    faces = layout.faces
    supports = np.array([support(face) for face in faces])
    read = [int(row.argmax()) if row.max() >= LIKELY else None for row in supports]
    wanted = _tile_set(faces, read, tile_sets.get(layout.size), is_goal)
    tiles = _completed(faces, supports, read, wanted)
    size_known = size_given or layout.size in tile_sets
    fault = _set_fault(layout.size, faces, tiles, wanted)
    fault = placement_fault(layout, tiles, fault is None, size_known) or fault
    if not fault:
        sound = [tile or BLANK for tile in tiles]
        fault = _reading_fault(layout.size, faces, supports, sound)
        if not fault:
            return Board(layout.size, tuple(sound))
    reason, cells = fault
    words = ["?" if tile is None else f"{tile}{'?' * (cell in cells)}" for cell, tile in enumerate(tiles)]
    words = ["?" if word == "0?" else word for word in words]
    return Doubt(reason, in_rows(words, layout.size), cells)


def in_rows(words: list[str], size: Size) -> tuple[tuple[str, ...], ...]:
    return tuple(tuple(words[start : start + size.cols]) for start in range(0, size.cells, size.cols))


def _tile_set(
    faces: list[Face], read: list[int | None], vouched: frozenset[int] | None, is_goal: bool
) -> set[int]:
    """The numbers to expect, without the blank."""
    usual = set(range(1, len(faces)))
    shown = {number for number in read if number}
    firm = {number for face in faces if (number := firm_number(face))}
    if len(firm) == len(usual):
        # An unusual set is reported as it is seen. A goal may also leave out any one number.
        is_run = max(firm) - min(firm) == len(firm) - 1
        if is_run or (is_goal and max(firm) == len(faces)):
            return firm
    known = set(vouched or ()) - {BLANK}
    return (
        known
        if len(known) == len(usual) and max(known) < NUMBERS and len(shown - known) <= len(shown - usual)
        else usual
    )


def _completed(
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
    if len(set(fills.values())) == len(fills) <= max(len(faces) // 6, 2):
        for cell, number in fills.items():
            tiles[cell] = number
    # With every tile found elsewhere, a cell that holds a picture or a letter is the blank.
    for cell in range(len(tiles)):
        if set(tiles[:cell] + tiles[cell + 1 :]) == wanted and _is_no_tile(
            faces[cell], supports[cell], inked
        ):
            tiles[cell] = BLANK
    return tiles


def _has_twin(cell: int, faces: list[Face], read: list[int | None]) -> bool:
    """Whether another tile reads the same and has much the same shape: then the game may show it twice."""
    same = [
        face for other, face in enumerate(faces) if other != cell and read[cell] and read[other] == read[cell]
    ]
    return any(difference(faces[cell], face) < UNLIKE for face in same)


def _is_no_tile(face: Face, supports: Array, inked: list[Face]) -> bool:
    # Stripes and edges read as these.
    is_bar = int(supports.argmax()) in (1, 7, 11) and not face.shares_ink(inked)
    return is_bar or bool(supports[1:].max() < PLAUSIBLE)


def _looks_blank(face: Face, supports: Array, inked: list[Face], wanted: set[int]) -> bool:
    if face.digits is None:
        return bool(supports.max() < LIKELY)
    others = [other for other in inked if other is not face]
    # Some games leave a ghost of the last number in the blank.
    if others and face.contrast < GHOST * min(other.contrast for other in others):
        return firm_number(face) in (None, BLANK, max(wanted) + 1)
    return not face.shares_ink(inked) and bool(supports.max() < PLAUSIBLE)


def _places(size: Size, cells: Collection[int], joint: str = "and") -> str:
    return listed([size.place(cell) for cell in cells], joint, most=3).replace(", row", "; row")


def _set_fault(size: Size, faces: list[Face], tiles: list[int | None], wanted: set[int]) -> Fault | None:
    counts = Counter(tiles)
    missing = sorted(wanted - set(tiles))
    lacking = f"{listed(missing)} {'is' if len(missing) == 1 else 'are'} missing" if missing else ""

    def fault(cause: str, *values: int | None) -> Fault:
        cells = tuple(cell for cell, tile in enumerate(tiles) if tile in values)
        return f"{' and '.join(filter(None, [cause, lacking]))} ({_places(size, cells)})", cells

    if counts[BLANK] > 1:
        reason, cells = fault(f"{counts[BLANK]} cells show no number", BLANK, None)
        return f"{reason}: part of the board may be covered, or a tile may be in mid-slide", cells
    if twice := [tile for tile, count in counts.items() if tile and count > 1]:
        times = "twice" if max(counts[tile] for tile in twice) == 2 else "more than once"
        return fault(f"{listed(twice)} appear{'s' * (len(twice) == 1)} {times}", *twice)
    if counts[None]:
        cause = "a tile" if counts[None] == 1 else f"{counts[None]} tiles"
        return fault(f"{cause} could not be read or may be covered", None)
    extra = [tile for tile in tiles if tile and tile not in wanted]
    if not counts[BLANK]:
        reason, cells = fault("there is no blank", *extra)
        return f"{reason}: this may be another game, or a finished picture", cells
    if extra:
        reason, cells = fault(f"a {size} board has no {listed(extra, 'or')}", *extra)
        return f"{reason}: the board may be cut off or covered, or this may be another game", cells
    blank = tiles.index(BLANK)
    if size.cells == KEYPAD_KEYS and likeliest(faces[blank]) == 0:
        return "the digits 0 to 9 with no empty cell may be a keypad", (blank,)
    return None


def _reading_fault(size: Size, faces: list[Face], supports: Array, tiles: list[int]) -> Fault | None:
    """Why a full set of tiles might still be the wrong one."""
    numbered = [cell for cell, tile in enumerate(tiles) if tile]
    unconfirmed = [cell for cell in numbered if not both_read(faces[cell], tiles[cell])]
    if len(unconfirmed) > (1 - CONFIRMED_SHARE) * len(numbered):
        return (
            f"the two readers agree on only {len(numbered) - len(unconfirmed)} of {len(numbered)} tiles",
            tuple(unconfirmed),
        )
    for first, second in combinations(numbered, 2):
        if (first in unconfirmed or second in unconfirmed) and difference(
            faces[first], faces[second]
        ) < ALIKE:
            return f"the tiles at {_places(size, (first, second))} look the same", (first, second)
    # One uncertain tile is pinned down by all the rest. Two could be each other.
    inked = [faces[cell] for cell in numbered if faces[cell].colour]
    weak = tuple(
        cell
        for cell in numbered
        if firm_number(faces[cell]) is None
        and (
            supports[cell, tiles[cell]] < CLEAR or (faces[cell].colour and not faces[cell].shares_ink(inked))
        )
    )
    if len(weak) > 1:
        return f"{len(weak)} tiles are unclear or partly covered ({_places(size, weak)})", weak
    # A cell has a rival where it could hold another cell's tile. Only a ring of rivals is another full set.
    own = supports[np.arange(len(tiles)), tiles]
    rivals = supports[:, tiles] >= RIVAL * own[:, None]
    rivals[tiles.index(BLANK)] = False
    np.fill_diagonal(rivals, False)
    ring = np.ones(len(tiles), bool)
    while (ring != (still := ring & rivals[:, ring].any(axis=1) & rivals[ring].any(axis=0))).any():
        ring = still
    if cells := tuple(np.flatnonzero(ring).tolist()):
        other = tiles[int(np.flatnonzero(rivals[cells[0]] & ring)[0])]
        return f"{size.place(cells[0])} is {tiles[cells[0]]} or {other}", cells
    return None
