"""Say what is wrong with a set of tiles, and what was probably meant."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from audit.messages import Message, Plural, clauses, joined, listed, quoted
from audit.puzzle.board import BLANK, Size

_MOST_FAULTS_NAMED = 3


def likely_tiles(tiles: Collection[int], cells: int) -> range:
    """The numbered tiles that a board of this many cells should hold: from 1, or from 2 in a few games."""
    first = 2 if 1 not in tiles and cells in tiles and BLANK in tiles else 1
    return range(first, first + cells - 1)


def explain_tiles(
    tiles: Sequence[int], expected: Collection[int], size: Size | None
) -> tuple[Message, tuple[int, ...]]:
    """How tiles differ from the expected numbers and one blank, and the cells to look at."""
    cells_of: defaultdict[int, list[int]] = defaultdict(list)
    for cell, tile in enumerate(tiles):
        cells_of[tile].append(cell)
    wanted = {BLANK, *expected}
    missing = sorted(wanted - cells_of.keys())
    surplus = {tile: cells for tile, cells in cells_of.items() if tile not in wanted or len(cells) > 1}

    faults = [_surplus(tile, len(cells), tile in wanted) for tile, cells in surplus.items()]
    if len(faults) > _MOST_FAULTS_NAMED:
        faults[_MOST_FAULTS_NAMED:] = [Message("tiles-more-wrong", "more tiles are wrong")]
    if missing:
        names = [*map(_name, missing)]
        faults.append(
            Plural("tiles-missing", "{tiles} is missing", "{tiles} are missing", n=len(missing), tiles=names)
        )
    suspects = tuple(sorted(cell for cells in surplus.values() for cell in cells))
    reason = _all_of(faults)
    if suspects:
        places = size.places(suspects, "or") if size else listed(map(_position, suspects), "or", 3)
        reason = Message("tile-faults-at", "{faults} ({places})", faults=reason, places=places)
    return clauses(reason, _likely_fix(tiles, surplus, missing)), suspects


def _all_of(faults: Sequence[Message]) -> Message:
    if len(faults) < 2:
        return clauses(*faults)
    first = joined(Message("between-tile-faults", ", "), *faults[:-1])
    return Message("tile-faults", "{first} and {last}", first=first, last=faults[-1])


def _position(cell: int) -> Message:
    return Message("position", "position {number}", number=cell + 1)


def _name(tile: int) -> Message | int:
    return Message("the-blank", "the blank") if tile == BLANK else tile


def _surplus(tile: int, times: int, wanted: bool) -> Message:
    if not wanted:
        return Message("tile-foreign", "{tile} is not a tile of this board", tile=tile)
    if times == 2:
        return Message("tile-twice", "{tile} appears twice", tile=_name(tile))
    return Message("tile-many-times", "{tile} appears {times} times", tile=_name(tile), times=times)


def _likely_fix(tiles: Sequence[int], surplus: dict[int, list[int]], missing: list[int]) -> Message | None:
    if len(missing) == 1:
        for cell in (cell for cells in surplus.values() for cell in cells):
            for pair in (tiles[max(cell - 1, 0) : cell + 1], tiles[cell : cell + 2]):
                if (
                    len(pair) == 2
                    and f"{pair[0]}{pair[1]}" == str(missing[0])
                    and len(set(tiles)) < len(tiles)
                ):
                    return _probably(quoted(f"{pair[0]} {pair[1]}"), missing[0])
    if len(surplus) != 1:
        return None
    ((tile, cells),) = surplus.items()
    if len(missing) == 2:
        for first, second in (missing, missing[::-1]):
            if f"{first}{second}" == str(tile):
                return _probably(tile, quoted(f"{first} {second}"))
    if len(missing) != 1:
        return None
    if tile == BLANK:
        return Message("one-blank-is-probably", "one blank is probably {meant}", meant=missing[0])
    if len(cells) > 1:
        return Message(
            "one-tile-is-probably", "one {tile} is probably {meant}", tile=tile, meant=_name(missing[0])
        )
    return _probably(tile, _name(missing[0]))


def _probably(written: Message | int, meant: Message | int) -> Message:
    return Message("tile-is-probably", "{written} is probably {meant}", written=written, meant=meant)
