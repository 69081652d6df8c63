"""Tell, as a person types, whether a board is finished or has more rows to come."""

from collections.abc import Sequence

from audit.inputs.sources import exists
from audit.puzzle.board import Size
from audit.typed import tiles_in_row

_WIDEST_SURE_ROW = 5  # a line of more tiles may be a whole board


def wants_another_row(lines: Sequence[str], known_sizes: Sequence[Size]) -> bool:
    rows = [row for row in map(tiles_in_row, lines) if row]
    if len(rows) != len(lines) or exists(lines[0]):
        return False
    tiles, width = [tile or 0 for row in rows for tile in row], len(rows[0])
    too_high = sum(tile > len(tiles) for tile in tiles)
    is_whole = not too_high and len(set(tiles)) == len(tiles)
    if len(rows) == 1:
        fills_a_known_size = is_whole and any(size.cells == width for size in known_sizes)
        return width >= 2 and not fills_a_known_size and (width <= _WIDEST_SURE_ROW or too_high > width / 3)
    if is_whole and any((size.rows, size.cols) == (len(rows), width) for size in known_sizes):
        return False
    # A square is finished, unless its tiles are too high for it. One such tile is a typo.
    return (
        len(rows) < width
        or too_high > 1
        or any(size.cols == width and size.rows > len(rows) for size in known_sizes)
    )
