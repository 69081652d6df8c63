"""What the trial log and the page need to know about typed text."""

from collections.abc import Sequence

from audit.errors import AuditError
from audit.puzzle.board import Board
from audit.readings.values import Doubt
from audit.typed.assemble import assemble
from audit.typed.columns import find_columns
from audit.typed.decode import HEAD_BYTES, decode, refuse_binary
from audit.typed.rows import Refused
from audit.typed.strips import find_strips
from audit.typed.text import header_separator, split_record
from audit.typed.tokens import normalise, tile_number, tile_token


def exactly_as_written(text: str) -> Board | Doubt:
    """A corrected board. Only 0 is the blank: an image that shows none must not gain one."""
    strips = find_strips(text)
    if len(strips) != 1:
        return Doubt("the correction is not a board")
    return assemble(strips[0].lines, None, {}, literal=True)


def tile_of(text: str) -> int | None:
    """One typed tile's number, with 0 for any way to write the blank."""
    return tile_number(tile_token(normalise(text).strip()) or "?")


def tiles_in_row(text: str) -> list[int | None] | None:
    """The tiles of a text that is one row with no row breaks, with None for a tile in doubt."""
    strips = find_strips(text)
    if len(strips) != 1 or len(strips[0].lines) != 1:
        return None
    return [tile_number(token or "0") for token in strips[0].tokens]


def column_roles(cells: Sequence[str]) -> dict[str, int] | None:
    """If these cells are a header: the first column of each role, such as `board`, `goal` or `note`."""
    columns = find_columns(cells)
    return columns and columns.roles


def split_table(data: bytes) -> tuple[list[list[str]], str]:
    """Every record of a CSV file, titles and empty lines included, and its separator."""
    try:
        refuse_binary(data[:HEAD_BYTES])
    except Refused as refusal:
        raise AuditError(str(refusal)) from None
    lines = decode(data).removesuffix("\n").split("\n")
    separator = next(filter(None, map(header_separator, lines)), ",")
    rows, index = [], 0
    while index < len(lines):
        cells, taken = split_record(lines, index, separator)
        rows.append(cells)
        index += taken
    return rows, separator
