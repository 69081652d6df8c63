"""Numbers that are not tiles: a size above a grid, and columns of numbers beside the boards."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby, islice, takewhile
from math import isqrt
from string import ascii_lowercase

from audit.puzzle.board import MAX_SIDE, Size
from audit.typed.prose.items import Item, Tiles, Words
from audit.typed.tiles.labels import size_of
from audit.typed.tiles.lines import Line
from audit.typed.tiles.strips import Strip, quoted_boards
from audit.typed.tiles.tokens import HOLE, MARK, is_whole, joined

_LOOK_AHEAD = 1000  # items
_VOTERS = 50  # lines of each length
_MOST_BEFORE, _MOST_BESIDE = 4, 12  # numbers

Window = tuple[int, int]  # where the tiles start and stop in a line


def without_numbering(items: Iterable[Item], size: Size | None) -> Iterator[Item]:
    apart = (part for item in _one_tile_a_line(items) for part in _boards_in_a_run(item, size))
    return _without_headings(_without_side_columns(apart, size))


def _row(item: Item | None) -> Line | None:
    return item.row if isinstance(item, Tiles) else None


def _one_tile_a_line(items: Iterable[Item]) -> Iterator[Item]:
    """A board that is written downwards, perhaps under its width, as one line."""
    for lone, group in groupby(items, key=lambda item: (row := _row(item)) and len(row.tokens) == 1):
        if not lone:
            yield from group
            continue
        column = [item for item in group if isinstance(item, Tiles)]
        tokens = joined(item.strip.tokens for item in column)
        under_width = tokens[0].isdecimal() and int(tokens[0]) ** 2 == len(tokens) - 1
        whole = any(quoted_boards(" ".join(tokens)))
        yield from [replace(column[0], strip=Strip([Line(tokens[under_width:])]))] if whole else column


def _boards_in_a_run(item: Item, size: Size | None) -> list[Item]:
    """Boards that follow each other with nothing between. After their width, they are a start and a goal."""
    if not isinstance(item, Tiles) or not item.row or len(tokens := item.row.tokens) < 12:
        return [item]
    for lead in range(3):
        for cells in (
            [size.cells] if size else [side * side for side in range(3, isqrt(len(tokens) // 2) + 1)]
        ):
            if len(tokens) >= lead + 2 * cells and (len(tokens) - lead) % cells <= 2:
                boards = [tokens[at : at + cells] for at in range(lead, len(tokens) - cells + 1, cells)]
                if all(map(is_whole, boards)):
                    after_width = len(boards) == 2 and tokens[:lead] == [str(isqrt(cells))]
                    labels = [item.strip.label, *["goal" if after_width else ""] * (len(boards) - 1)]
                    strips = (
                        Strip([Line(board)], label) for board, label in zip(boards, labels, strict=True)
                    )
                    return [replace(item, strip=strip, alone=True) for strip in strips]
    return [item]


def _without_side_columns(items: Iterator[Item], size: Size | None) -> Iterator[Item]:
    """One line cannot tell a serial number from a slip. Most lines of a file, agreeing, can."""
    lines_of: defaultdict[int, list[list[str]]] = defaultdict(list)
    window_of: dict[int, Window | None] = {}
    next_serial, lead = 1, 0
    while batch := list(islice(items, _LOOK_AHEAD)):
        _drop_serials_before_rows([item.strip for item in batch if isinstance(item, Tiles)])
        for line in filter(None, map(_row, batch)):
            if len(voters := lines_of[len(line.tokens)]) < _VOTERS:
                voters.append(line.tokens)
                window_of.pop(len(line.tokens), None)
        for length in lines_of.keys() - window_of.keys():
            window_of[length] = _window(lines_of[length], size)
        lead = max([lead, *(window[0] for window in window_of.values() if window)])
        for item in batch:
            if (row := _row(item)) and lead and row.tokens == list(map(str, range(len(row.tokens)))):
                item = Words(item.line, item.text + ":")  # the numbered header of a printed data frame
            elif row:
                serial = int(row.tokens[0]) if row.tokens[0].isdecimal() else -1
                # In a numbered list, a line that has lost a tile must not make it up with its number.
                in_turn = serial == next_serial or (serial == 0 and next_serial == 1)
                start, stop = window_of[len(row.tokens)] or (lead * in_turn, len(row.tokens))
                if 1 < stop - start < len(row.tokens):
                    row.spans = [(a - start, b - start) for a, b in row.spans[start:stop]] * row.in_cells
                    row.tokens, row.room = row.tokens[start:stop], row.room - start
                    next_serial = serial + 1
            yield item


def _drop_serials_before_rows(strips: list[Strip]) -> None:
    """In `1 3 1 2/4 0 6/7 8 5`, the serial number shows as a first row that is one too long."""
    with_rows = [strip for strip in strips if len(strip.lines) > 1]
    numbered = sum(len(strip.lines[0].tokens) == len(strip.lines[1].tokens) + 1 for strip in with_rows)
    if numbered > max(1, len(with_rows) / 2):
        for strip in with_rows:
            strip.lines[0] = Line(strip.lines[0].tokens[1:])


def _window(lines: list[list[str]], size: Size | None) -> Window | None:
    length, side = len(lines[0]), isqrt(len(lines[0]) - 1)
    votes = Counter(
        {
            (at, at + cells): sum(is_whole(line[at : at + cells]) for line in lines)
            for cells in ([size.cells] if size else {side**2, max(side - 1, 3) ** 2})
            if 0 < length - cells <= _MOST_BESIDE
            for at in range(min(length - cells, _MOST_BEFORE) + 1)
        }
    )
    if not votes:
        return None
    (window, best), (_, second) = votes.most_common(2)
    as_they_stand = sum(is_whole(line) for line in lines)
    return window if best > max(1, second, 2 * as_they_stand, len(lines) / 2) else None


def _without_headings(items: Iterator[Item]) -> Iterator[Item]:
    """A line of one number, or of two that give a size, heads a board and is no part of it."""
    ahead = deque(islice(items, _LOOK_AHEAD))
    above: Item | None = None
    while ahead:
        item = ahead.popleft()
        ahead.extend(islice(items, 1))
        if isinstance(item, Tiles) and item.row and len(item.row.tokens) <= 2 and HOLE not in item.row.tokens:
            below = (other for other in ahead if not (isinstance(other, Words) and other.quiet))
            most = max(int(token) if token.isdecimal() else 1 for token in item.row.tokens)
            heading = _heading(item, item.row, above, list(islice(below, min(most + 1, MAX_SIDE))))
            above = heading
            yield from [heading] if heading else []
        elif not (ahead and _names_the_columns(_row(item), _row(ahead[0]))):
            above = item
            yield item


def _names_the_columns(row: Line | None, below: Line | None) -> bool:
    """`a b c` over a grid of numbers."""
    letters = row is not None and "".join(row.tokens).lower() == ascii_lowercase[: len(row.tokens)]
    return (
        letters
        and below is not None
        and all(token.isdecimal() or token in (HOLE, MARK) for token in below.tokens)
    )


def _heading(item: Tiles, row: Line, above: Item | None, below: list[Item]) -> Item | None:
    """What a line of one or two numbers is: a row, a title, or a size, which is put on the board below."""
    rows = [other.tokens for other in takewhile(bool, map(_row, below)) if other]
    width, width_above = len(rows[0]) if rows else 0, len(getattr(_row(above), "tokens", ()))
    if len(row.tokens) == 1 and row.in_cells and 2 in (width, width_above) and row.room <= 3:
        return item  # the row of a narrow grid, beside its empty cell
    first, last = (int(token) if token.isdecimal() else 0 for token in (row.tokens[0], row.tokens[-1]))
    for size in filter(None, (size_of(first, last), size_of(last, first))):
        if len(row.tokens) == 1:
            fits = width == size.cols
        elif width == 2:  # this may be a row itself, which a repeated number is not
            as_a_row = width_above == 2 or any(
                is_whole(joined([row.tokens, *rows[:n]])) for n in range(size.rows)
            )
            fits = size.cols == 2 and (
                first == last or (not as_a_row and is_whole(joined(rows[: size.rows])))
            )
        else:
            tiles = joined(rows[: size.rows if width == size.cols else 1])
            fits = len(tiles) == size.cells and (first == last or is_whole(tiles))
        if fits and isinstance(below[0], Tiles):
            below[0].size = size
            return None
    if len(row.tokens) == 2:
        return item
    beside = [other for other in (above, *below[:1]) if isinstance(other, Tiles) and other.strip.compact]
    if len(item.text) == 2 and any(other.row and len(other.row.tokens) == 3 for other in beside):
        return replace(item, strip=Strip([Line(list(item.text))], compact=True))  # a short row: 231, 456, 87
    return Words(item.line, item.text)
