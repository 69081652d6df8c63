"""A board's size, as words state it."""

import re
from collections.abc import Mapping

from audit.puzzle.board import MAX_SIDE, Size

SIZE = r"(?<![\d.])(\d{1,3}) ?(?:[x×]|by|(?<=\d)\*(?=\d)) ?(\d{1,3})(?!\d| ?px)"
_AS_A_LIST = re.compile(r"(?:size|shape|dim\w{0,7})\W{1,4}(\d{1,3}), ?(\d{1,3})[)\]]", re.IGNORECASE)
_ROWS, _COLS = r"rows|high|tall|行(?!目)", r"col(?:umn)?s|wide|列(?!目)"
_NAMES = r"(?P<rows>n?rows|height|[hr](?==)|行数|縦|高さ)|n?col(?:umn)?s|width|[wc](?==)|列数|横|幅"
_SIDE = re.compile(
    rf"(?<![\d.])(?P<before>\d{{1,3}}) ?(?:(?P<high>{_ROWS})|{_COLS})(?![a-z]|[\"' ]*[:=] ?\d)"
    rf"|(?:(?<![a-z])|(?-i:(?=[A-Z])))(?:{_NAMES})[\"']? ?[:=]? ?[\"']?(?P<after>\d{{1,3}})(?!\d| ?px)",
    re.IGNORECASE,
)


def size_of(rows: str | int, cols: str | int) -> Size | None:
    sides = int(rows), int(cols)
    return Size(*sides) if min(sides) >= 2 and max(sides) <= MAX_SIDE else None


def sizes_in(text: str) -> list[Size]:
    """The sizes written as `2x8` or `shape: [2, 8]`, which may give the width first."""
    found = (*re.findall(SIZE, text, re.IGNORECASE), *_AS_A_LIST.findall(text))
    return [size for sides in found if (size := size_of(*sides))]


def sides_in(text: str) -> dict[str, int]:
    """The `rows` and `cols` that are named, as in `width: 8` or `2 rows`."""
    return {
        "rows" if match["rows"] or match["high"] else "cols": int(match["before"] or match["after"])
        for match in _SIDE.finditer(text)
    }


def is_only_a_size(text: str) -> bool:
    rest, found = re.subn(f"{SIZE}|{_SIDE.pattern}", "", text, flags=re.IGNORECASE)
    return bool(found) and bool(re.fullmatch(r"(?i)\W*+(?:board |grid )?(?:size|サイズ)?\W*+", rest))


def size_with(sides: Mapping[str, int], cells: int = 0) -> Size | None:
    """The size that has these sides. One side is enough if the number of cells is known."""
    rows, cols = (sides.get(side) for side in ("rows", "cols"))
    if rows and cols:
        return size_of(rows, cols)
    if not (side := rows or cols) or not cells or cells % side:
        return None
    return size_of(side, cells // side) if rows else size_of(cells // side, side)
