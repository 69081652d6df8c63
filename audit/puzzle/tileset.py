"""Say what is wrong with a set of tiles, and what was probably meant."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from audit.phrases import listed
from audit.puzzle.board import BLANK, Size

_MOST_FAULTS_NAMED = 3


def likely_tiles(tiles: Collection[int], cells: int) -> range:
    """The numbered tiles that a board of this many cells should hold: from 1, or from 2 in a few games."""
    first = 2 if 1 not in tiles and cells in tiles and BLANK in tiles else 1
    return range(first, first + cells - 1)


def tile_faults(
    tiles: Sequence[int], expected: Collection[int], size: Size | None
) -> tuple[str, tuple[int, ...]]:
    """How tiles differ from the expected numbers and one blank, and the cells to look at."""

    def places(cells: Sequence[int]) -> str:
        return listed((size.place(cell) if size else f"position {cell + 1}" for cell in cells), "or", 3)

    cells_of: defaultdict[int, list[int]] = defaultdict(list)
    for cell, tile in enumerate(tiles):
        cells_of[tile].append(cell)
    wanted = {BLANK, *expected}
    missing = sorted(wanted - cells_of.keys())
    surplus = {tile: cells for tile, cells in cells_of.items() if tile not in wanted or len(cells) > 1}

    faults = [_surplus(tile, len(cells), tile in wanted) for tile, cells in surplus.items()]
    faults[_MOST_FAULTS_NAMED:] = ["more tiles are wrong"] * (len(faults) > _MOST_FAULTS_NAMED)
    if missing:
        faults.append(f"{listed(map(_name, missing))} {'is' if len(missing) == 1 else 'are'} missing")
    suspects = tuple(sorted(cell for cells in surplus.values() for cell in cells))
    text = listed(faults) + (f" ({places(suspects)})" if suspects else "")
    return text + _likely_fix(tiles, surplus, missing), suspects


def _name(tile: int) -> str:
    return "the blank" if tile == BLANK else str(tile)


def _surplus(tile: int, times: int, wanted: bool) -> str:
    if not wanted:
        return f"{tile} is not a tile of this board"
    return f"{_name(tile)} appears {'twice' if times == 2 else f'{times} times'}"


def _likely_fix(tiles: Sequence[int], surplus: dict[int, list[int]], missing: list[int]) -> str:
    if len(missing) == 1:
        for cell in (cell for cells in surplus.values() for cell in cells):
            for pair in (tiles[max(cell - 1, 0) : cell + 1], tiles[cell : cell + 2]):
                if (
                    len(pair) == 2
                    and f"{pair[0]}{pair[1]}" == str(missing[0])
                    and len(set(tiles)) < len(tiles)
                ):
                    return f"; '{pair[0]} {pair[1]}' is probably {missing[0]}"
    if len(surplus) != 1:
        return ""
    ((tile, cells),) = surplus.items()
    if len(missing) == 2:
        for first, second in (missing, missing[::-1]):
            if f"{first}{second}" == str(tile):
                return f"; {tile} is probably '{first} {second}'"
    if len(missing) == 1:
        which = f"one {tile}" if len(cells) > 1 else str(tile)
        return f"; {'one blank' if tile == BLANK else which} is probably {_name(missing[0])}"
    return ""
