"""A line of the source as the scanner sees it: its words, and its runs of tiles with their labels."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby, islice, zip_longest
from string import ascii_lowercase

from audit.puzzle.board import Size
from audit.typed.labels import TOTAL
from audit.typed.scanner.lexer import is_only_markup, runs_in, split_comment
from audit.typed.scanner.runs import Token, TokenRun, tiles_in
from audit.typed.scanner.sets import SideColumns, cut
from audit.typed.spelling import HOLE, MARK, normalise, tile_token

_LOOK_AHEAD = 200  # lines
_RULE = str.maketrans(dict.fromkeys("-=|+: \t" + "".join(map(chr, range(0x2500, 0x2580)))))
_WORD = re.compile(r"[^\W\d]")


@dataclass(frozen=True, slots=True)
class Column:
    """What a table or a JSON record says about a text."""

    name: str = ""
    tags: str = ""  # the words in the columns that sort the rows into kinds
    holds_boards: bool = False  # whatever is in this column must be a board
    fields: Mapping[str, str] = field(default_factory=dict)  # the cells beside it, by their roles
    width: int = 1  # how many columns hold the board


NO_COLUMN = Column()


@dataclass(eq=False)
class TextCell:
    """A line of text, or one cell of a record."""

    written: str
    text: str  # normalised, and without its comment
    runs: list[TokenRun]
    comment: str = ""
    column: Column = NO_COLUMN

    @cached_property
    def is_marked(self) -> bool:
        """Whether something in it is marked as doubtful, or is a spreadsheet's error."""
        return "?" in self.text

    @staticmethod
    def of(written: str, column: Column = NO_COLUMN) -> "TextCell":
        text, comment = split_comment(normalise(written))
        return TextCell(written, text, runs_in(text), comment, column)


@dataclass
class TileRun:
    """Tiles that may be a board or one row of it, with the words on each side."""

    line: int
    run: TokenRun
    before: str
    after: str
    cell: TextCell


@dataclass
class Line:
    number: int
    cells: list[TextCell]
    is_a_record: bool = False
    is_first: bool = False  # it is the first record of its table
    tile_runs: list[TileRun] = field(default_factory=list)

    @cached_property
    def text(self) -> str:
        text = "\t".join(cell.text + cell.comment for cell in self.cells)
        return text.strip(" \t:" if self.is_a_record else None)

    @property
    def holds_a_board(self) -> bool:
        return any(len(tile_run.run.tokens) > 4 and tile_run.run.is_whole for tile_run in self.tile_runs)

    @property
    def is_empty_or_comment(self) -> bool:
        """Whether it is empty or a comment, so that it may stand inside a grid."""
        return not (self.tile_runs or any(cell.text.strip(" \t,;|\"'[](){}") for cell in self.cells))


def text_line(number: int, text: str) -> Line:
    return Line(number, [TextCell.of("" if text.lstrip().startswith(("```", "~~~")) else text)])


def boards_in(text: str, size: Size | None = None) -> list[list[list[str]]]:
    """The rows of tiles of each run in a text that stands alone, such as a goal."""
    cell = TextCell.of(text)
    runs = _worth_reading([part for run in cell.runs for part in cut(run, None)], cell)
    return [tiles_in(run.rows, size.cells if size else None) for run in runs]


def with_tile_runs(lines: Iterable[Line], size: Size | None) -> Iterator[Line]:
    """Yield each line with its runs filled in. Drawn rules are dropped: they part rows as often as boards."""
    lines = _with_columns_as_lines(line for line in lines if line.is_a_record or not is_a_rule(line.text))
    side_columns = SideColumns(size)
    while batch := [*islice(lines, _LOOK_AHEAD)]:
        side_columns.learn(run for line in batch for cell in line.cells for run in cell.runs)
        for line, below in zip_longest(batch, batch[1:]):
            for cell in () if below and _names_the_columns(line, below) else line.cells:
                runs = [part for run in cell.runs for part in _cut(run, side_columns, size)]
                line.tile_runs += tile_runs_of(line.number, cell, _worth_reading(runs, cell))
            yield line


def tile_runs_of(line: int, cell: TextCell, runs: Sequence[TokenRun]) -> list[TileRun]:
    """Pair each run with the words before it. The last run also gets the words that end the line."""
    ends = [0, *(run.tokens[-1].end for run in runs)]
    after = [""] * (len(runs) - 1) + [cell.text[ends[-1] :] + cell.comment]
    return [
        TileRun(line, run, cell.text[end : run.tokens[0].start], rest, cell)
        for run, end, rest in zip(runs, ends, after, strict=False)
    ]


def is_a_rule(text: str) -> bool:
    return is_only_markup(text) or (not text.translate(_RULE) and sum(map(text.count, "-=─━═")) > 1)


def _with_columns_as_lines(lines: Iterable[Line]) -> Iterator[Line]:
    """Join a column of single tiles, perhaps under the board's width, into one line."""

    def is_one_tile(line: Line) -> bool:
        return not line.is_a_record and len(line.text) < 9 and tile_token(line.text.rstrip(",")) is not None

    for are_tiles, some in groupby(lines, is_one_tile):
        if len(column := [*some] if are_tiles else []) >= 8:
            tiles = [line.text.rstrip(",") for line in column]
            is_under_width = tiles[0].isdecimal() and int(tiles[0]) ** 2 == len(tiles) - 1
            yield text_line(column[0].number, " ".join(tiles[is_under_width:]))
        else:
            yield from column or some  # noqa: B031


def _names_the_columns(line: Line, below: Line) -> bool:
    """Whether a line is a header: `a b c` over a row of numbers, or `0 1 2` over a printed data frame."""
    if not (line.text[:1] in ("0", "a", "A", "|") and below.cells and below.cells[0].runs):
        return False
    names, tiles = re.findall(r"\w+", line.text.lower()), below.cells[0].runs[0].tiles
    if len(names) > 2 and "".join(names) == ascii_lowercase[: len(names)]:
        return all(tile.isdecimal() or tile in (HOLE, MARK) for tile in tiles)
    return names == [*map(str, range(len(tiles) - 1))] and tiles[0] == "0" and line.cells[0].text[:1] == " "


def _cut(run: TokenRun, side_columns: SideColumns, size: Size | None) -> list[TokenRun]:
    """Cut a run where similar lines are cut, unless cutting it by its own tiles gives more boards."""
    own, by_vote = cut(run, size), side_columns.cut(run)
    shown = sum(part.is_whole for part in own) * (len(own) > 1)
    return own if by_vote is None or shown > sum(part.is_whole for part in by_vote) else by_vote


def _worth_reading(runs: list[TokenRun], cell: TextCell) -> list[TokenRun]:
    """Drop the runs that are part of a sentence or a label, or that are statistics about a board."""
    if len(runs) == 1 and not re.search(r"\w", runs[0].lead + runs[0].tail):
        return runs
    if any(run.is_a_board and len(run.tokens) > 4 for run in runs):
        return [run for run in runs if len(run.tokens) >= 8 or (run.is_a_board and len(run.tokens) > 4)]
    kept = [] if TOTAL.match(cell.text[:99]) else [*filter(_may_be_a_row, runs)]
    are_labelled = any(_WORD.search(tile_run.before) for tile_run in tile_runs_of(0, cell, kept)[1:])
    if len(kept) < 2 or are_labelled or all(run.is_a_board for run in kept):
        return kept
    # What is parted only by a stray mark is one damaged board, with a tile in doubt at that place.
    tokens = [token for run in kept for token in (*run.tokens, Token("?", *[run.tokens[-1].end] * 2))]
    return [TokenRun(tokens[:-1], kept[0].plain)]


def _may_be_a_row(run: TokenRun) -> bool:
    if len(run.tokens) < (2 if run.separator or not _WORD.search(run.lead + run.tail) else 3):
        return False
    goes_on = _WORD.search(run.tail) and not run.tail.lstrip().startswith("(")
    is_in_a_sentence = goes_on and len(run.tail.split()) > 1 and _WORD.search(run.lead)
    numbers = sum(tile[:1].isdigit() for tile in run.tiles)
    return numbers >= 5 if is_in_a_sentence else numbers >= 2 or not goes_on
