"""Check that a layout is a whole board at rest, and not part of something larger."""

import numpy as np

from audit.readers.image.evidence import LIKELY, likeliest
from audit.readers.image.layout import Layout

MOST_SHIFT = 0.2  # in cells. The tiles of a wooden puzzle stand up to about half of this out of line.
SMALL_BOARD = 6  # cells. So few numbers turn up together by chance in other games' grids.


def placement_fault(layout: Layout, tiles: list[int | None]) -> tuple[str, tuple[int, ...]] | None:
    """A reason and the cells to look at, if the board is cut off, moving, or only part of a grid."""
    size, cells = layout.size, layout.cells
    if hidden := tuple(index for index, cell in enumerate(cells) if not cell.in_view):
        return "the board is cut off by the edge of the image", hidden
    if moving := _moving(layout, tiles):
        return f"a tile seems to be in mid-slide, at {size.place(moving[0])}", moving

    around = [
        number for cell in layout.outside.values() if (number := likeliest(cell.face, LIKELY)) is not None
    ]
    highest = max(filter(None, tiles), default=0)
    continued = any(highest < number <= highest + max(size.rows, size.cols) + 1 for number in around)
    crowded = len(around) > (size.cells - 3) // 2
    if size.cells <= SMALL_BOARD:
        centre = np.array([layout.left + (size.cols - 1) / 2, layout.top + (size.rows - 1) / 2])
        crowded |= bool(
            (np.abs(layout.grid.strays - centre) < (size.cols / 2, size.rows / 2)).all(axis=1).any()
        )
    if continued or crowded:
        return f"these {size} cells are part of a larger grid of numbers, which is not one whole board", ()
    return None


def _moving(layout: Layout, tiles: list[int | None]) -> tuple[int, ...]:
    shifted = tuple(
        index for index, cell in enumerate(layout.cells) if tiles[index] and cell.shift > MOST_SHIFT
    )
    vacant = {index: np.array(place) for index, place in enumerate(layout.places) if not tiles[index]}
    if shifted or len(vacant) != 2:
        return shifted
    first, second = vacant.values()
    between = (np.abs(layout.grid.strays - (first + second) / 2) < 0.1 + 0.25 * np.abs(first - second)).all(
        axis=1
    )
    return tuple(vacant) if np.abs(first - second).sum() == 1 and between.any() else ()
