"""Say what is wrong with a set of tiles, and what was probably meant."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from audit.messages import Message, Plural, clauses, joined, listed, quoted
from audit.puzzle.board import BLANK, Size

_MOST_FAULTS_NAMED = 3
_Names = dict[int, Message | str]


def likely_tiles(tiles: Collection[int], cells: int) -> range:
    """The numbered tiles that a board of this many cells should hold: from 1, or from 2 in a few games."""
    first = 2 if 1 not in tiles and cells in tiles and BLANK in tiles else 1
    return range(first, first + cells - 1)


def is_a_run(tiles: Collection[int]) -> bool:
    """Whether distinct tiles, apart from the blank, are consecutive numbers."""
    numbers = [tile for tile in tiles if tile != BLANK]
    return max(numbers) - min(numbers) == len(numbers) - 1


def explain_tiles(
    tiles: Sequence[int], expected: Collection[int], size: Size | None, as_shown: Sequence[str] = ()
) -> tuple[Message, tuple[int, ...]]:
    """How tiles differ from the expected numbers and one blank, and the cells to look at.

    `as_shown` holds the labels of tiles 1, 2, ..., where people see those and not the numbers.
    """
    names: _Names = {BLANK: Message("the-blank", "the blank"), **dict(enumerate(as_shown, start=1))}
    cells_of: defaultdict[int, list[int]] = defaultdict(list)
    for cell, tile in enumerate(tiles):
        cells_of[tile].append(cell)
    wanted = {BLANK, *expected}
    missing = sorted(wanted - cells_of.keys())
    surplus = {tile: cells for tile, cells in cells_of.items() if tile not in wanted or len(cells) > 1}

    faults = [_surplus(_name(tile, names), len(cells), tile in wanted) for tile, cells in surplus.items()]
    if len(faults) > _MOST_FAULTS_NAMED:
        faults[_MOST_FAULTS_NAMED:] = [Message("tiles-more-wrong", "more tiles are wrong")]
    if missing:
        absent = [_name(tile, names) for tile in missing]
        faults.append(
            Plural("tiles-missing", "{tiles} is missing", "{tiles} are missing", n=len(missing), tiles=absent)
        )
    suspects = tuple(sorted(cell for cells in surplus.values() for cell in cells))
    reason = _all_of(faults)
    if suspects:
        places = size.places(suspects, "or") if size else listed(map(_position, suspects), "or", 3)
        reason = Message("tile-faults-at", "{faults} ({places})", faults=reason, places=places)
    return clauses(reason, _likely_fix(tiles, surplus, missing, names)), suspects


def _all_of(faults: Sequence[Message]) -> Message:
    if len(faults) < 2:
        return clauses(*faults)
    first = joined(Message("between-tile-faults", ", "), *faults[:-1])
    return Message("tile-faults", "{first} and {last}", first=first, last=faults[-1])


def _position(cell: int) -> Message:
    return Message("position", "position {number}", number=cell + 1)


def _name(tile: int, names: _Names) -> object:
    return names.get(tile, tile)


def _surplus(tile: object, times: int, wanted: bool) -> Message:
    if not wanted:
        return Message("tile-foreign", "{tile} is not a tile of this board", tile=tile)
    if times == 2:
        return Message("tile-twice", "{tile} appears twice", tile=tile)
    return Message("tile-many-times", "{tile} appears {times} times", tile=tile, times=times)


def _likely_fix(
    tiles: Sequence[int], surplus: dict[int, list[int]], missing: list[int], names: _Names
) -> Message | None:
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
    written, meant = _name(tile, names), _name(missing[0], names)
    if tile == BLANK:
        return Message("one-blank-is-probably", "one blank is probably {meant}", meant=meant)
    if len(cells) > 1:
        return Message("one-tile-is-probably", "one {tile} is probably {meant}", tile=written, meant=meant)
    return _probably(written, meant)


def _probably(written: object, meant: object) -> Message:
    return Message("tile-is-probably", "{written} is probably {meant}", written=written, meant=meant)
