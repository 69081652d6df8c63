"""Check that a candidate is a whole, still board, and not part of something larger."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from audit.messages import Message
from audit.puzzle.board import BLANK
from audit.vision.cells.grid import Place
from audit.vision.checks.limits import CHECKS
from audit.vision.pixels import Pixels
from audit.vision.tiles.candidates import Candidate
from audit.vision.tiles.cutout import THUMBNAIL_CELL

Fault = tuple[Message, tuple[int, ...]]  # a reason, and the cells to look at

CUT_OFF = Message("image-cut-off", "the board is cut off by the edge of the image")
PART_OF_MORE = Message("image-part-of-more", "these tiles are only a part of a larger grid")
GOES_ON = Message("image-goes-on", "the tiles go on past those that were read")
# The codes of the faults that a better reading of the tiles would not mend.
OUT_OF_PLACE = {CUT_OFF.code, GOES_ON.code, "image-maybe-cut-off", "image-mid-slide"}


@dataclass(frozen=True, slots=True)
class _Side:
    cells: tuple[int, ...]
    is_short: bool  # the board would be nearer to a square if it went on past this side
    at_image_edge: bool  # a further row's numbers would not be in the image
    margin: int  # the lines of the thumbnail that the image shows beyond it
    ends: bool  # what lies beyond is seen to differ from the tiles
    goes_on: bool  # the start of more tiles is seen


def placement_fault(
    candidate: Candidate, tiles: Sequence[int | None], is_full_set: bool, size_known: bool
) -> Fault | None:
    """Whether the board is cut off, moving, or only part of a grid."""
    # Of a board that was hardly read, even the place is in doubt, so no cause is named.
    if not is_full_set and sum(cell.firm is not None for cell in candidate.evidence) < CHECKS.well_read * len(
        tiles
    ):
        return None
    if hidden := tuple(index for index, cell in enumerate(candidate.cells) if not cell.in_view):
        return CUT_OFF, hidden
    if fault := _moving(candidate, tiles, is_full_set):
        return fault
    highest = max(filter(None, tiles), default=0)
    if is_full_set:
        return (
            (PART_OF_MORE, ())
            if _is_part_of_more(candidate, highest, size_known)
            else _open_side(candidate, size_known)
        )
    if highest <= len(tiles) or None in tiles:
        return None
    # Numbers too high for these cells, which one more row would make a square.
    lacks_one = abs(candidate.size.rows - candidate.size.cols) == 1
    cut = [
        side
        for side in _sides(candidate)
        if side.at_image_edge and (side.goes_on or (side.is_short and lacks_one))
    ]
    return (CUT_OFF, cut[0].cells) if cut else None


def _is_part_of_more(candidate: Candidate, highest: int, size_known: bool) -> bool:
    size, around = candidate.size, candidate.around
    tiles = [cell.crop for cell in candidate.cells if cell.crop.digits is not None]
    reach = highest + max(size.rows, size.cols) + 1
    further = [
        candidate.cutout.cells[place].crop for place, number in around.items() if highest < number <= reach
    ]
    # A lone number that would come next may be a counter, unless it looks like a tile.
    if len(further) > 1 or any(crop.shares_ink(tiles) and crop.shares_ground(tiles) for crop in further):
        return True
    centre = np.array([candidate.left + (size.cols - 1) / 2, candidate.top + (size.rows - 1) / 2])
    between = (np.abs(candidate.cutout.lattice.strays - centre) < (size.cols / 2, size.rows / 2)).all(axis=1)
    # A few of a minesweeper's numbers make a set by chance, with more of them around or between.
    if len(around) > (size.cells - 3) // 2 or (size.cells <= CHECKS.small_board and between.any()):
        return True
    if size_known:
        return False
    # Boards are mostly square, so less will do where one is short: a label in its ink, or a row of any.
    cells, in_line = candidate.cutout.cells, candidate.cutout.lattice.in_line
    beside = [place for place in cells.keys() & {*around, *in_line} if _rows_beyond(candidate, place) == 1]
    farther = [place for place in in_line if _rows_beyond(candidate, place) == 2]
    is_inked = any(cells[place].crop.shares_ink(tiles) for place in beside)
    return is_inked or len(farther) > max(size.rows, size.cols) / 2


def _rows_beyond(candidate: Candidate, place: Place) -> int:
    """How far a place lies past the board in the direction in which that is short, or else 0."""
    rows, cols = candidate.size.rows, candidate.size.cols
    col, row = place[0] - candidate.left, place[1] - candidate.top
    if rows > cols:
        col, row, cols, rows = row, col, rows, cols
    return max(-row, row - rows + 1, 0) if rows < cols and 0 <= col < cols else 0


def _open_side(candidate: Candidate, size_known: bool) -> Fault | None:
    """Find a side on which the board may go on: its first rows can be a full set of tiles by chance."""
    sides = list(_sides(candidate))
    for side, opposite in zip(sides, sides[2:] + sides[:2], strict=True):
        # Boards are mostly square, so one that is short in this direction has to show that it ends.
        suspect = side.is_short and not size_known
        if side.at_image_edge and side.goes_on:
            return CUT_OFF, side.cells
        if suspect and side.goes_on:
            return GOES_ON, side.cells
        # A window that is fitted to its board leaves the same margin on both sides, and a cut seldom does.
        is_fitted = (
            abs(side.margin - opposite.margin) <= CHECKS.same_margin
            and candidate.size.cells > CHECKS.small_board
        )
        if suspect and side.at_image_edge and not side.ends and not is_fitted:
            reason = Message(
                "image-maybe-cut-off",
                "the board may be cut off: if it is {size}, say so with --size",
                size=candidate.size,
            )
            return reason, side.cells
    return None


def _sides(candidate: Candidate) -> Iterator[_Side]:
    rows, cols = candidate.size.rows, candidate.size.cols
    top, left = THUMBNAIL_CELL * (candidate.top + 1), THUMBNAIL_CELL * (candidate.left + 1)
    margin = np.pad(
        candidate.cutout.thumbnail,
        ((THUMBNAIL_CELL, THUMBNAIL_CELL), (THUMBNAIL_CELL, THUMBNAIL_CELL), (0, 0)),
        "edge",
    )
    thumbnail = margin[top : top + THUMBNAIL_CELL * (rows + 2), left : left + THUMBNAIL_CELL * (cols + 2)]
    order = np.arange(rows * cols).reshape(rows, cols)
    for turn in range(4):
        side, cells = np.rot90(thumbnail, turn)[:, THUMBNAIL_CELL:-THUMBNAIL_CELL], np.rot90(order, turn)
        at_image_edge = bool(side[THUMBNAIL_CELL // 3, :, 3].mean() < 0.5)
        yield _Side(
            tuple(sorted(cells[0].tolist())),
            len(cells) < len(cells[0]),
            at_image_edge,
            int(side[:THUMBNAIL_CELL, :, 3].all(axis=1).sum()),
            *_ending(side, at_image_edge),
        )


def _ending(side: Pixels, at_image_edge: bool) -> tuple[bool, bool]:
    """Whether the board is seen to end at the top of this thumbnail, and whether more tiles show there."""
    # Under a number in a corner, the strip is its own tile: only what reaches the image's edge is cut.
    start = 0 if at_image_edge else THUMBNAIL_CELL - CHECKS.strip
    lines = [line for line in range(start, THUMBNAIL_CELL) if side[line, :, 3].all()]
    if not lines:
        return False, False
    beyond, within = (side[np.add(lines, shift), :, :3].astype(float) for shift in (0, THUMBNAIL_CELL))
    # The median along a line passes over the numbers, the blank and a hovered tile.
    differs = np.median(np.abs(beyond - within).max(axis=2), axis=1).max() > CHECKS.same_strip
    # Tiles of other colours differ too, but unlike a frame or a page they repeat an edge in every cell.
    cells = beyond[0].reshape(-1, THUMBNAIL_CELL, 3)
    edged = np.median(np.ptp(cells, axis=1).max(axis=1)) > CHECKS.edges
    return bool(differs and not edged), bool(edged and not differs and len(lines) >= CHECKS.fewest_lines)


def _moving(candidate: Candidate, tiles: Sequence[int | None], is_full_set: bool) -> Fault | None:
    """A label that stands well out of line, on a board whose other labels keep to it."""
    shifts, places = np.array([cell.shift for cell in candidate.cells]), np.array(candidate.places)
    shown = np.flatnonzero([bool(tile) for tile in tiles])
    lengths = np.abs(shifts).max(axis=1)
    usual = float(np.median(lengths[shown])) if len(shown) else 0
    shifted = tuple(shown[lengths[shown] > max(CHECKS.most_shift, CHECKS.untidy * usual)].tolist())
    empty = places[[tile == BLANK for tile in tiles]]
    for cell in shifted:
        # Tiles slide along a row or a column, towards the blank.
        step = np.sign(shifts[cell]) * (np.abs(shifts[cell]) == lengths[cell])
        if usual < CHECKS.tidy and (np.sign(empty - places[cell]) == step).all(axis=1).any():
            return _in_mid_slide(candidate, cell), shifted
    # A label on the way between an empty cell and its neighbour.
    strays = candidate.cutout.lattice.strays
    strays = strays[
        ((strays > places[0] - CHECKS.most_shift) & (strays < places[-1] + CHECKS.most_shift)).all(axis=1)
    ]
    apart = np.sort(np.abs(places[:, None] - strays), axis=2)
    passed = ((apart[..., 0] < CHECKS.most_shift / 2) & (apart[..., 1] < 1 - CHECKS.most_shift)).any(axis=1)
    cells = tuple(np.flatnonzero(passed).tolist())
    left_behind = not any(candidate.places[cell] in candidate.cutout.lattice.labels for cell in cells)
    if (
        usual < CHECKS.tidy
        and len(cells) == 2
        and BLANK in (tiles[cell] for cell in cells)
        and (left_behind or not is_full_set)
    ):
        return _in_mid_slide(candidate, cells[0]), cells
    if shifted and is_full_set:
        where = candidate.size.places(shifted)
        return Message("image-out-of-line", "a label stands out of line ({places})", places=where), shifted
    return None


def _in_mid_slide(candidate: Candidate, cell: int) -> Message:
    return Message(
        "image-mid-slide", "a tile seems to be in mid-slide, at {place}", place=candidate.size.place(cell)
    )
