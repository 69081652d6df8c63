"""Gather rows of tiles into boards.

A board holds each tile once. So a row goes on with the board above it when its tiles are mostly new, and
starts another when they have mostly been seen. That holds with or without empty lines, for one board a
line as for grids, and with a typo in either.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

from audit.puzzle.board import MAX_SIDE
from audit.readings.values import StatedGoal
from audit.typed.items import Item, Tiles, Words
from audit.typed.lines import Line
from audit.typed.rows import End, Fault, Repeat
from audit.typed.tokens import HOLE, is_square, is_whole, joined


@dataclass(slots=True)
class Piece:
    """The rows of one board."""

    parts: list[Tiles]
    touches_last: bool  # nothing stands between it and the piece above
    seen: set[str] = field(default_factory=set)
    gaps: int = 0  # between its own rows
    suspect: bool = False  # it may be what is left of a damaged board

    @property
    def first(self) -> Tiles:
        return self.parts[0]

    @property
    def lines(self) -> list[Line]:
        return [line for part in self.parts for line in part.strip.lines]

    @property
    def width(self) -> int:
        return max(len(line.tokens) for line in self.lines)

    @property
    def whole(self) -> bool:
        return is_whole(joined(line.tokens for line in self.lines))

    def takes(self, tiles: Tiles, gap: Sequence[Words]) -> bool:
        if self.first.closes or tiles.opens or self.first.strip.compact != tiles.strip.compact:
            return False
        tokens = tiles.strip.lines[0].tokens
        new = set(tokens) - {HOLE, "?"}
        repeated = len(new & self.seen)
        if 2 * repeated > min(len(new), len(self.seen)) or len(self.lines) > MAX_SIDE:
            return False
        difference = abs(len(tokens) - self.width)
        finished = len(self.lines) == self.width and self.whole
        if gap:
            # An empty line stands inside a grid only if one stands under each of its rows.
            spaced = len(self.parts) == self.gaps + 1 or all(words.text for words in gap)
            alike = difference <= 1 and self.first.strip.label == tiles.strip.label
            return spaced and alike and not (repeated or finished)
        if finished and (repeated or difference):
            return False
        return difference <= 1 or not (self.whole or is_whole(tokens))


Grouped = Piece | Words | StatedGoal | Fault | Repeat | End


def pieces_of(items: Iterable[Item]) -> Iterator[Grouped]:
    piece: Piece | None = None
    gap: list[Words] = []
    for item in chain(items, [End()]):
        if piece and isinstance(item, Words) and item.quiet:
            gap.append(item)
            continue
        if piece and isinstance(item, Tiles) and piece.takes(item, gap):
            piece.parts.append(item)
            piece.gaps += bool(gap)
        else:
            touches = piece is not None and not gap
            if piece:
                yield from _unless_mistaken(piece)
                yield from gap
            piece = Piece([item], touches) if isinstance(item, Tiles) else None
        gap = []
        if not isinstance(item, Tiles):
            yield item
        elif piece and not item.closes:
            piece.seen |= set(item.strip.tokens) - {HOLE, "?"}


def _unless_mistaken(piece: Piece) -> list[Piece]:
    """Lines that make no grid may be one line that was wrapped, or a board and a stray line."""
    if len(piece.parts) == 1:
        return [piece]
    rows = [line.tokens for line in piece.lines]
    if _is_a_square_board(joined(rows)) and {len(row) for row in rows[:-1]} == {piece.width} != {
        len(rows[-1])
    }:
        strip = replace(piece.first.strip, lines=[Line(joined(rows))])
        return [Piece([replace(piece.first, strip=strip, closes=True)], False)]
    if len(rows) <= 3 and piece.width >= 9 and not piece.whole and any(map(_is_a_square_board, rows)):
        return [Piece([replace(part, closes=True)], False) for part in piece.parts]
    return [piece]


def _is_a_square_board(tokens: list[str]) -> bool:
    return is_square(len(tokens)) and "0" in tokens and is_whole(tokens)
