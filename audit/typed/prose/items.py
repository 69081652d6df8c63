"""What a line of prose turns out to be: tiles, or words."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from audit.puzzle.board import Size
from audit.typed.decoding import long_cells
from audit.typed.tiles.labels import TOTAL
from audit.typed.tiles.lines import Line
from audit.typed.tiles.strips import Strip, as_one, find_strips
from audit.typed.tiles.tokens import has_blank, is_whole, normalise

SEPARATORS = "\t|;,、，"
RULE = re.compile(r"(?=(?:.*?[-=─━═]){2})[-=\s|+:─-╿]*")
_FEWEST_IN_A_BOARD_CELL = 4


@dataclass(slots=True)
class Tiles:
    line: int
    text: str
    strip: Strip
    alone: bool = False  # a board by itself, and no row of a grid
    beside: bool = False  # its grid was drawn beside another
    size: Size | None = None  # as stated above it

    @property
    def row(self) -> Line | None:
        """Its tiles, if they may be a row of a grid, or a board with no row breaks."""
        return None if self.alone else self.strip.lines[0]


@dataclass(slots=True)
class Words:
    """A line with no tiles. A quiet one, which is empty or a comment, may stand inside a grid."""

    line: int
    text: str
    quiet: bool = False


Item = Tiles | Words


def items_in(line: int, written: str, beside: bool = False) -> Iterator[Item]:
    if not (text := normalise(written).strip()):
        yield Words(line, "", quiet=True)
        return
    if RULE.fullmatch(text):
        return  # a drawn line parts rows as often as it parts boards, so it says nothing
    strips = _strips(written)
    if not strips or (TOTAL.match(text) and not is_whole(strips[0].tokens)):
        quiet = text.startswith(("#", "//", "```", "~~~")) or not text.strip(" \t,;|\"'[](){}")
        yield Words(line, text.strip(" \t,;|\"'"), quiet)
        return
    has_a_board = any(len(strip.tokens) >= 9 and is_whole(strip.tokens) for strip in strips)
    if not has_a_board and not all(is_whole(s.tokens) or re.search(r"[^\W\d]", s.label) for s in strips[1:]):
        strips = [as_one(strips)]
    for strip in strips:
        if len(strip.lines) > 1 and all(is_whole(r.tokens) and has_blank(r.tokens) for r in strip.lines):
            for at, row in enumerate(strip.lines):
                yield Tiles(line, text, Strip([row], "" if at else strip.label, strip.note), alone=True)
        else:
            # No row of a grid so narrow is mostly of long numbers: these are a solver's counts.
            counts = 2 * sum(len(token) > 2 for token in strip.tokens) > len(strip.tokens) < 6
            yield Tiles(line, text, strip, len(strip.lines) > 1 or len(strips) > 1 or counts, beside)


def cells_of(text: str) -> tuple[list[str], str]:
    """A line's cells, by the strongest separator outside its quotes; and that separator."""
    unquoted = re.sub(r'"[^"]*"', "", text)
    separator = next((mark for mark in SEPARATORS if mark in unquoted), "")
    if not separator or '"' not in text:
        return text.split(separator) if separator else [text], separator
    with long_cells():
        return next(csv.reader([text], delimiter=separator, skipinitialspace=True)), separator


def _strips(text: str) -> list[Strip]:
    """The cells that each hold a board by themselves, or else what the whole line holds."""
    cells, _ = cells_of(text)
    across = find_strips("\t".join(cells) if '"' in text and len(cells) > 1 and "[" not in text else text)
    inside = [(cell, s) for cell in cells if len(cell) > 6 and len(cells) > 1 for s in find_strips(cell)]
    large = [(cell, strip) for cell, strip in inside if len(strip.tokens) >= _FEWEST_IN_A_BOARD_CELL]
    if not large or all(len(strip.tokens) <= max(len(s.tokens) for _, s in large) for strip in across):
        return across
    short_rows = any(re.fullmatch(r"\W*\d+\W+\d+(\W+\d+)?\W*", cell) for cell in cells)
    if all(is_whole(strip.tokens) for _, strip in large) or (len(large) == 1 and not short_rows):
        before = text[: max(text.find(large[0][0]), 0)]
        return [replace(large[0][1], label=before + large[0][1].label), *(strip for _, strip in large[1:])]
    return across
