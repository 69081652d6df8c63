"""Check that a layout is a whole board at rest, and not part of something larger."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from audit.puzzle.board import BLANK
from audit.vision.pixels import Pixels
from audit.vision.tiles.candidates import Layout
from audit.vision.tiles.cutout import PLAN_CELL

Fault = tuple[str, tuple[int, ...]]  # a reason, and the cells to look at

MOST_SHIFT = 0.2  # in cells. The tiles of a wooden puzzle stand up to about half of this out of line.
SMALL_BOARD = 6  # cells. So few numbers turn up together by chance in other games' grids.
STRIP = PLAN_CELL // 4  # the depth of the next row that is compared, which stops short of its numbers
# In grey levels. Strips closer than this are the same, and one that varies more shows tile edges.
SAME_STRIP, EDGES = 6, 10
FEWEST_LINES = 3  # of a plan; fewer may be the last row's own edge
CUT_OFF = "the board is cut off by the edge of the image"


@dataclass(frozen=True, slots=True)
class _Side:
    cells: tuple[int, ...]
    is_short: bool  # the board would be nearer to a square if it went on past this side
    at_image_edge: bool  # a further row's numbers would not be in the image
    ends: bool  # what lies beyond is seen to differ from the tiles
    goes_on: bool  # the start of more tiles is seen


def placement_fault(
    layout: Layout, tiles: list[int | None], is_full_set: bool, size_known: bool
) -> Fault | None:
    """Whether the board is cut off, moving, or only part of a grid."""
    if hidden := tuple(index for index, cell in enumerate(layout.cells) if not cell.in_view):
        return CUT_OFF, hidden
    if moving := _moving(layout, tiles, is_full_set):
        return f"a tile seems to be in mid-slide, at {layout.size.place(moving[0])}", moving
    highest = max(filter(None, tiles), default=0)
    if is_full_set and _is_part_of_more(layout, highest):
        return (
            f"these {layout.size} cells are part of a larger grid of numbers, which is not one whole board",
            (),
        )
    if is_full_set:
        return _open_side(layout, size_known)
    cut = [side for side in _sides(layout) if side.at_image_edge and (side.is_short or side.goes_on)]
    return (
        (CUT_OFF, cut[0].cells)
        if cut and highest > layout.size.cells and all(tile is not None for tile in tiles)
        else None
    )


def _is_part_of_more(layout: Layout, highest: int) -> bool:
    size, around = layout.size, layout.around
    tiles = [face for face in layout.faces if face.digits is not None]
    reach = highest + max(size.rows, size.cols) + 1
    further = [layout.grid.cells[place].face for place, number in around.items() if highest < number <= reach]
    # A lone number that would come next may be a counter, unless it looks like a tile.
    if len(further) > 1 or any(face.shares_ink(tiles) and face.shares_ground(tiles) for face in further):
        return True
    centre = np.array([layout.left + (size.cols - 1) / 2, layout.top + (size.rows - 1) / 2])
    between = (np.abs(layout.grid.strays - centre) < (size.cols / 2, size.rows / 2)).all(axis=1)
    return len(around) > (size.cells - 3) // 2 or (size.cells <= SMALL_BOARD and bool(between.any()))


def _open_side(layout: Layout, size_known: bool) -> Fault | None:
    """The first rows of a board can be a full set of tiles by chance, so look at how each side ends."""
    for side in _sides(layout):
        # Boards are mostly square, so one that is short in this direction has to show that it ends.
        suspect = side.is_short and not size_known
        if side.at_image_edge and side.goes_on:
            return CUT_OFF, side.cells
        if suspect and side.goes_on:
            return "the tiles go on past the numbers that show: part of the board may be covered", side.cells
        if suspect and side.at_image_edge and not side.ends:
            return f"the board may be cut off: if it is {layout.size}, say so with --size", side.cells
    return None


def _sides(layout: Layout) -> Iterator[_Side]:
    rows, cols = layout.size.rows, layout.size.cols
    top, left = PLAN_CELL * (layout.top + 1), PLAN_CELL * (layout.left + 1)
    margin = np.pad(layout.grid.plan, ((PLAN_CELL, PLAN_CELL), (PLAN_CELL, PLAN_CELL), (0, 0)), "edge")
    plan = margin[top : top + PLAN_CELL * (rows + 2), left : left + PLAN_CELL * (cols + 2)]
    order = np.arange(rows * cols).reshape(rows, cols)
    for turn in range(4):
        side, cells = np.rot90(plan, turn)[:, PLAN_CELL:-PLAN_CELL], np.rot90(order, turn)
        at_image_edge = bool(side[PLAN_CELL // 3, :, 3].mean() < 0.5)
        yield _Side(
            tuple(sorted(cells[0].tolist())),
            len(cells) < len(cells[0]),
            at_image_edge,
            *_ending(side, at_image_edge),
        )


def _ending(side: Pixels, at_image_edge: bool) -> tuple[bool, bool]:
    """Whether the board is seen to end at the top of this plan, and whether more tiles are seen there."""
    # Under a number in a corner, the strip is its own tile: only what reaches the image's edge is cut.
    start = 0 if at_image_edge else PLAN_CELL - STRIP
    lines = [line for line in range(start, PLAN_CELL) if side[line, :, 3].all()]
    if not lines:
        return False, False
    beyond, within = (side[np.add(lines, shift), :, :3].astype(float) for shift in (0, PLAN_CELL))
    # The median along a line passes over the numbers, the blank and a hovered tile.
    differs = np.median(np.abs(beyond - within).max(axis=2), axis=1).max() > SAME_STRIP
    # Tiles of other colours differ too, but unlike a frame or a page they repeat an edge in every cell.
    cells = beyond[0].reshape(-1, PLAN_CELL, 3)
    edged = np.median(np.ptp(cells, axis=1).max(axis=1)) > EDGES
    return bool(differs and not edged), bool(edged and not differs and len(lines) >= FEWEST_LINES)


def _moving(layout: Layout, tiles: list[int | None], is_full_set: bool) -> tuple[int, ...]:
    shifted = tuple(
        index for index, cell in enumerate(layout.cells) if tiles[index] and cell.shift > MOST_SHIFT
    )
    if shifted or is_full_set:
        return shifted
    # A label on the way between an empty cell and its neighbour.
    places, strays = np.array(layout.places), layout.grid.strays
    strays = strays[((strays > places[0] - MOST_SHIFT) & (strays < places[-1] + MOST_SHIFT)).all(axis=1)]
    apart = np.sort(np.abs(places[:, None] - strays), axis=2)
    passed = ((apart[..., 0] < MOST_SHIFT / 2) & (apart[..., 1] < 1 - MOST_SHIFT)).any(axis=1)
    cells = tuple(np.flatnonzero(passed).tolist())
    return cells if len(cells) == 2 and BLANK in (tiles[cell] for cell in cells) else ()
