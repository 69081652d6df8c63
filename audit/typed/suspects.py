"""Part of a damaged board can pass for a sound smaller one: the top of a 4x4 for a 2x4, or for a flat 2x2.

The boards around it give it away.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise
from math import isqrt

from audit.typed.grouping import Grouped, Piece

_LOOK_AHEAD = 1000  # pieces
_FEWEST_FOR_A_HABIT = 2  # square boards, before one of another shape is the odd one out


def with_suspects_marked(groups: Iterable[Grouped]) -> Iterator[Grouped]:
    shapes: Counter[tuple[int, int]] = Counter()
    groups = iter(groups)
    while batch := list(islice(groups, _LOOK_AHEAD)):
        pieces = {at: group for at, group in enumerate(batch) if isinstance(group, Piece)}
        shapes.update(_shape(piece) for piece in pieces.values())
        for piece in pieces.values():
            piece.suspect = _is_odd_one_out(piece, shapes)
        for (_, above), (_, below) in pairwise(pieces.items()):
            if below.touches_last:
                above.suspect |= _is_part_of(above, below)
                below.suspect |= _is_part_of(below, above)
        yield from batch


def _shape(piece: Piece) -> tuple[int, int]:
    height, width = len(piece.lines), piece.width
    side = isqrt(width)
    return (side, side) if height == 1 and side * side == width else (height, width)


def _is_odd_one_out(piece: Piece, shapes: Counter[tuple[int, int]]) -> bool:
    """The only board of its shape, which is a lost row or a stray slash away from what the others are."""
    rows, cols = _shape(piece)
    if shapes[rows, cols] > 1:
        return False
    side = isqrt(rows * cols)
    refolded = rows != cols and side * side == rows * cols and shapes[side, side]
    cut_short = not piece.first.closes and len(piece.lines) < piece.width and shapes[piece.width, piece.width]
    return max(refolded, cut_short) >= _FEWEST_FOR_A_HABIT


def _is_part_of(piece: Piece, other: Piece) -> bool:
    height = len(piece.lines)
    if piece.first.closes or other.first.closes or height == piece.width or height == len(other.lines) == 1:
        return False
    alike = abs(piece.width - other.width) <= 1
    return alike and height + len(other.lines) <= piece.width + 1 and not other.whole
