"""Accept a candidate as a board, or say why not. Parity and the goal's order play no part."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from audit.messages import Message, Plural, listed
from audit.puzzle.board import BLANK, Board, Size
from audit.readings.values import Doubt
from audit.vision.checks.limits import CHECKS
from audit.vision.checks.surroundings import Fault, placement_fault
from audit.vision.pixels import Array
from audit.vision.tiles.alphabets import NUMBERS
from audit.vision.tiles.candidates import Candidate
from audit.vision.tiles.elimination import completed, expected_tiles
from audit.vision.tiles.limits import TILES

TileSets = Mapping[Size, frozenset[int]]
Tiles = Sequence[int | None]

KEYPAD = [1, 2, 3, 4, 5, 6, 7, 8, 9]
FINISHED = Message("image-finished", "there is no blank, as on a finished board: type the goal with --goal")


def decide(candidate: Candidate, tile_sets: TileSets, size_given: bool, is_goal: bool) -> Board | Doubt:
    """Accept or doubt a candidate. Both engines must have read its crops."""
    cells, size = candidate.evidence, candidate.size
    supports = np.array([cell.support for cell in cells])
    read = [int(row.argmax()) if row.max() >= TILES.likely else None for row in supports]
    wanted = expected_tiles(cells, read, tile_sets.get(size), is_goal)
    tiles = completed(cells, supports, read, wanted)
    size_known = size_given or size in tile_sets
    fault = _set_fault(candidate, tiles, wanted) or _zero_fault(candidate, tiles, size_known)
    if not (fault or is_goal or size_known):
        fault = _keypad_fault(candidate, tiles)
    if is_filled := _is_filled(candidate, tiles):
        fault = (FINISHED, ()) if is_goal else fault
    is_full_set = fault is None or fault[0] == FINISHED
    sound = [tile or BLANK for tile in tiles]
    misplaced = placement_fault(candidate, tiles, is_full_set, size_known)
    if not (fault := misplaced or fault or _reading_fault(candidate, supports, sound)):
        return Board(size, tuple(sound))
    has_no_blank = is_filled and not misplaced and sound != sorted(sound)
    return replace(doubt(candidate, tiles, fault), has_no_blank=has_no_blank)


def doubt(candidate: Candidate, tiles: Tiles, fault: Fault) -> Doubt:
    """A doubt with this fault, and with the tiles as its best reading."""
    reason, cells = fault

    def word(cell: int, tile: int | None) -> str:
        return "?" if tile is None or (cell in cells and not tile) else f"{tile}{'?' * (cell in cells)}"

    words, cols = [word(*pair) for pair in enumerate(tiles)], candidate.size.cols
    return Doubt(reason, tuple(tuple(words[at : at + cols]) for at in range(0, len(words), cols)), cells)


def either(size: Size, cell: int, first: str, second: str) -> Message:
    return Message(
        "image-either", "{place} is {first} or {second}", place=size.place(cell), first=first, second=second
    )


def _is_filled(candidate: Candidate, tiles: Tiles) -> bool:
    """Whether every cell firmly shows a tile, as when a game celebrates by filling the blank."""
    cells = candidate.evidence
    agreed = sum(cell.both_read(tile) for cell, tile in zip(cells, tiles, strict=True) if tile)
    every_tile = {cell.firm for cell in cells} == set(range(1, len(cells) + 1))
    return every_tile and agreed >= CHECKS.confirmed * len(cells)


def _set_fault(candidate: Candidate, tiles: Tiles, wanted: set[int]) -> Fault | None:
    """Say why the tiles are not one of each and a blank. It reports what was seen, and guesses no cause."""
    size, label, counts = candidate.size, candidate.alphabet.label, Counter(tiles)
    missing = [label(tile) for tile in sorted(wanted - set(tiles))]

    def fault(cause: Message, *values: int | None) -> Fault:
        cells = tuple(cell for cell, tile in enumerate(tiles) if tile in values)
        if missing:
            cause = Plural(
                "image-and-missing", "{cause} and {tiles} is missing", "{cause} and {tiles} are missing",
                n=len(missing), cause=cause, tiles=missing,
            )  # fmt: skip
        return Message("image-fault-at", "{cause} ({places})", cause=cause, places=size.places(cells)), cells

    if blanks := _two_blanks(candidate, tiles):
        reason = Message(
            "image-two-blanks",
            "there are two blanks ({places}), and the tiles end at {last}: the parity rule is for games "
            "with one blank",
            places=size.places(blanks),
            last=label(size.cells - 2),
        )
        return reason, blanks
    twice = [tile for tile, count in counts.items() if tile and count > 1]
    if twice and counts[BLANK] <= 1:
        shown = [label(tile) for tile in twice]
        if max(counts[tile] for tile in twice) > 2:
            return fault(
                Plural(
                    "image-often",
                    "{tiles} appears more than once",
                    "{tiles} appear more than once",
                    n=len(twice),
                    tiles=shown,
                ),
                *twice,
            )
        return fault(
            Plural("image-twice", "{tiles} appears twice", "{tiles} appear twice", n=len(twice), tiles=shown),
            *twice,
        )
    if counts[None] or counts[BLANK] > 1:
        unread = (None, BLANK) if counts[BLANK] > 1 else (None,)
        n = sum(counts[value] for value in unread)
        return fault(
            Plural("image-unread", "no tile was read in {n} cell", "no tile was read in {n} cells", n=n),
            *unread,
        )
    extra = [tile for tile in tiles if tile and tile not in wanted]
    if not counts[BLANK]:
        return fault(
            Message("image-no-blank", "there is no blank among the {size} cells that were found", size=size),
            *extra,
        )
    if extra:
        labels = listed(map(label, extra), "or")
        return fault(
            Message("image-no-such-tile", "a {size} board has no {tiles}", size=size, tiles=labels), *extra
        )
    return None


def _two_blanks(candidate: Candidate, tiles: Tiles) -> tuple[int, ...]:
    """The two empty cells, if they look the same and every other cell holds a different tile."""
    blanks = tuple(cell for cell, tile in enumerate(tiles) if tile == BLANK)
    if len(blanks) != 2 or set(tiles) != set(range(len(tiles) - 1)):
        return ()
    first, second = (candidate.cells[cell].crop for cell in blanks)
    is_alike = first is second or first.shares_ground([second])
    return blanks if first.digits is None and second.digits is None and is_alike else ()


def _zero_fault(candidate: Candidate, tiles: Tiles, size_known: bool) -> Fault | None:
    """Doubt a 0, which may be the blank, the first tile or a key. A full set alone does not tell which."""
    cells, alphabet = candidate.evidence, candidate.alphabet
    blank = tiles.index(BLANK)
    is_every_key = len(cells) == len(alphabet.symbols) and (alphabet is NUMBERS or not size_known)
    if is_every_key and cells[blank].likeliest == 0:
        return Message("image-keypad", "every digit shows and no cell is empty, as on a keypad"), (blank,)
    if not alphabet.is_from_zero:
        return None
    zero, crops = cells[tiles.index(1)], [cell.crop for cell, tile in zip(cells, tiles, strict=True) if tile]
    is_colourful = (
        max(sum(crop.shares_ground([other]) for other in crops) for crop in crops)
        < len(crops) * CHECKS.colourful
    )
    is_tile = (
        zero.firm == 1 and zero.crop.shares_ink(crops) and (is_colourful or zero.crop.shares_ground(crops))
    )
    if is_tile and cells[blank].crop.digits is None:
        return None
    doubtful = tuple(sorted((tiles.index(1), blank)))
    places = candidate.size.places(doubtful, "or")
    return Message("image-which-blank", "the blank may be at {places}", places=places), doubtful


def _keypad_fault(candidate: Candidate, tiles: Tiles) -> Fault | None:
    """Doubt what may be a sudoku's keypad: 1 to 9 in order, and an erase key or a space in its place."""
    if candidate.alphabet is not NUMBERS or [tile for tile in tiles if tile] != KEYPAD:
        return None
    if (blank := tiles.index(BLANK)) not in (0, len(tiles) - 1):
        return None
    reason = Message(
        "image-maybe-keypad",
        "1 to 9 stand in order, as on a keypad: if this is a {size} board, say so with --size",
        size=candidate.size,
    )
    return reason, (blank,)


def _reading_fault(candidate: Candidate, supports: Array, tiles: list[int]) -> Fault | None:
    """Why a full set of tiles might still be the wrong one."""
    cells, size = candidate.evidence, candidate.size
    numbered = [cell for cell, tile in enumerate(tiles) if tile]
    unconfirmed = [cell for cell in numbered if not cells[cell].both_read(tiles[cell])]
    if (agreed := len(numbered) - len(unconfirmed)) < CHECKS.confirmed * len(numbered):
        reason = Message(
            "image-engines-differ",
            "the two OCR engines agree on only {agreed} of {n} tiles",
            agreed=agreed,
            n=len(numbered),
        )
        return reason, tuple(unconfirmed)
    # One uncertain tile is pinned down by all the rest. Two could be each other.
    weak = tuple(
        cell for cell in numbered if cells[cell].firm is None and supports[cell, tiles[cell]] < TILES.clear
    )
    if len(weak) > 1:
        return Message(
            "image-unclear", "{n} tiles are unclear ({places})", n=len(weak), places=size.places(weak)
        ), weak
    return _rival_reading(candidate, supports, tiles)


def _rival_reading(candidate: Candidate, supports: Array, tiles: list[int]) -> Fault | None:
    """Find another full set of tiles that the cells could be read as: a cycle of cells that could swap."""
    own = supports[np.arange(len(tiles)), tiles]
    rivals = supports[:, tiles] >= CHECKS.rival * own[:, None]
    rivals[tiles.index(BLANK)] = False
    np.fill_diagonal(rivals, False)
    ring = np.ones(len(tiles), bool)
    while (ring != (still := ring & rivals[:, ring].any(axis=1) & rivals[ring].any(axis=0))).any():
        ring = still
    if cells := tuple(np.flatnonzero(ring).tolist()):
        other = tiles[int(np.flatnonzero(rivals[cells[0]] & ring)[0])]
        return either(
            candidate.size, cells[0], *map(candidate.alphabet.label, (tiles[cells[0]], other))
        ), cells
    return None
