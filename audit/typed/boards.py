"""Make rows of tiles into a board, or say why they are not one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from math import isqrt

from audit.messages import Message, Plural, clauses, quoted
from audit.messages import joined as joined_by
from audit.puzzle.board import BLANK, MAX_SIDE, MAX_TILE, Board, Size
from audit.puzzle.tileset import explain_tiles, likely_tiles
from audit.readings.values import TYPED, Detail, Doubt, Guess, Labels
from audit.typed.hints import Hints
from audit.typed.spelling import has_blank, is_whole, joined, numbered

Rows = list[list[str]]

_ONE_ROW = Message("typed-one-row", "four tiles with no blank are more likely one row than a 2x2 board")
_LOST_ZERO = Message(
    "typed-lost-zero", "there are 8 digits and no blank: write it as 0 (a spreadsheet drops a leading 0)"
)
_TOO_LARGE = Message("typed-size-limit", "a board is from 2x2 to the limit of {most}x{most}", most=MAX_SIDE)


def assemble(rows: Rows, hints: Hints, stated: Size | None = None) -> tuple[Board | Doubt, Detail]:
    """The board in these rows, with its labels and guesses. `stated` is a size that is written beside it."""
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
            return _doubt(_why_no_shape(tokens, hints.size or stated, hints), rows), TYPED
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
    if hints.blank is None and BLANK in numbers and tokens[numbers.index(BLANK)] == str(found.cells):
        guesses.add(Guess.HIGHEST)
    return result, Detail(guesses=frozenset(guesses if isinstance(result, Board) else ()), as_shown=labels)


def not_a_board(text: str) -> Message:
    return Message("typed-not-a-board", "{text} is not a board", text=quoted(text.strip()))


def with_extras(row: Detail, own: Detail) -> Detail:
    """A row's detail, plus the guesses and tile labels that came from reading its board."""
    guesses = row.guesses | own.guesses
    return replace(row, guesses=guesses, as_shown=row.as_shown or own.as_shown)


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


def _why_no_shape(tokens: list[str], size: Size | None, hints: Hints) -> Message:
    """Explain why tiles written on one line cannot be split into the rows of a board."""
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
    """Add the repeated and missing tiles, if there are any, to a reason."""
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
