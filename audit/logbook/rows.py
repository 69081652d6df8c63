"""Tell, as a person types, whether a board is finished or has more rows to come."""

from collections.abc import Sequence

from audit.inputs.sources import exists
from audit.puzzle.board import Size
from audit.typed.strips import find_strips
from audit.typed.tokens import is_whole, joined, tile_number

_WIDEST_SURE_ROW = 5  # a line of more tiles may be a whole board


def wants_another_row(rows: Sequence[str], known_sizes: Sequence[Size]) -> bool:
    strips = [strip for row in rows for strip in find_strips(row)]
    if len(strips) != len(rows) or any(len(strip.lines) > 1 for strip in strips) or exists(rows[0]):
        return False
    tokens, width = joined(strip.tokens for strip in strips), len(strips[0].tokens)
    beyond = sum((tile_number(token) or 0) > len(tokens) for token in tokens)
    if len(rows) == 1:
        fills_a_known_size = is_whole(tokens) and any(size.cells == width for size in known_sizes)
        return width >= 2 and not fills_a_known_size and (width <= _WIDEST_SURE_ROW or beyond > width / 3)
    if is_whole(tokens) and any((size.rows, size.cols) == (len(rows), width) for size in known_sizes):
        return False
    # A square is finished, unless its tiles are too high for it. One such tile is a typo.
    return (
        len(rows) < width
        or beyond > 1
        or any(size.cols == width and size.rows > len(rows) for size in known_sizes)
    )
