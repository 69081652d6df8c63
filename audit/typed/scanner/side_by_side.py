"""Rearrange grids that are drawn side by side, in text or in a sheet's cells, one under another."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, takewhile

from audit.typed.scanner.lines import Line, TileRun, tile_runs_of
from audit.typed.scanner.runs import Token, TokenRun
from audit.typed.spelling import MARK, is_whole

Row = list[tuple[TileRun, Token]]  # all the tiles of a line
Partition = list[list[int]]  # for each row, the grid that each of its tiles belongs to

_ROWS_LOOKED_AT = 12
_MOST_ACROSS = 200  # tiles


def one_under_another(paragraph: Sequence[Line]) -> list[list[list[TileRun]]]:
    """For each grid across the page, the runs of tiles on each of its lines."""
    lines = [line for line in paragraph if line.tile_runs]
    rows = [*takewhile(lambda row: 4 <= len(row) <= _MOST_ACROSS, map(_row, lines[::-1]))][::-1]
    stacked = [line.tile_runs for line in lines]
    if len(rows) < 2:
        return [stacked]
    # Side by side, the tiles of a board lie down one region, and not along a row or all over the lines.
    as_they_stand = sum(line.holds_a_board for line in lines[-len(rows) :][:3])
    as_they_stand += _count_grids(rows, [[0] * len(row) for row in rows])
    for partition in (_at_gaps(rows), *_by_count(rows)) if as_they_stand < 2 else ():
        grids = max(map(max, partition)) + 1
        if grids > 1 and _count_grids(rows, partition) > max(as_they_stand, grids // 3):
            parts = [dict(_parted(row, own)) for row, own in zip(rows, partition, strict=True)]
            return [
                stacked[: -len(rows)],
                *([[part[at]] for part in parts if at in part] for at in range(grids)),
            ]
    return [stacked]


def _row(line: Line) -> Row:
    return [(one, token) for one in line.tile_runs for token in one.run.tokens if token.start < token.end]


def _count_grids(rows: list[Row], partition: Partition) -> int:
    """How many of the regions begin with a complete set, or with one that lacks only its blank."""
    tiles: defaultdict[int, list[str]] = defaultdict(list)
    whole = set()
    for at, (row, regions) in enumerate(zip(rows[:_ROWS_LOOKED_AT], partition, strict=False)):
        for (_, token), region in zip(row, regions, strict=True):
            tiles[region].append(token.tile)
        whole |= {
            n
            for n, own in tiles.items()
            if at and len(own) >= 5 and (is_whole(own) or is_whole([*own, MARK]))
        }
    return len(whole)


def _at_gaps(rows: list[Row]) -> Partition:
    """Split the rows where all have an empty cell, or where the spaces between columns are widest."""
    separator = rows[0][0][0].run.separator.strip("|")

    def span(tile_run: TileRun, token: Token) -> range:
        cell = tile_run.run.plain.count(separator, 0, token.start) if separator else 0
        return range(cell, cell + 1) if separator else range(token.start, token.end)

    spans = [[span(*placed) for placed in row] for row in rows]
    filled = sorted({at for row in spans[:_ROWS_LOOKED_AT] for places in row for at in places})
    gaps = {right: right - left - 1 for left, right in pairwise(filled) if right > left + 1}
    least = 1 if separator or not gaps else max(max(gaps.values()) - 1, min(gaps.values()) + 1)
    cuts = [right - width // 2 for right, width in gaps.items() if width >= least]
    return [[bisect_right(cuts, places.start) for places in row] for row in spans]


def _by_count(rows: list[Row]) -> Iterator[Partition]:
    """Yield each way to split rows of equal length into grids of equal width."""
    count, *others = {*map(len, rows)}
    for width in range(3, 0 if others else min(count // 2, _ROWS_LOOKED_AT) + 1):
        if count % width == 0:
            yield [[at // width for at in range(count)]] * len(rows)


def _parted(row: Row, regions: list[int]) -> Iterator[tuple[int, TileRun]]:
    """Yield one run for each region of a line, with the empty cells that lie inside it."""
    for cell, in_cell in groupby(zip(regions, row, strict=True), lambda pair: pair[1][0].cell):
        runs: dict[int, TokenRun] = {}
        for region, some in groupby(in_cell, lambda pair: pair[0]):
            tile_runs, own = zip(*(placed for _, placed in some), strict=True)
            inside = (one for one in tile_runs[0].run.tokens if own[0].start <= one.start < own[-1].end)
            runs[region] = TokenRun([*inside], tile_runs[0].run.plain)
        yield from zip(runs, tile_runs_of(row[0][0].line, cell, [*runs.values()]), strict=True)
