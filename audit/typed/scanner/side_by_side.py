"""Grids that are drawn side by side, in text or in a sheet's cells, brought one under another."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, takewhile

from audit.typed.scanner.lines import Line, TileRun, stretches_of
from audit.typed.scanner.runs import Token, TokenRun
from audit.typed.spelling import MARK, is_whole

Row = list[tuple[TileRun, Token]]  # all the tiles of a line
Parting = list[list[int]]  # for each row, the grid that each of its tiles belongs to

_ROWS_LOOKED_AT = 12
_MOST_ACROSS = 200  # tiles


def one_under_another(paragraph: Sequence[Line]) -> list[list[list[TileRun]]]:
    """For each grid across the page, the stretches of its lines."""
    lines = [line for line in paragraph if line.stretches]
    rows = [*takewhile(lambda row: 4 <= len(row) <= _MOST_ACROSS, map(_row, lines[::-1]))][::-1]
    stacked = [line.stretches for line in lines]
    if len(rows) < 2:
        return [stacked]
    # Side by side, the tiles of a board lie down one region, and not along a row or all over the lines.
    as_they_stand = sum(line.holds_a_board for line in lines[-len(rows) :][:3])
    as_they_stand += _grids_begun(rows, [[0] * len(row) for row in rows])
    for parting in (_at_gaps(rows), *_by_count(rows)) if as_they_stand < 2 else ():
        grids = max(map(max, parting)) + 1
        if grids > 1 and _grids_begun(rows, parting) > max(as_they_stand, grids // 3):
            parts = [dict(_parted(row, own)) for row, own in zip(rows, parting, strict=True)]
            return [
                stacked[: -len(rows)],
                *([[part[at]] for part in parts if at in part] for at in range(grids)),
            ]
    return [stacked]


def _row(line: Line) -> Row:
    return [(one, token) for one in line.stretches for token in one.run.tokens if token.start < token.end]


def _grids_begun(rows: list[Row], parting: Parting) -> int:
    """How many of the regions begin with a complete set, or with one that lacks only its blank."""
    tiles: defaultdict[int, list[str]] = defaultdict(list)
    whole = set()
    for at, (row, regions) in enumerate(zip(rows[:_ROWS_LOOKED_AT], parting, strict=False)):
        for (_, token), region in zip(row, regions, strict=True):
            tiles[region].append(token.tile)
        whole |= {
            n
            for n, own in tiles.items()
            if at and len(own) >= 5 and (is_whole(own) or is_whole([*own, MARK]))
        }
    return len(whole)


def _at_gaps(rows: list[Row]) -> Parting:
    """Parted where every row has an empty cell, or where the spaces between columns are widest."""
    separator = rows[0][0][0].run.separator.strip("|")

    def span(stretch: TileRun, token: Token) -> range:
        cell = stretch.run.plain.count(separator, 0, token.start) if separator else 0
        return range(cell, cell + 1) if separator else range(token.start, token.end)

    spans = [[span(*placed) for placed in row] for row in rows]
    filled = sorted({at for row in spans[:_ROWS_LOOKED_AT] for places in row for at in places})
    gaps = {right: right - left - 1 for left, right in pairwise(filled) if right > left + 1}
    least = 1 if separator or not gaps else max(max(gaps.values()) - 1, min(gaps.values()) + 1)
    cuts = [right - width // 2 for right, width in gaps.items() if width >= least]
    return [[bisect_right(cuts, places.start) for places in row] for row in spans]


def _by_count(rows: list[Row]) -> Iterator[Parting]:
    """Parted after every so many tiles, where all rows have as many."""
    count, *others = {*map(len, rows)}
    for width in range(3, 0 if others else min(count // 2, _ROWS_LOOKED_AT) + 1):
        if count % width == 0:
            yield [[at // width for at in range(count)]] * len(rows)


def _parted(row: Row, regions: list[int]) -> Iterator[tuple[int, TileRun]]:
    """A line's tiles as one stretch for each region, with the empty cells that lie inside it."""
    for cell, in_cell in groupby(zip(regions, row, strict=True), lambda pair: pair[1][0].cell):
        runs: dict[int, TokenRun] = {}
        for region, some in groupby(in_cell, lambda pair: pair[0]):
            stretches, own = zip(*(placed for _, placed in some), strict=True)
            inside = (one for one in stretches[0].run.tokens if own[0].start <= one.start < own[-1].end)
            runs[region] = TokenRun([*inside], stretches[0].run.plain)
        yield from zip(runs, stretches_of(row[0][0].line, cell, [*runs.values()]), strict=True)
