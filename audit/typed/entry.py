"""What the trial log and the page need to know about typed text."""

from collections.abc import Sequence

from audit.puzzle.board import BLANK, Board, Size
from audit.readings.values import Doubt
from audit.typed.boards import assemble, not_a_board
from audit.typed.decoding import HEAD_BYTES, decode, refuse_binary
from audit.typed.hints import Hints
from audit.typed.scanner.lines import boards_in
from audit.typed.spelling import normalise, numbered, tile_token
from audit.typed.tables.columns import find_header
from audit.typed.tables.text_tables import header_in, records_in

_HEX_CELLS = 16  # a tile by itself is read as on a board of this many cells


def exactly_as_written(text: str, shape: Size | None = None) -> Board | Doubt:
    """Parse a corrected board. Only 0 or a mark is the blank, so that an image with none gains none."""
    grids = boards_in(text)
    return (
        assemble(grids[0], Hints(blank=BLANK).with_shape(shape))[0]
        if len(grids) == 1
        else Doubt(not_a_board(text))
    )


def tile_of(text: str) -> int | None:
    """One typed tile's number, with 0 for any way to write the blank."""
    return numbered(["1", tile_token(normalise(text).strip()) or "?"], _HEX_CELLS, BLANK)[0][1]


def tiles_in_row(text: str) -> list[int | None] | None:
    """The tiles of a text that is one row with no row breaks, with None for a tile in doubt."""
    match boards_in(text):
        case [[tiles]]:
            return numbered(tiles, max(_HEX_CELLS, len(tiles)), BLANK)[0]
    return None


def column_roles(cells: Sequence[str]) -> dict[str, int] | None:
    """Map each role, such as `board` or `note`, to its first column. None if the cells are no header."""
    header = find_header(cells)
    return (
        {role: columns[0] for role, columns in header.roles.items()}
        if header and len(header.roles) > 0
        else None
    )


def split_table(data: bytes) -> tuple[list[list[str]], str]:
    """Every record of a CSV file, titles and empty lines included, and its separator."""
    refuse_binary(data[:HEAD_BYTES])
    lines = decode(data).removesuffix("\n").split("\n")
    separator = next((found[1] for found in map(header_in, lines) if found), ",")
    return [*records_in(lines, separator)], separator
