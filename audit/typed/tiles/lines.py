"""Part a run of tiles into rows, and note where in its row each tile stands."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from audit.typed.tiles.tokens import HOLE, is_square

_ROW_BREAK = re.compile(r"[\])}][^\])}]*[\[({]|[/;|\\\n]")
_CLOSING = re.compile(r"[\])}]")
_CELL_SEPARATORS = "\t|;,"


class Word(NamedTuple):
    text: str
    start: int
    end: int
    token: str | None


@dataclass(slots=True)
class Line:
    """One row of tiles, with the stretch of the page or the cell that each stands in."""

    tokens: list[str]
    spans: list[tuple[int, int]] = field(default_factory=list)
    room: int = 0  # where the row ends, in the same unit
    in_cells: bool = False


def lines_of(run: list[Word], text: str) -> list[Line]:
    gaps = [text[before.end : after.start] for before, after in pairwise(run)]
    breaks = _row_breaks(gaps)
    inner = [gap for at, gap in enumerate(gaps) if at not in breaks] or [text]
    separator = next((mark for mark in _CELL_SEPARATORS if all(mark in gap for gap in inner)), None)
    edges = [0, *(run[at].end + _break_offset(gaps[at], separator) for at in sorted(breaks)), len(text)]
    starts = [0, *(at + 1 for at in sorted(breaks)), len(run)]
    return [
        _line(run[first:last], text, left, right, separator)
        for (first, last), (left, right) in zip(pairwise(starts), pairwise(edges), strict=True)
    ]


def _row_breaks(gaps: list[str]) -> set[int]:
    """The gaps that end a row: those of a stronger kind, or of a rarer kind that is evenly spaced."""
    if len(set(gaps)) < 2:
        return set()
    kinds = [_kind(gap) for gap in gaps]
    tally = Counter(kinds)
    if len(tally) < 2:
        return set()
    strongest = min(tally, key="]\n/\\;|,\t ".index)
    chosen = strongest if strongest not in ",\t " else tally.most_common()[-1][0]
    breaks = {at for at, kind in enumerate(kinds) if kind == chosen}
    cells, rows = len(gaps) + 1, len(breaks) + 1
    regular = cells % rows == 0 and all((at + 1) % (cells // rows) == 0 for at in breaks)
    plausible = regular and cells >= 6 and (rows * rows == cells or not is_square(cells))
    return breaks if strongest not in ",\t " or plausible else set()


@lru_cache(maxsize=256)
def _kind(gap: str) -> str:
    if (found := _ROW_BREAK.search(gap)) and len(found[0]) > 1:
        return "]"
    return next((mark for mark in "\n/\\;|,\t" if mark in gap), " ")


def _break_offset(gap: str, separator: str | None) -> int:
    found = _ROW_BREAK.search(gap.replace(separator, " ") if separator else gap)
    return found.end() if found else len(gap)


def _line(run: list[Word], text: str, left: int, right: int, separator: str | None) -> Line:
    tokens = [word.token or word.text for word in run]
    if separator is None:
        return Line(tokens, [(word.start - left, word.end - left) for word in run], right - left)
    # Bars frame a row, and a comma after a bracket parts two rows: neither makes a cell.
    bracket = max(text.rfind(mark, left, run[0].start) for mark in "[({")
    left = max(left, bracket + 1)
    closed = _CLOSING.search(text, run[-1].end, right)
    right = closed.start() if closed else right
    row = text[left:right].strip()
    framed = separator == "|" and row.startswith("|") and row.endswith("|")
    line, cell, counted = Line([], in_cells=True), -framed, left
    for word, token in zip(run, tokens, strict=True):
        step = text.count(separator, counted, word.start)
        holes = range(cell + 1, cell + step) if line.tokens else range(0)
        cell, counted = cell + step, word.start
        line.tokens += [*(HOLE for _ in holes), token]
        line.spans += [(at, at + 1) for at in (*holes, cell)]
    line.room = cell + 1 + text.count(separator, counted, right) - framed
    return line
