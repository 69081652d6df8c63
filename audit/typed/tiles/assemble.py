"""Make rows of tiles into a board, or say why they are not one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from math import isqrt

from audit.messages import Message, Plural, clauses, quoted
from audit.messages import joined as joined_by
from audit.puzzle.board import BLANK, MAX_SIDE, MAX_TILE, Board, Size
from audit.puzzle.tileset import explain_tiles, likely_tiles
from audit.readings.values import TYPED, Detail, Doubt, Guess, Labels
from audit.typed.tiles.hints import Hints
from audit.typed.tiles.lines import Line
from audit.typed.tiles.tokens import HOLE, MARK, has_blank, is_whole, joined, numbered

Rows = list[list[str]]

_ONE_ROW = Message("typed-one-row", "four tiles with no blank are more likely one row than a 2x2 board")
_LOST_ZERO = Message(
    "typed-lost-zero", "there are 8 digits and no blank: write it as 0 (a spreadsheet drops a leading 0)"
)
_TOO_LARGE = Message("typed-size-limit", "a board is from 2x2 to the limit of {most}x{most}", most=MAX_SIDE)


def assemble(lines: Sequence[Line], hints: Hints, stated: Size | None = None) -> tuple[Board | Doubt, Detail]:
    """The board in these lines, with its labels and guesses. `stated` is a size that is written beside it."""
    rows = _with_blank(lines, hints.size or stated)
    tokens, guesses = joined(rows), set[Guess]()
    if len(tokens) > (MAX_SIDE + 1) ** 2:
        return Doubt(_TOO_LARGE), TYPED
    if len(rows) == 1:
        given = hints.size or hints.folds.get(len(tokens))
        if given and stated in hints.either_way and stated == Size(given.cols, given.rows):
            stated = None  # the user says that it gives the width first
        side = isqrt(len(tokens))
        square = Size(side, side) if side * side == len(tokens) and 2 <= side <= MAX_SIDE else None
        shown = stated or hints.shapes.get(len(tokens))
        shape = given or shown or square
        if shape is None or shape.cells != len(tokens):
            return _doubt(_unfolded(tokens, hints.size or stated, hints), rows), TYPED
        if not (given or stated) and sorted(tokens) == ["1", "2", "3", "4"]:
            return _doubt(_ONE_ROW, [["?", *tokens]]), TYPED
        if not given and (not shown or (shown in hints.either_way and shown != square)):
            guesses.add(Guess.ROWS_FIRST if shown else Guess.SQUARE)
        rows = [tokens[start : start + shape.cols] for start in range(0, len(tokens), shape.cols)]

    width = Counter(map(len, rows)).most_common(1)[0][0]
    if odd := next((number for number, row in enumerate(rows, 1) if len(row) != width), None):
        ragged = Plural(
            "typed-ragged",
            "row {row} has {n} cell, not {width}",
            "row {row} has {n} cells, not {width}",
            n=len(rows[odd - 1]),
            row=odd,
            width=width,
        )
        return _doubt(_with_faults(ragged, tokens, len(rows) * width, hints), rows), TYPED
    if width < 2 or max(len(rows), width) > MAX_SIDE:
        return Doubt(_TOO_LARGE), TYPED
    found, size = Size(len(rows), width), hints.size or stated
    if other := next((wanted for wanted in (size, stated) if wanted and wanted != found), None):
        sizes = (found, other) if other is size else (stated, size)
        differ = Message("typed-other-size", "the board is {a}, and {b} was stated", a=sizes[0], b=sizes[1])
        return _doubt(differ, rows, range(found.cells)), TYPED
    numbers, labels = numbered(tokens, found.cells, hints.blank)
    result = _board(rows, numbers, labels, found, hints)
    if hints.blank is None and not labels:
        guesses.add(Guess.NUMBERING)
    return result, Detail(guesses=frozenset(guesses if isinstance(result, Board) else ()), as_shown=labels)


def in_doubt(board: Board, reason: Message) -> Doubt:
    """A sound board that must not be judged."""
    return Doubt(reason, board.labels, tuple(range(board.size.cells)))


def not_a_board(text: str) -> Message:
    return Message("typed-not-a-board", "{text} is not a board", text=quoted(text.strip()))


def with_extras(row: Detail, own: Detail, note: str = "") -> Detail:
    """A row's detail, with what came with its board's own text."""
    guesses = row.guesses | own.guesses
    return replace(row, guesses=guesses, note=row.note or note, as_shown=row.as_shown or own.as_shown)


def _board(rows: Rows, numbers: list[int | None], labels: Labels, size: Size, hints: Hints) -> Board | Doubt:
    tokens = joined(rows)
    if unsure := [cell for cell, number in enumerate(numbers) if number is None or number > MAX_TILE]:
        place, token = size.place(unsure[0]), tokens[unsure[0]]
        if token.endswith("?"):
            what = Message("typed-marked", "{place} is marked as doubtful", place=place)
        else:
            what = Message(
                "typed-no-tile", "{place} is {text}, which is not a tile", place=place, text=quoted(token)
            )
        return _doubt(_with_faults(what, tokens, size.cells, hints), rows, unsure, numbers)
    tiles = [number for number in numbers if number is not None]
    if len(set(tiles)) == len(tiles) and BLANK in tiles:
        return Board(size, tuple(tiles))
    reason, cells = explain_tiles(tiles, likely_tiles(set(tiles), size.cells), size, labels)
    return _doubt(reason, rows, cells, numbers)


def _with_blank(lines: Sequence[Line], size: Size | None) -> Rows:
    """The rows, with an empty cell as the blank. Where the blank is written out, empty cells are spacing."""
    rows = [list(line.tokens) for line in lines]
    tokens = joined(rows)
    if has_blank(tokens):
        return [[token for token in row if token != HOLE] for row in rows]
    if HOLE in tokens:
        return [[token or MARK for token in row] for row in rows]
    if len(lines) == 1:
        line, cells = lines[0], len(tokens) + 1
        if line.in_cells and line.spans and (cells == size.cells if size else isqrt(cells) ** 2 == cells > 4):
            before, after = line.spans[0][0] > 0, line.room > line.spans[-1][1]
            return rows if before == after else [[MARK, *tokens] if before else [*tokens, MARK]]
        return rows
    width = max(map(len, rows))
    short = [at for at, row in enumerate(rows) if len(row) < width]
    if len(short) == 1 and len(tokens) == len(rows) * width - 1:
        column = _empty_column(lines, short[0], width)
        if column is not None:
            rows[short[0]].insert(column, MARK)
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


def _unfolded(tokens: list[str], size: Size | None, hints: Hints) -> Message:
    cells = len(tokens)
    side = max(2, round(cells**0.5))
    wanted = size.cells if size else side * side
    if cells > MAX_SIDE**2:
        return _TOO_LARGE
    if cells == 8 == wanted - 1 and not has_blank(tokens):
        return _LOST_ZERO
    shapes = [rows for rows in range(2, isqrt(cells) + 1) if cells % rows == 0]
    if shapes and not size and is_whole(tokens) and has_blank(tokens):
        no_shape = Message(
            "typed-no-shape",
            "{n} cells on one line do not show the shape: "
            "add --size {shape} (rows x columns), or put / between rows",
            n=cells,
            shape=f"{shapes[-1]}x{cells // shapes[-1]}",
        )
        lost = Message(
            "typed-or-lost", "or it is {side}x{side}, and {tile} is missing", side=side, tile=cells
        )
        return clauses(no_shape, lost if cells == wanted - 1 else None)
    count = Plural(
        "typed-cell-count",
        "there is {n} cell, and a {size} board has {wanted}",
        "there are {n} cells, and a {size} board has {wanted}",
        n=cells,
        size=size or f"{side}x{side}",
        wanted=wanted,
    )
    return _with_faults(count, tokens, wanted, hints) if abs(cells - wanted) <= 2 else count


def _with_faults(reason: Message, tokens: list[str], cells: int, hints: Hints) -> Message:
    numbers, labels = numbered(tokens, cells, hints.blank)
    tiles = [number for number in numbers if number is not None]
    if sorted(tiles) == [BLANK, *(expected := likely_tiles(set(tiles), cells))]:
        return reason
    return joined_by(": ", reason, explain_tiles(tiles, expected, None, labels)[0])


def _doubt(
    reason: Message, rows: Rows, cells: Sequence[int] = (), numbers: Sequence[int | None] = ()
) -> Doubt:
    tokens = joined(rows)
    shown = map(_shown, tokens, numbers or numbered(tokens, max(len(tokens), 16), BLANK)[0])
    return Doubt(reason, tuple(tuple(next(shown) for _ in row) for row in rows), tuple(cells))


def _shown(token: str, number: int | None) -> str:
    if number is not None and number <= MAX_TILE:
        return str(number)
    return token if token.endswith("?") and token[:-1].isdecimal() else "?"
