"""Stack rows into boards.

A board holds each tile once. So a row goes on with the board above it when its tiles are mostly new, and
starts another when they have mostly been seen. That holds with or without empty lines, for one board a
line as for grids, and with a typo in either.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, pairwise, permutations

from audit.puzzle.board import MAX_SIDE, Size
from audit.typed.scanner.lines import Line, TileRun
from audit.typed.scanner.runs import Token, TokenRun, tiles_in
from audit.typed.scanner.side_by_side import one_under_another
from audit.typed.sizes import size_of
from audit.typed.spelling import HOLE, has_blank, is_square, is_whole, joined


@dataclass
class Block:
    """The runs of tiles that may together make one board."""

    tile_runs: list[TileRun]
    size: Size | None = None  # as the numbers above it state

    @property
    def first(self) -> TileRun:
        return self.tile_runs[0]

    @property
    def rows(self) -> list[TokenRun]:
        return [row for tile_run in self.tile_runs for row in tile_run.run.rows]

    @cached_property
    def grid(self) -> list[list[str]]:
        """Its tiles. A long line that was wrapped is one row."""
        grid = tiles_in(self.rows)
        tiles, widths = joined(grid), [*map(len, grid)]
        is_wrapped = len(self.tile_runs) > 1 and {*widths[:-1]} == {widths[0]} and widths[0] > widths[-1]
        return (
            [tiles] if is_wrapped and is_square(len(tiles)) and has_blank(tiles) and is_whole(tiles) else grid
        )

    @cached_property
    def tiles(self) -> list[str]:
        return joined(self.grid)

    @property
    def width(self) -> int:
        return max(map(len, self.grid))

    @property
    def rests_on_spacing(self) -> bool:
        """Whether its blank is not written, and only the spaces in its rows show where that is."""
        rows = self.rows
        return len(rows) > 1 and not (rows[0].separator or has_blank(joined(row.tiles for row in rows)))

    @property
    def is_square(self) -> bool:
        return len(self.grid) == self.width > 2

    @cached_property
    def is_whole(self) -> bool:
        return is_whole(self.tiles) and len({*map(len, self.grid)}) == 1


def records(lines: Iterable[Line]) -> Iterator[tuple[Line, list[Block]]]:
    """Yield each line with the blocks that begin on it. A line that only continues a block is skipped."""
    for paragraph in _paragraphs(lines):
        empty = {line.number for line in paragraph if not line.text}
        blocks = [block for rows in one_under_another(paragraph) for block in _stacked(rows, empty)]
        blocks.sort(key=lambda block: block.first.line)
        begin_on = {number: [*some] for number, some in groupby(blocks, lambda block: block.first.line)}
        for line in paragraph:
            if line.number in begin_on or not line.tile_runs:
                yield line, begin_on.get(line.number, [])


def _paragraphs(lines: Iterable[Line]) -> Iterator[list[Line]]:
    """The lines in groups that no board crosses."""
    group: list[Line] = []
    for line in lines:
        if group and _separates_boards(group, line):
            yield group
            group = []
        group.append(line)
    yield group


def _separates_boards(above: Sequence[Line], line: Line) -> bool:
    has_words = any(not (one.tile_runs or one.is_empty_or_comment) for one in (above[-1], line))
    ends_a_grid = not line.text and len(above) > 1 and all(one.tile_runs for one in above[-2:])
    are_boards = line.holds_a_board and above[-1].holds_a_board
    return has_words or ends_a_grid or are_boards or line.number == above[-1].number


def _stacked(lines: Sequence[Sequence[TileRun]], empty: set[int]) -> Iterator[Block]:
    """Stack the runs of consecutive lines into blocks. A row is a one-row run that is alone on its line."""
    for are_rows, some in groupby(lines, lambda line: len(line) == 1 == len(line[0].run.rows)):
        if not are_rows:
            yield from (Block([tile_run]) for line in some for tile_run in line)
            continue
        rows, at, blocks = _split_short_rows([line[0] for line in some]), 0, list[Block]()
        while at < len(rows):
            block = _block_at(rows, at, empty)
            if at + 1 < len(rows) and (len(rows[at].run.tokens) <= 3 or not block.is_whole):
                below = _block_at(rows, at + 1, empty)
                if size := _size_in_header(block, below):
                    block, at = replace(below, size=size), at + 1
                elif below.is_whole and below.is_square and not (block.is_whole or block.is_square):
                    block = Block([rows[at]])  # a stray line above a sound grid
            at += len(block.tile_runs)
            if blocks and _are_one_damaged_board(blocks[-1], block):
                block = Block([*blocks.pop().tile_runs, *block.tile_runs])
            blocks.append(block)
        yield from blocks


def _split_short_rows(rows: list[TileRun]) -> list[TileRun]:
    """Split a number such as `87` into two tiles, if a row next to it has no separators."""
    for row, other in (*pairwise(rows), *pairwise(rows[::-1])):
        if other.run.is_compact and re.fullmatch(r"\d\d", row.cell.text.strip()):
            places = enumerate(row.cell.text.strip(), row.run.tokens[0].start)
            row.run = TokenRun([Token(tile, at, at + 1) for at, tile in places], row.run.plain)
    return rows


def _block_at(rows: Sequence[TileRun], at: int, empty: set[int]) -> Block:
    """The block that starts at row `at`. `empty` holds the numbers of the empty lines."""
    taken, seen, width = [rows[at]], {*rows[at].run.tiles}, len(rows[at].run.tokens)
    spacing = set[bool]()  # an empty line stands inside a grid only if one stands under each of its rows
    for row in rows[at + 1 : at + MAX_SIDE + 1]:
        new, difference = {*row.run.tiles} - {HOLE, "?"}, abs(len(row.run.tokens) - width)
        repeated, is_spaced = len(new & seen), row.line - 1 in empty
        spacing.add(is_spaced)
        if 2 * repeated > min(len(new), len(seen)) or len(spacing) > 1 or (is_spaced and repeated):
            break
        if len(taken) == width and not Block([*taken, row]).is_whole and _ends_here(taken, row):
            break
        if difference > 1 or width + difference == 1 or row.run.is_compact != taken[0].run.is_compact:
            taken += [row] * (not is_spaced and Block([*taken, row]).is_whole)
            break
        taken.append(row)
        seen |= new
        width = max(width, len(row.run.tokens))
    is_a_line_with_extras = len(taken) <= 3 and width >= 8 and any(row.run.is_whole for row in taken)
    return Block(taken[:1] if is_a_line_with_extras and not Block(taken).is_whole else taken)


def _ends_here(taken: list[TileRun], row: TileRun) -> bool:
    """Whether `taken` is a whole board, and `row` is not one more row of it with higher tiles."""
    block, numbers = Block(taken), [int(tile) for tile in row.run.tiles if tile.isdecimal()]
    is_like_its_own = len(row.run.tokens) == block.width and row.line == taken[-1].line + 1
    return block.is_whole and not (is_like_its_own and all(len(block.tiles) <= n < 100 for n in numbers))


def _size_in_header(own: Block, below: Block) -> Size | None:
    """The size that a short line of numbers gives the block under it, as in `3`, `2 3` or `4 3 10`.

    `own` is the block that the line begins if it is a row itself.
    """
    tiles, height, width = own.first.run.tiles, len(below.grid), below.width
    if len(tiles) > 3 or (own.is_whole and len(own.tiles) >= len(below.tiles)):
        return None
    numbers = [int(tile) for tile in tiles if tile.isdecimal()]
    if len(tiles) == 1:
        fits = height > 1 and numbers == [width] and (len(own.grid) == 1 or below.is_whole)
        return size_of(width, width) if fits else None
    if own.is_square and own.width == len(tiles):
        return None  # it is the first row of a damaged square
    for rows, cols in permutations(numbers, 2):
        fits = (rows, cols) == (height, width) or (height, width) == (1, rows * cols)
        if fits and (below.is_whole or rows == cols):
            return size_of(rows, cols)
    is_width_and_count = below.is_whole and len(numbers) == 2 < height == width and width in numbers
    return size_of(width, width) if is_width_and_count else None


def _are_one_damaged_board(above: Block, below: Block) -> bool:
    """Whether two blocks touch, and fit in one square. The top of a damaged grid may be a complete set."""
    if below.first.line != above.tile_runs[-1].line + 1 or below.size or (above.is_whole and below.is_whole):
        return False
    is_a_line = any(len(block.grid) == 1 and block.width >= 8 for block in (above, below))
    fit = (
        abs(above.width - below.width) <= 1 and 2 < len(above.tile_runs) + len(below.tile_runs) <= above.width
    )
    return fit and not is_a_line
