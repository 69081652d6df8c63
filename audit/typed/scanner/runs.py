"""A run of tiles that were written together, its rows, and the blank where that is an empty cell."""

import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

from audit.typed.spelling import HOLE, MARK, has_blank, is_a_board, is_square, is_whole, joined, tile_token

SEPARATORS = "\t|;&,"  # between cells
BOUNDARY = ":"  # the mark of a gap that no run crosses
_MARKS = "]\n/\\;|&,\t-. "  # from the strongest; a bracket stands for one that closes and one that opens
_WEAK_MARKS = ",\t-. "
_MARGIN = 1000  # characters that are looked at on each side of a run


class Token(NamedTuple):
    tile: str  # as `tile_token` spells it; a word between two tiles stays as it is
    start: int
    end: int


@dataclass
class TokenRun:
    tokens: list[Token]
    plain: str  # the line or cell, with markup and other noise blanked out
    left: int = 0  # where its row starts and ends in that text
    right: int = sys.maxsize

    def part(self, start: int, stop: int) -> "TokenRun":
        return TokenRun(self.tokens[start:stop], self.plain)

    @cached_property
    def tiles(self) -> list[str]:
        return [token.tile for token in self.tokens]

    @cached_property
    def gaps(self) -> list[str]:
        return [self.plain[before.end : after.start] for before, after in pairwise(self.tokens)]

    @property
    def lead(self) -> str:
        return self.plain[max(self.left, self.tokens[0].start - _MARGIN) : self.tokens[0].start]

    @property
    def tail(self) -> str:
        return self.plain[self.tokens[-1].end : min(self.right, self.tokens[-1].end + _MARGIN)]

    @property
    def is_compact(self) -> bool:
        """Whether its tiles are single characters with nothing between them."""
        return self.gaps[:2] == ["", ""]

    @cached_property
    def separator(self) -> str:
        """What stands between all of its tiles, if they are in cells."""
        return next((mark for mark in SEPARATORS if self.gaps and all(mark in gap for gap in self.gaps)), "")

    @cached_property
    def rows(self) -> list["TokenRun"]:
        """Its rows, split at its strongest gaps, or at the rarer weak gap if that is evenly spaced."""
        if HOLE in self.tiles and has_blank(self.tiles):
            return replace(self, tokens=[token for token in self.tokens if token.tile]).rows
        marks = [*map(mark_of, self.gaps)]
        if len(tally := Counter(marks)) < 2:
            return [self]
        strongest = min(filter(None, tally), key=(BOUNDARY + _MARKS).index)
        is_weak = strongest in _WEAK_MARKS
        chosen = tally.most_common()[-1][0] if is_weak else strongest
        starts = [0, *(at for at, mark in enumerate(marks, 1) if mark == chosen), len(self.tokens)]
        cells, height = len(self.tokens), len(starts) - 1
        is_even = len({stop - start for start, stop in pairwise(starts)}) == 1 and cells >= 6
        if is_weak and not self.is_compact and not (is_even and (height**2 == cells or not is_square(cells))):
            return [self]
        breaks = (self.tokens[at - 1].end + self.gaps[at - 1].find(chosen) + 1 for at in starts[1:-1])
        rows = zip(pairwise(starts), pairwise([0, *breaks, sys.maxsize]), strict=True)
        return [
            TokenRun(self.tokens[start:stop], self.plain, left, right)
            for (start, stop), (left, right) in rows
        ]

    @cached_property
    def is_whole(self) -> bool:
        return len(self.tokens) >= 3 and is_whole(joined(tiles_in(self.rows)))

    @property
    def is_a_board(self) -> bool:
        return self.is_whole and is_a_board(joined(tiles_in(self.rows)))


@lru_cache(maxsize=1024)
def mark_of(gap: str) -> str:
    """The strongest mark in the gap between two tiles."""
    brackets = [mark in "])}" for mark in gap if mark in "[({])}"]
    if any(mark in gap for mark in ":=<>") or (brackets and (brackets[0], brackets[-1]) != (True, False)):
        return BOUNDARY
    return "]" if brackets else next((mark for mark in _MARKS if mark in gap), gap and " ")


def tiles_in(rows: Sequence[TokenRun], cells: int | None = None) -> list[list[str]]:
    """Each row's tiles. Where no blank is written, a cell that is empty or holds a word is the blank."""
    grid = [[tile or MARK for tile in row.tiles] for row in rows]
    written = joined(row.tiles for row in rows)
    if has_blank(written):
        return [[*filter(None, row.tiles)] for row in rows]
    if HOLE in written:
        return grid
    words = {tile for tile in written if not tile_token(tile, True) and not any(map(str.isdigit, tile))}
    if len(words) == 1 and (len(rows) > 1 or rows[0].separator):
        filled = [[MARK if tile in words else tile for tile in row] for row in grid]
        return filled if is_whole(joined(filled)) else grid
    width = max(map(len, grid))
    if len(rows) == 1:
        is_short = width + 1 == cells if cells else is_square(width + 1) and width > 3
        at, column = 0, _empty_end(rows[0]) if is_short else None
    else:
        at = min(range(len(rows)), key=lambda at: len(grid[at]))
        column = _empty_cell(rows, at) if len(written) == len(rows) * width - 1 else None
    if column is not None:
        grid[at].insert(column, MARK)
    return grid


def _empty_end(run: TokenRun) -> int | None:
    """The index of the empty cell at one end of a one-line board. None if neither end or both are empty."""
    outside = run.lead.rstrip(" \"'")[::-1], run.tail.lstrip(" \"'")
    first, last = (
        bool(run.separator) and text[:1] == run.separator and not text[1:].strip(" \"'")[:1].isalnum()
        for text in outside
    )
    return None if first == last else 0 if first else len(run.tokens)


def _empty_cell(rows: Sequence[TokenRun], at: int) -> int | None:
    """The column that a short row leaves empty, if its layout shows that. A last row may just stop short."""
    short, full, last = rows[at], [*rows[:at], *rows[at + 1 :]], len(rows[at].tokens)
    if separator := full[0].separator:
        leads = [(row.lead if separator == "\t" else _unlabelled(row.lead)).count(separator) for row in rows]
        if leads.pop(at) > max(leads):
            return 0
        has_room = short.tail.count(separator) > min(row.tail.count(separator) for row in full)
        return last if has_room or short is rows[-1] else None
    places = [[(token.start - row.left, token.end - row.left) for token in row.tokens] for row in rows]
    own = places.pop(at)
    columns = [(min(a for a, _ in spans), max(b for _, b in spans)) for spans in zip(*places, strict=True)]
    empty = [n for n, (a, b) in enumerate(columns) if not any(start < b and a < end for start, end in own)]
    if len(empty) == 1 and (column := empty[0]) < last:
        if own[column][0] - (own[column - 1][1] if column else -1) >= 3:
            return column
    # `4 6` lines up under `1 2 3` too, so only padding shows that its last cell is meant to be empty.
    elif empty == [last] and (
        short.tail[:2] == "  " or any(len(gap) > 1 for row in rows for gap in row.gaps)
    ):
        return last
    is_close = max(map(len, short.gaps), default=0) <= max(len(gap) for row in full for gap in row.gaps)
    return last if short is rows[-1] and is_close and len(rows) * (last + 1) > 4 else None


def _unlabelled(lead: str) -> str:
    """The text before a row, without its label, its brackets or the comma between two bracketed rows."""
    return lead[max(map(lead.rfind, ":=[({")) + 1 :]
