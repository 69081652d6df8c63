"""Numbers that are not tiles: a size above a grid, and columns of numbers beside the boards."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from math import isqrt

from audit.puzzle.board import MAX_SIDE, Size
from audit.typed.items import Item, Tiles, Words
from audit.typed.lines import Line
from audit.typed.strips import Strip
from audit.typed.tokens import HOLE, is_whole, tile_number

_LOOK_AHEAD = 1000  # items
_VOTERS = 50  # lines of each length
_MOST_BEFORE, _MOST_BESIDE = 3, 6  # numbers

Window = tuple[int, int]  # where the tiles start and stop in a line


def without_numbering(items: Iterable[Item], size: Size | None) -> Iterator[Item]:
    return _without_headings(_without_side_columns(iter(items), size))


def _flat(item: Item | None) -> Line | None:
    if isinstance(item, Tiles) and len(item.strip.lines) == 1 and not item.closes:
        return item.strip.lines[0]
    return None


def _without_side_columns(items: Iterator[Item], size: Size | None) -> Iterator[Item]:
    """One line cannot tell a serial number from a slip. Most lines of a file, agreeing, can."""
    lines_of: defaultdict[int, list[list[str]]] = defaultdict(list)
    window_of: dict[int, Window | None] = {}
    next_serial, lead = 1, 0
    while batch := list(islice(items, _LOOK_AHEAD)):
        _drop_serials_before_rows([item.strip for item in batch if isinstance(item, Tiles)])
        lines = [line for line in map(_flat, batch) if line]
        for line in lines:
            if len(voters := lines_of[len(line.tokens)]) < _VOTERS:
                voters.append(line.tokens)
                window_of.pop(len(line.tokens), None)
        for length in lines_of.keys() - window_of.keys():
            window_of[length] = _window(lines_of[length], size)
        lead = max([lead, *(window[0] for window in window_of.values() if window)])
        for line in lines:
            serial = tile_number(line.tokens[0])
            # In a numbered list, a line that has lost a tile must not make it up with its number.
            in_turn = serial == next_serial or (serial == 0 and next_serial == 1)
            start, stop = window_of[len(line.tokens)] or (lead * in_turn, len(line.tokens))
            if 1 < stop - start < len(line.tokens):
                line.spans = [(a - start, b - start) for a, b in line.spans[start:stop]] * line.in_cells
                line.tokens, line.room = line.tokens[start:stop], line.room - start
                next_serial = (serial or 0) + 1
        yield from batch


def _drop_serials_before_rows(strips: list[Strip]) -> None:
    """In `1 3 1 2/4 0 6/7 8 5`, the serial number shows as a first row that is one too long."""
    with_rows = [strip for strip in strips if len(strip.lines) > 1]
    numbered = sum(len(strip.lines[0].tokens) == len(strip.lines[1].tokens) + 1 for strip in with_rows)
    if numbered > max(1, len(with_rows) / 2):
        for strip in with_rows:
            strip.lines[0] = Line(strip.lines[0].tokens[1:])


def _window(lines: list[list[str]], size: Size | None) -> Window | None:
    length = len(lines[0])
    cells = size.cells if size else isqrt(length - 1) ** 2
    if not 0 < length - cells <= _MOST_BESIDE:
        return None
    starts = range(min(length - cells, _MOST_BEFORE) + 1)
    votes = Counter(
        {(at, at + cells): sum(is_whole(line[at : at + cells]) for line in lines) for at in starts}
    )
    (window, best), (_, second) = votes.most_common(2)
    as_they_stand = sum(is_whole(line) for line in lines)
    return window if best > max(1, second, 2 * as_they_stand, len(lines) / 2) else None


def _without_headings(items: Iterable[Item]) -> Iterator[Item]:
    """A line of one number, or of two that give the next line's width, heads a board and is no part of it."""
    held: list[Item] = []
    width_before = 0
    for item in items:
        line = _flat(item)
        if held and isinstance(item, Words) and item.quiet:
            held.append(item)
            continue
        if held:
            yield from _heading(held, item, width_before)
            width_before, held = len(getattr(_flat(held[0]), "tokens", ())), []
        if line and len(line.tokens) <= 2 and HOLE not in line.tokens:
            held = [item]
        else:
            width_before = len(line.tokens) if line else 0
            yield item
    if held:
        yield from _heading(held, None, width_before)


def _heading(held: list[Item], following: Item | None, width_before: int) -> list[Item]:
    heading, line, below = held[0], _flat(held[0]), _flat(following)
    assert isinstance(heading, Tiles) and line
    width = len(below.tokens) if below else 0
    rows, cols = (tile_number(token) or 0 for token in (line.tokens[0], line.tokens[-1]))
    states_size = min(rows, cols) >= 2 and max(rows, cols) <= MAX_SIDE and width in (cols, rows * cols)
    if len(line.tokens) == 2 and (width == 2 or width_before or line.in_cells or not states_size):
        return held
    if len(line.tokens) == 1 and line.in_cells and 2 in (width, width_before) and line.room <= 3:
        return held  # the row of a narrow grid, beside its empty cell
    if states_size and isinstance(following, Tiles) and (len(line.tokens) == 2 or width == cols):
        following.size, following.opens = following.size or Size(rows, cols), True
        return []
    return [Words(heading.place, " ".join(line.tokens)), *held[1:]]
