"""Boards that are drawn side by side in a sheet, brought one under another."""

from collections.abc import Iterable, Iterator
from itertools import groupby, islice

from audit.puzzle.board import MAX_SIDE
from audit.typed.rows import Entry, Row
from audit.typed.tokens import is_whole, normalise, tile_token


def one_under_another(entries: Iterable[Entry]) -> Iterator[Entry]:
    for parted, group in groupby(entries, key=_has_a_gap):
        if not parted:
            yield from group
            continue
        while block := [row for row in islice(group, 10 * MAX_SIDE) if isinstance(row, Row)]:
            yield from _split(block)


def _has_a_gap(entry: Entry) -> bool:
    if not isinstance(entry, Row) or len(entry.cells) < 5:
        return False
    filled = "".join("x" if cell.strip() else " " for cell in entry.cells)
    return " " in filled.strip()


def _split(block: list[Row]) -> list[Row]:
    width = max(len(row.cells) for row in block)
    used = [any(at < len(row.cells) and row.cells[at].strip() for row in block) for at in range(width)]
    spans = [list(span) for filled, span in groupby(range(width), key=used.__getitem__) if filled]
    regions = [[Row.of(row.place, row.cells[span[0] : span[-1] + 1]) for row in block] for span in spans]
    # Side by side, the tiles of a board lie down one region. With spacer columns, they lie along one row.
    if (
        len(regions) < 2
        or len(block) < 2
        or any(is_whole(_tiles([row])) and len(_tiles([row])) > 4 for row in block[:2])
    ):
        return block
    boards = sum(is_whole(tiles) or is_whole([*tiles, "0"]) for tiles in map(_tiles, regions))
    return [row for region in regions for row in (*region, Row.of("", []))] if boards else block


def _tiles(rows: list[Row]) -> list[str]:
    return [token for row in rows for cell in row.cells if (token := tile_token(normalise(cell).strip()))]
