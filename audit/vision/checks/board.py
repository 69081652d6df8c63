"""Accept a layout as a board, or say why not. Parity and the goal's order play no part."""

from collections import Counter
from collections.abc import Collection, Mapping
from itertools import combinations

import numpy as np

from audit.phrases import listed
from audit.puzzle.board import BLANK, Board, Size
from audit.readings.values import Doubt
from audit.vision.checks.surroundings import Fault, placement_fault
from audit.vision.pixels import Array
from audit.vision.tiles.candidates import Layout
from audit.vision.tiles.crop_cache import ALIKE, difference
from audit.vision.tiles.crops import Face
from audit.vision.tiles.elimination import CLEAR, completed, expected_tiles
from audit.vision.tiles.evidence import LIKELY, both_read, firm_number, likeliest, support

TileSets = Mapping[Size, frozenset[int]]

RIVAL = 0.25  # a second number with this share of the first one's support is a rival reading
CONFIRMED_SHARE = 0.4  # of the tiles, read alike by both readers. Turned or mirrored digits fall short.
KEYPAD_KEYS = 10
FINISHED = "there is no blank, as on a finished board: type the goal with --goal"


def decide(layout: Layout, tile_sets: TileSets, size_given: bool, is_goal: bool) -> Board | Doubt:
    """Both readers must have been asked about the layout's faces."""
    faces = layout.faces
    supports = np.array([support(face) for face in faces])
    read = [int(row.argmax()) if row.max() >= LIKELY else None for row in supports]
    wanted = expected_tiles(faces, read, tile_sets.get(layout.size), is_goal)
    tiles = completed(faces, supports, read, wanted)
    size_known = size_given or layout.size in tile_sets
    fault = _set_fault(layout.size, faces, tiles, wanted)
    if is_goal and _is_finished(faces, tiles):
        fault = FINISHED, ()
    fault = placement_fault(layout, tiles, fault is None or fault[0] == FINISHED, size_known) or fault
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


def _is_finished(faces: list[Face], tiles: list[int | None]) -> bool:
    """Whether every cell firmly shows a tile, as when a game celebrates by filling the blank."""
    agreed = sum(both_read(face, tile) for face, tile in zip(faces, tiles, strict=True) if tile)
    every_tile = set(map(firm_number, faces)) == set(range(1, len(faces) + 1))
    return every_tile and agreed >= CONFIRMED_SHARE * len(faces)


def _places(size: Size, cells: Collection[int]) -> str:
    return listed([size.place(cell) for cell in cells], most=3).replace(", row", "; row")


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
        both_confirmed = first not in unconfirmed and second not in unconfirmed
        if not both_confirmed and difference(faces[first], faces[second]) < ALIKE:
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
    return _rival_reading(size, supports, tiles)


def _rival_reading(size: Size, supports: Array, tiles: list[int]) -> Fault | None:
    """A cell has a rival where it could hold another's tile. Only a ring of rivals is another full set."""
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
