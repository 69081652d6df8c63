"""Grids that are drawn side by side, in text or in a sheet's cells, brought one under another."""

import re
import sys
from collections.abc import Iterable, Iterator
from itertools import accumulate, groupby, pairwise

from audit.typed.prose.items import RULE, cells_of
from audit.typed.tiles.strips import quoted_boards
from audit.typed.tiles.tokens import MARK, is_whole, joined, normalise, tile_token

Row = tuple[int, str]  # a line's number and its text
Span = tuple[int, int]

_WORD = re.compile(r"[^\s,;/|()\[\]{}:=>\"']+(?<!-(?=>))")
_FEWEST_IN_TWO_ROWS = 5  # two rows of a 3x3 board, less a blank that is left empty
_ROWS_LOOKED_AT = 12


def one_under_another(rows: Iterable[Row]) -> Iterator[tuple[int, str, bool]]:
    """The rows, each with whether it was cut from a wider one."""
    for drawn, group in groupby(rows, key=_is_mostly_numbers):
        block = list(group)
        parts = _split(block) if drawn and len(block) > 1 else None
        yield from ((line, text, bool(parts)) for line, text in parts or block)


def _is_mostly_numbers(row: Row) -> bool:
    if not row[1]:
        return False
    numbers = len(re.findall(r"\b\d{1,3}\b", row[1]))
    return numbers > max(1, len(re.findall(r"[^\W\d_]{2,}", row[1]))) or bool(RULE.fullmatch(row[1].strip()))


def _split(block: list[Row]) -> list[Row] | None:
    cells, separator = cells_of(block[0][1])
    if separator == "|" or any(re.search(r"\d\W+\d\W+\d", cell) for cell in cells):
        separator = ""  # a cell holds a whole row, so places are told by characters
    head = [
        _tiles(text, separator) for _, text in block[:_ROWS_LOOKED_AT] if not RULE.fullmatch(text.strip())
    ]
    if len(head) < 2 or len(head[0]) < _FEWEST_IN_TWO_ROWS:
        return None
    # Side by side, the tiles of a board lie down one region, and not along a row or all over the block.
    along = (is_whole([*row.values()]) or any(quoted_boards(" ".join(row.values()))) for row in head[:3])
    as_they_stand = sum(along) + _starts_a_grid(head)
    if as_they_stand >= 2:
        return None
    every = [_tiles(text, separator) for _, text in block]
    for cuts in (_at_gaps(head, bool(separator), len(block)), *_by_count(every)):
        used = [cut for cut, row in zip(cuts, every, strict=True) if row][: len(head)]
        regions = range(len(used[0]) - 1)
        inside = (
            [_between(row, *cut[at : at + 2]) for row, cut in zip(head, used, strict=False)] for at in regions
        )
        if len(regions) > 1 and sum(map(_starts_a_grid, inside)) > max(as_they_stand, len(regions) // 3):
            parts = [
                (band, at, line, _part(text, separator, *cut[at : at + 2]))
                for (line, text), cut, band in zip(block, cuts, _bands(used[0], every), strict=True)
                for at in regions
            ]
            return [(line, text) for _, _, line, text in sorted(parts)]
    return None


def _bands(cuts: list[int], rows: list[dict[Span, str]]) -> list[int]:
    """For each row, its band, where square grids also stand one under another with no empty line between."""
    side = max(len(_between(row, *cuts[:2])) for row in rows)
    counts = list(accumulate(map(bool, rows), initial=0))
    return [0 if counts[-1] % side else count // side for count in counts[:-1]]


def _tiles(text: str, separator: str) -> dict[Span, str]:
    """The tiles of a row, by their cells if it has a separator, and otherwise by their characters."""
    if RULE.fullmatch(text.strip()):
        return {}
    text = normalise(text)
    if separator:
        words = [((at, at + 1), cell.strip()) for at, cell in enumerate(text.split(normalise(separator)))]
    else:
        words = [(match.span(), match[0]) for match in _WORD.finditer(text)]
    return {span: token for span, word in words if (token := tile_token(word))}


def _at_gaps(head: list[dict[Span, str]], in_cells: bool, rows: int) -> list[list[int]]:
    """Cuts where every row has an empty cell, or where the spaces between columns are widest."""
    filled = sorted({at for row in head for start, end in row for at in range(start, end)})
    gaps = [(left + 1, right) for left, right in pairwise(filled) if right > left + 1]
    widths = [right - left for left, right in gaps] or [0]
    least = 1 if in_cells else max(max(widths) - 1, min(widths) + 1)
    cuts = [left + 1 if in_cells else (left + right) // 2 for left, right in gaps if right - left >= least]
    return [[0, *cuts, sys.maxsize]] * rows


def _by_count(rows: list[dict[Span, str]]) -> Iterator[list[list[int]]]:
    """Cuts after every so many tiles, where all rows have as many."""
    (count, *others) = {len(row) for row in rows if row}
    for width in (width for width in range(3, count // 2 + 1) if count % width == 0 and not others):
        yield [
            [0, *([end for _, end in row][width - 1 : -1 : width] or [0] * (count // width - 1)), sys.maxsize]
            for row in rows
        ]


def _between(row: dict[Span, str], left: int, right: int) -> dict[Span, str]:
    return {span: token for span, token in row.items() if left <= span[0] < right}


def _starts_a_grid(rows: list[dict[Span, str]]) -> bool:
    tops = (joined(row.values() for row in rows[:height]) for height in range(2, len(rows) + 1))
    return any(len(tiles) >= 5 and (is_whole(tiles) or is_whole([*tiles, MARK])) for tiles in tops)


def _part(text: str, separator: str, left: int, right: int) -> str:
    if RULE.fullmatch(text.strip()):
        return text
    text, separator = normalise(text), normalise(separator)
    if separator:
        return separator.join(text.split(separator)[left:right])
    return re.sub("-*>", lambda arrow: " " * len(arrow[0]), text)[left:right]
