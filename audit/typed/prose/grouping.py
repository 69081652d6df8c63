"""Gather rows of tiles into boards.

A board holds each tile once. So a row goes on with the board above it when its tiles are mostly new, and
starts another when they have mostly been seen. That holds with or without empty lines, for one board a
line as for grids, and with a typo in either.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

from audit.puzzle.board import MAX_SIDE
from audit.typed.prose.items import Item, Tiles, Words
from audit.typed.tiles.lines import Line
from audit.typed.tiles.tokens import HOLE, has_blank, is_square, is_whole, joined


@dataclass(slots=True)
class Piece:
    """The rows of one board."""

    parts: list[Tiles]
    seen: set[str] = field(default_factory=set)
    gaps: int = 0  # between its own rows
    suspect: bool = False  # it touches the rest of what may be one damaged board

    @property
    def first(self) -> Tiles:
        return self.parts[0]

    @property
    def lines(self) -> list[Line]:
        return [line for part in self.parts for line in part.strip.lines]

    @property
    def tokens(self) -> list[str]:
        return joined(line.tokens for line in self.lines)

    @property
    def width(self) -> int:
        return max(len(line.tokens) for line in self.lines)

    def takes(self, tiles: Tiles, gap: Sequence[Words]) -> bool:
        if self.first.alone or not tiles.row or tiles.size or self.first.strip.compact != tiles.strip.compact:
            return False
        tokens = tiles.row.tokens
        new = set(tokens) - {HOLE, "?"}
        repeated = len(new & self.seen)
        if 2 * repeated > min(len(new), len(self.seen)) or len(self.parts) > MAX_SIDE:
            return False
        difference = abs(len(tokens) - self.width)
        finished = len(self.parts) == self.width and is_whole(self.tokens)
        if gap:
            # An empty line stands inside a grid only if one stands under each of its rows.
            spaced = len(self.parts) == self.gaps + 1 or all(words.text for words in gap)
            alike = difference <= 1 and self.first.strip.label == tiles.strip.label
            return spaced and alike and not (repeated or finished)
        relabelled = tiles.strip.label != self.parts[-1].strip.label
        if finished and (repeated or difference or relabelled):
            return False
        return difference <= 1 or not (is_whole(self.tokens) or is_whole(tokens))

    def is_part_of(self, other: "Piece") -> bool:
        height = len(self.parts)
        if self.first.alone or other.first.alone or height == self.width or height == len(other.parts) == 1:
            return False
        if height == 1 and self.width >= 9:
            return False
        alike = abs(self.width - other.width) <= 1
        return alike and height + len(other.parts) <= self.width + 1 and not is_whole(other.tokens)


def pieces_of(items: Iterable[Item]) -> Iterator[Piece | Words]:
    for group in _grouped(items):
        yield from _unless_mistaken(group) if isinstance(group, Piece) else [group]


def _grouped(items: Iterable[Item]) -> Iterator[Piece | Words]:
    above: Piece | None = None  # the piece that `piece` touches; it waits until both are complete
    piece: Piece | None = None
    gap: list[Words] = []
    for item in chain(items, [None]):
        if piece and isinstance(item, Words) and item.quiet:
            gap.append(item)
            continue
        if piece and isinstance(item, Tiles) and piece.takes(item, gap):
            piece.parts.append(item)
            piece.gaps += bool(gap)
            yield from (words for words in gap if words.text)
        else:
            if above and piece:
                above.suspect |= above.is_part_of(piece)
                piece.suspect |= piece.is_part_of(above)
                yield above
            touches = isinstance(item, Tiles) and not gap
            if piece and not touches:
                yield piece
                yield from gap
            above, piece = piece if touches else None, Piece([item]) if isinstance(item, Tiles) else None
        gap = []
        if isinstance(item, Words):
            yield item
        elif item and piece and item.row:
            piece.seen |= set(item.row.tokens) - {HOLE, "?"}


def _unless_mistaken(piece: Piece) -> list[Piece]:
    """Lines that make no grid may be one line that was wrapped, or a board and a stray line."""
    if len(piece.parts) == 1:
        return [piece]
    rows = [line.tokens for line in piece.lines]
    if _is_a_square_board(piece.tokens) and {len(row) for row in rows[:-1]} == {piece.width} != {
        len(rows[-1])
    }:
        return [Piece([replace(piece.first, strip=replace(piece.first.strip, lines=[Line(piece.tokens)]))])]
    if (
        len(rows) <= 3
        and piece.width >= 9
        and not is_whole(piece.tokens)
        and any(map(_is_a_square_board, rows))
    ):
        return [Piece([part]) for part in piece.parts]
    return [piece]


def _is_a_square_board(tokens: list[str]) -> bool:
    return is_square(len(tokens)) and has_blank(tokens) and is_whole(tokens)
