"""Grids that are drawn side by side, in text or in a sheet's cells, brought one under another."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, takewhile

from audit.typed.scanner.lines import Line, Stretch, stretches_of
from audit.typed.scanner.runs import Run, Token
from audit.typed.spelling import MARK, is_whole, joined

Placed = tuple[Stretch, Token]
Regions = list[list[int]]  # for each line, the grid that each of its tiles belongs to

_ROWS_LOOKED_AT = 12
_MOST_ACROSS = 200  # tiles


def one_under_another(paragraph: Sequence[Line]) -> list[list[list[Stretch]]]:
    """For each grid across the page, the stretches of its lines."""
    lines = [line.stretches for line in paragraph if line.stretches]
    below = takewhile(lambda line: sum(len(stretch.run.tokens) for stretch in line) >= 4, lines[::-1])
    band = [
        [(stretch, token) for stretch in line for token in stretch.run.tokens if token.start < token.end]
        for line in below
    ][::-1]
    head = band[:_ROWS_LOOKED_AT]
    if len(band) < 2 or len(band[0]) < 5 or max(map(len, band)) > _MOST_ACROSS:
        return [lines]
    # Side by side, the tiles of a board lie down one region, and not along a row or all over the band.
    along = sum(
        any(len(stretch.run.tokens) > 4 and stretch.run.is_whole for stretch in line)
        for line in lines[-len(band) :][:3]
    )
    as_they_stand = along + _starts_a_grid([[token.tile for _, token in row] for row in head])
    for regions in (_at_gaps(band), *_by_count(band)) if as_they_stand < 2 else ():
        count = max(map(max, regions)) + 1
        inside = (
            [
                [token.tile for (_, token), at in zip(row, own, strict=True) if at == region]
                for row, own in zip(head, regions, strict=False)
            ]
            for region in range(count)
        )
        if count > 1 and sum(map(_starts_a_grid, inside)) > max(as_they_stand, count // 3):
            columns: list[list[list[Stretch]]] = [[] for _ in range(count)]
            for row, own in zip(band, regions, strict=True):
                for region, stretch in _parted(row, own):
                    columns[region].append([stretch])
            return [lines[: -len(band)], *columns]
    return [lines]


def _at_gaps(band: list[list[Placed]]) -> Regions:
    """Parted where every row has an empty cell, or where the spaces between columns are widest."""
    separator = band[0][0][0].run.separator.strip("|")

    def span(stretch: Stretch, token: Token) -> range:
        cell = stretch.run.plain.count(separator, 0, token.start) if separator else 0
        return range(cell, cell + 1) if separator else range(token.start, token.end)

    spans = [[span(*placed) for placed in row] for row in band]
    filled = sorted({at for row in spans[:_ROWS_LOOKED_AT] for places in row for at in places})
    gaps = {right: right - left - 1 for left, right in pairwise(filled) if right > left + 1}
    widths = gaps.values() or [0]
    cuts = [
        right - width // 2
        for right, width in gaps.items()
        if separator or width >= max(max(widths) - 1, min(widths) + 1)
    ]
    return [[bisect_right(cuts, places.start) for places in row] for row in spans]


def _by_count(band: list[list[Placed]]) -> Iterator[Regions]:
    """Parted after every so many tiles, where all rows have as many."""
    count, *others = {*map(len, band)}
    for width in (
        width for width in range(3, min(count // 2, _ROWS_LOOKED_AT) + 1) if count % width == 0 and not others
    ):
        yield [[at // width for at in range(count)]] * len(band)


def _starts_a_grid(rows: list[list[str]]) -> bool:
    tops = (joined(rows[:height]) for height in range(2, len(rows) + 1))
    return any(len(tiles) >= 5 and (is_whole(tiles) or is_whole([*tiles, MARK])) for tiles in tops)


def _parted(row: list[Placed], regions: list[int]) -> Iterator[tuple[int, Stretch]]:
    """A line's tiles as one stretch for each region, with the empty cells that lie inside it."""
    for _, in_cell in groupby(zip(regions, row, strict=True), lambda pair: id(pair[1][0].cell)):
        runs: dict[int, Run] = {}
        for region, some in groupby(in_cell, lambda pair: pair[0]):
            (stretch, first), *_, (_, last) = [placed for _, placed in some] * 2
            tokens = [token for token in stretch.run.tokens if first.start <= token.start < last.end]
            runs[region] = Run(tokens, stretch.run.plain)
        yield from zip(runs, stretches_of(stretch.line, stretch.cell, [*runs.values()]), strict=True)
