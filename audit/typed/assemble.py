"""Make rows of tiles into a board, or say why they are not one."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import isqrt

from audit.phrases import count, quoted
from audit.puzzle.board import BLANK, MAX_SIDE, MAX_TILE, Board, Size
from audit.puzzle.tileset import likely_tiles, tile_faults
from audit.readings.values import Doubt
from audit.typed.lines import Line
from audit.typed.tokens import HOLE, is_whole, joined, tile_number

Shapes = Mapping[int, Size]  # by number of cells: how to fold a board that is written on one line
Rows = list[list[str]]


def assemble(
    lines: Sequence[Line], size: Size | None, shapes: Shapes, literal: bool = False
) -> Board | Doubt:
    """The board in these lines. With a size, it must have that one. If literal, only 0 is the blank."""
    rows = _with_blank(lines, size)
    if len(rows) == 1:
        tokens = rows[0]
        side = isqrt(len(tokens))
        square = Size(side, side) if side * side == len(tokens) and 2 <= side <= MAX_SIDE else None
        shape = size or shapes.get(len(tokens)) or square
        if shape is None or shape.cells != len(tokens):
            return _doubt(_unfolded(tokens, size), rows)
        if size is None and sorted(tokens) == ["1", "2", "3", "4"]:
            return _doubt(
                "four tiles with no blank are more likely one row than a 2x2 board", [["?", *tokens]]
            )
        rows = [tokens[start : start + shape.cols] for start in range(0, len(tokens), shape.cols)]

    width = Counter(map(len, rows)).most_common(1)[0][0]
    if odd := next((number for number, row in enumerate(rows, 1) if len(row) != width), None):
        return _doubt(
            (
                f"row {odd} has {count(len(rows[odd - 1]), 'cell')}, "
                f"not {width}{_faults(joined(rows), len(rows) * width)}"
            ),
            rows,
        )
    if width < 2 or max(len(rows), width) > MAX_SIDE:
        return Doubt(
            f"a board is from 2x2 to the limit of {MAX_SIDE}x{MAX_SIDE}, and this is {len(rows)}x{width}"
        )
    found = Size(len(rows), width)
    if size and found != size:
        return _doubt(f"the board is {found}, and {size} was stated", rows, range(found.cells))
    return _board(rows, found, literal)


def _board(rows: Rows, size: Size, literal: bool) -> Board | Doubt:
    tokens = joined(rows)
    numbers = [tile_number(token) for token in tokens] if literal else _numbers(tokens, size.cells)
    if unsure := [cell for cell, number in enumerate(numbers) if number is None or number > MAX_TILE]:
        token = tokens[unsure[0]]
        what = "is marked as doubtful" if token.endswith("?") else f"is {quoted(token)}, which is not a tile"
        return _doubt(f"{size.place(unsure[0])} {what}{_faults(tokens, size.cells)}", rows, unsure)
    tiles = [number for number in numbers if number is not None]
    if len(set(tiles)) == len(tiles) and BLANK in tiles:
        return Board(size, tuple(tiles))
    reason, cells = tile_faults(tiles, likely_tiles(set(tiles), size.cells), size)
    return Doubt(
        reason,
        tuple(tuple(map(str, tiles[at : at + size.cols])) for at in range(0, size.cells, size.cols)),
        cells,
    )


def _numbers(tokens: list[str], cells: int) -> list[int | None]:
    numbers = [tile_number(token) for token in tokens]
    if BLANK in numbers:
        return numbers
    # With no blank, the highest number stands for it; so does a B or an E where it cannot be hex.
    letters = [token for token in tokens if not token.isdecimal()]
    initial = letters in (["b"], ["e"]) and (cells <= 10 or "10" in tokens)
    if initial:
        return [BLANK if token in letters else number for token, number in zip(tokens, numbers, strict=True)]
    return [BLANK if number == cells else number for number in numbers]


def _with_blank(lines: Sequence[Line], size: Size | None) -> Rows:
    """The rows, with an empty cell as the blank. Where the blank is written out, empty cells are spacing."""
    rows = [list(line.tokens) for line in lines]
    tokens = joined(rows)
    if "0" in tokens:
        return [[token for token in row if token != HOLE] for row in rows] if HOLE in tokens else rows
    if HOLE in tokens:
        return [[token or "0" for token in row] for row in rows]
    if len(lines) == 1:
        line, cells = lines[0], len(tokens) + 1
        if line.in_cells and line.spans and (cells == size.cells if size else isqrt(cells) ** 2 == cells > 4):
            before, after = line.spans[0][0] > 0, line.room > line.spans[-1][1]
            return rows if before == after else [["0", *tokens] if before else [*tokens, "0"]]
        return rows
    width = max(map(len, rows))
    short = [at for at, row in enumerate(rows) if len(row) < width]
    if len(short) == 1 and len(tokens) == len(rows) * width - 1:
        column = _empty_column(lines, short[0], width)
        if column is not None:
            rows[short[0]].insert(column, "0")
    return rows


def _empty_column(lines: Sequence[Line], short: int, width: int) -> int | None:
    """The one column in which a short row has nothing, if the rows line up well enough to tell."""
    full = [line.spans for at, line in enumerate(lines) if at != short]
    if not all(line.spans for line in lines):
        return None
    columns = [(min(a for a, _ in spans), max(b for _, b in spans)) for spans in zip(*full, strict=True)]
    under = [
        [at for at, (a, b) in enumerate(columns) if start < b and a < end]
        for start, end in lines[short].spans
    ]
    empty = set(range(width)) - {at for found in under for at in found}
    if any(len(found) != 1 for found in under) or len(empty) != 1:
        return None
    column = empty.pop()
    line = lines[short]
    if line.in_cells:
        return column if column < width - 1 or line.room > columns[-1][0] else None
    # `4 6` lines up under `1 2 3` too. Only a stretch of spaces shows that an empty cell is meant.
    if column < width - 1:
        left = line.spans[column - 1][1] if column else -1
        return column if line.spans[column][0] - left >= 3 else None
    padded = any(b[0] - a[1] > 1 for spans in (line.spans, *full) for a, b in pairwise(spans))
    return column if padded or line.room > line.spans[-1][1] + 1 else None


def _unfolded(tokens: list[str], size: Size | None) -> str:
    cells = len(tokens)
    if cells > MAX_SIDE**2:
        return f"the board has more cells than the limit of {MAX_SIDE}x{MAX_SIDE}"
    side = max(2, round(cells**0.5))
    wanted = size.cells if size else side * side
    if cells == 8 == wanted - 1 and "0" not in tokens:
        return "there are 8 digits and no blank: write it as 0 (a spreadsheet drops a leading 0)"
    shapes = [rows for rows in range(2, isqrt(cells) + 1) if cells % rows == 0]
    if shapes and not size and is_whole(tokens) and "0" in tokens:
        shape = f"{shapes[-1]}x{cells // shapes[-1]}"
        lost = f"; or it is {side}x{side}, and {cells} is missing" * (cells == wanted - 1)
        return (
            f"{cells} cells on one line do not show the shape: "
            f"add --size {shape} (rows x columns), or put / between rows{lost}"
        )
    near = abs(cells - wanted) <= 2
    return (
        f"there {'is 1 cell' if cells == 1 else f'are {cells} cells'}, "
        f"and a {size or f'{side}x{side}'} board has {wanted}" + (_faults(tokens, wanted) if near else "")
    )


def _faults(tokens: list[str], cells: int) -> str:
    tiles = [number for number in _numbers(tokens, cells) if number is not None]
    reason, _ = tile_faults(tiles, likely_tiles(set(tiles), cells), None)
    return f": {reason}" if reason else ""


def _doubt(reason: str, rows: Rows, cells: Sequence[int] = ()) -> Doubt:
    if sum(map(len, rows)) > MAX_SIDE**2:
        return Doubt(reason)
    shown = (tuple(_shown(token) for token in row) for row in rows)
    return Doubt(reason, tuple(shown), tuple(cells))


def _shown(token: str) -> str:
    number = tile_number(token)
    if number is not None and number <= MAX_TILE:
        return str(number)
    return token if token.endswith("?") and token[:-1].isdecimal() else "?"
