"""Cut a run of tiles where a complete set begins or ends."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from math import isqrt

from audit.puzzle.board import MAX_SIDE, MAX_TILE, Size
from audit.typed.scanner.runs import TokenRun
from audit.typed.spelling import HOLE, MARK, distinct_tiles, has_blank, is_square, is_whole

Window = tuple[int, int]  # where a board's tiles start and stop in a run

_KINDS_OF_GAP = 6  # how many are tried as the mark between two boards
_NEARLY_WHOLE = 0.85  # the share of a run that is different tiles
_VOTERS = 50  # how many runs of each length vote on where the board is
_MOST_BESIDE = 40  # numbers on a board's line, for the lines of a file to vote on its place
_AFTER_A_WORD = re.compile(r"[^\W\d]\.?[\s,]*+$")
_BEFORE_A_WORD = re.compile(r" *+[^\W\d]")


def cut(run: TokenRun, size: Size | None) -> list[TokenRun]:
    """Split a run into the complete sets that stand apart from their neighbours, and the parts between."""
    cells = len(run.tokens)
    has_a_shape = is_square(cells) or len({len(row.tokens) for row in run.rows}) == 1 < len(run.rows)
    if cells < 8 or (run.is_whole and (has_a_shape or cells == (size and size.cells))):
        return [run]
    # A board with a slip, or one with no shape, may hold the tiles of a smaller board.
    is_near = distinct_tiles(run.tiles) >= _NEARLY_WHOLE * cells
    found = {*_between_marks(run), *square_sets(run.tiles, size)}
    chained = _chained(window for window in found if not is_near or _length(window) >= cells * 2 // 3)

    taken, edges = bytearray(cells), {0, cells}
    for start, stop in sorted(chained, key=lambda one: (chained[one], one))[::-1]:
        if taken.find(1, start, stop) < 0 and (
            chained[start, stop] > stop - start
            or _stands_clear(run, start, stop, cells + 1 if is_near else 0)
        ):
            taken[start:stop] = b"\1" * (stop - start)
            edges |= {start, stop}
    return [run.part(start, stop) for start, stop in pairwise(sorted(edges))] if len(edges) > 2 else [run]


def square_sets(tiles: Sequence[str], size: Size | None = None) -> Iterator[Window]:
    """Yield each window that is a complete set of the given size, or else of a square of 3x3 or more."""
    numbers = [
        int(tile) if tile.isdecimal() else 0 if tile in (MARK, HOLE, "x", "X") else -1 for tile in tiles
    ]
    sums, seen, first = [0, *accumulate(numbers)], dict[int, int](), 0
    for stop, number in enumerate(numbers, 1):
        first = max(first, seen.get(number, 0) if 0 <= number <= MAX_SIDE**2 else stop)
        seen[number] = stop
        # Distinct numbers with the least possible sum are 0, 1, 2...; with no 0, they may count from 1.
        for cells in [size.cells] if size else (side * side for side in range(3, isqrt(stop - first) + 1)):
            start, lowest = stop - cells, seen.get(0, 0) <= stop - cells
            if start >= first and sums[stop] - sums[start] == cells * (cells - 1) // 2 + cells * lowest:
                # A dash or an empty cell at one end is no blank if there is a 0 just past the other end.
                ends = (
                    (tiles[start], tiles[stop : stop + 1]),
                    (tiles[stop - 1], tiles[max(start - 1, 0) : start]),
                )
                if not any(end in (MARK, HOLE) and past == ["0"] for end, past in ends):
                    yield start, stop


def _between_marks(run: TokenRun) -> Iterator[Window]:
    """Yield the complete sets, of any shape and spelling, that one kind of gap separates from the rest."""
    for gap, _ in Counter(run.gaps).most_common()[: -_KINDS_OF_GAP - 1 : -1]:
        edges = [0, *(at for at, each in enumerate(run.gaps, 1) if each == gap), len(run.tokens)]
        parts = [(window, run.part(*window)) for window in pairwise(edges) if _length(window) >= 4]
        whole = [window for window, part in parts if part.is_a_board and not _has_a_dash(part)]
        yield from (window for window in whole if _length(window) > 4 or len(whole) == len(edges) - 1)


def _has_a_dash(run: TokenRun) -> bool:
    """Whether a mark at one end is a bullet or a dash, since the blank is written as 0."""
    return MARK in (run.tiles[0], run.tiles[-1]) and "0" in run.tiles


def _length(window: Window) -> int:
    return window[1] - window[0]


def _chained(windows: Iterable[Window]) -> dict[Window, int]:
    """Map each window to the number of tiles in the longest chain of adjacent windows that includes it."""
    in_order, up_to, onward = sorted(windows), Counter[int](), Counter[int]()
    for start, stop in in_order:
        up_to[stop] = max(up_to[stop], up_to[start] + stop - start)
    for start, stop in in_order[::-1]:
        onward[start] = max(onward[start], onward[stop] + stop - start)
    return {(start, stop): up_to[start] + stop - start + onward[stop] for start, stop in in_order}


def _stands_clear(run: TokenRun, start: int, stop: int, highest: int) -> bool:
    """Whether the tokens next to a set are clearly not part of it, as a number up to `highest` may be."""
    inner = {gap.strip(" ") or bool(gap) for gap in run.gaps[start : stop - 1]}
    highest = max(highest, stop - start) if has_blank(run.tiles[start:stop]) else MAX_TILE

    def is_no_tile(at: int, gap: str) -> bool:
        is_a_number = run.tiles[at].isdecimal() and int(run.tiles[at]) <= highest
        return not is_a_number or (gap.strip(" ") or bool(gap)) not in inner

    is_labelled = start == 1 and _AFTER_A_WORD.search(run.lead[-9:])
    has_a_unit = stop == len(run.tokens) - 1 and _BEFORE_A_WORD.match(run.tail)
    return bool(start == 0 or is_labelled or is_no_tile(start - 1, run.gaps[start - 1])) and bool(
        stop == len(run.tokens) or has_a_unit or is_no_tile(stop, run.gaps[stop - 1])
    )


class SideColumns:
    """Finds the columns of other numbers, such as serial numbers, that stand beside one-line boards.

    On one line, a serial number looks like a typo, so the lines of each length vote on where the board is.
    """

    def __init__(self, size: Size | None) -> None:
        self._size = size
        self._votes: defaultdict[int, Counter[Window]] = defaultdict(Counter)  # by the run's length
        self._voters = Counter[int]()
        self._windows: dict[int, Window] = {}
        self._next_serial: int | None = None

    def learn(self, runs: Iterable[TokenRun]) -> None:
        voted = set()
        for run in runs:
            if (cells := len(run.tokens)) > 4 and self._voters[cells] < _VOTERS:
                voted.add(cells)
                self._voters[cells] += 1
                self._votes[cells].update([(0, cells)] * 2 if run.is_whole else [])
                # With row breaks, a serial number makes the first row too long.
                windows = {
                    *square_sets(run.tiles, self._size),
                    (cells - len(run.rows) * len(run.rows[-1].tokens), cells),
                }
                near = (
                    window
                    for window in windows
                    if window[0] >= 0 and 0 < cells - _length(window) <= _MOST_BESIDE
                )
                self._votes[cells].update(window for window in near if is_whole(run.tiles[slice(*window)]))
        for cells in voted:
            votes = self._votes[cells]
            tiles = Counter({window: times * _length(window) for window, times in votes.items()})
            (window, best), (_, second) = [*tiles.most_common(2), ((0, 0), 0), ((0, 0), 0)][:2]
            is_agreed = best > second and votes[window] > max(1, self._voters[cells] / 2)
            self._windows[cells] = window if is_agreed else (0, cells)

    def cut(self, run: TokenRun) -> list[TokenRun] | None:
        """The run without the few numbers that stand beside the board on most lines like it, if any do."""
        cells, serial = len(run.tokens), int(run.tiles[0]) if run.tiles[0].isdecimal() else -1
        start, stop = self._windows.get(cells, (0, cells))
        # In a numbered list, a line that has lost a tile must not make it up with its number.
        in_turn = serial in (0, 1) if self._next_serial is None else serial == self._next_serial
        if (
            stop - start == cells
            and (in_turn or not run.is_whole)
            and (longer := self._windows.get(cells + 1))
        ):
            start = longer[0] if longer[0] < cells - 3 else 0
        if stop - start == cells:
            return None
        self._next_serial = serial + 1
        parts = (0, start), (start, stop), (stop, cells)
        return [run.part(*part) for part in parts if part == (start, stop) or _length(part) >= 8]
