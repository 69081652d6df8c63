"""The account of one source: each board in it ends here, as a trial, a goal, a flagged row or a notice."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import pairwise
from math import isqrt
from typing import overload

import numpy as np

from audit.messages import Message, Plural, joined, listed
from audit.puzzle.arrays import Boards, Counts
from audit.puzzle.board import Board, Size
from audit.puzzle.goals import is_in_order
from audit.readings.values import TYPED, Detail, Doubt, Found, Notice, Reading, Stack, StatedGoal
from audit.typed.tiles.assemble import assemble, in_doubt
from audit.typed.tiles.hints import Hints
from audit.typed.tiles.lines import Line
from audit.typed.tiles.strips import Strip, quoted_boards

Goals = tuple[StatedGoal, ...] | None  # as in `Reading.goals`

TITLES = Message("typed-titles", "lines with no board were taken as titles or remarks")
SHUFFLED = Message("typed-like-a-goal", "this mentions a goal, but its board is shuffled, so it is a trial")
REMARK = Message(
    "typed-remark",
    "this board is quoted in a remark, and may or may not be a deal: give it a line of its own, or delete it",
)
_FROM_ZERO = Message(
    "typed-from-zero",
    "it has both a 0 and a blank, unlike the other boards: either 0 is a typo, or its tiles count from 0",
)


class ShapeFrom(Enum):
    """What shows a board's shape."""

    STATEMENT = auto()
    LINES = auto()
    SLASHES = auto()
    COUNT = auto()

    @staticmethod
    def of_line(strip: Strip) -> "ShapeFrom":
        return ShapeFrom.SLASHES if len(strip.lines) > 1 else ShapeFrom.COUNT


@dataclass(slots=True)
class Entry:
    line: int
    found: Reading | StatedGoal
    shape_from: ShapeFrom = ShapeFrom.STATEMENT
    column: int = 0  # orders the entries of one line


@dataclass(frozen=True, slots=True)
class Block:
    """Sound boards of one size, in input order."""

    lines: Counts
    columns: Counts
    size: Size
    boards: Boards
    kinds: Counts  # each board's place in `details` and `goals`
    details: Sequence[Detail]
    goals: Sequence[Goals]


@dataclass(frozen=True, slots=True)
class Places(Sequence[str]):
    """The sources of many trials, each made only when it is asked for."""

    prefix: str
    lines: Counts

    def __len__(self) -> int:
        return len(self.lines)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        if isinstance(index, slice):
            return [f"{self.prefix}{line}" for line in self.lines[index].tolist()]
        return f"{self.prefix}{self.lines[index]}"


class Ledger:
    """Entries may come in any order, and leave in that of the source."""

    def __init__(self, hints: Hints) -> None:
        self.hints = hints  # with the shapes that the source has stated so far
        self.entries: list[Entry] = []
        self.blocks: list[Block] = []
        self.notices: defaultdict[Message, list[int]] = defaultdict(list)  # the lines that each is about

    def flag(self, line: int, reason: Message | Doubt, column: int = 0, detail: Detail = TYPED) -> None:
        doubt = reason if isinstance(reason, Doubt) else Doubt(reason)
        self.entries.append(Entry(line, Reading(self.hints.source(line), doubt, detail), column=column))

    def state(self, line: int, goals: Iterable[StatedGoal], column: int = 0) -> None:
        for goal in goals:
            self.entries.append(Entry(line, goal, column=column))
            if isinstance(goal.goal, Board) and not goal.detail.set_aside:
                self.hints = self.hints.with_shape(goal.size)

    def flag_quoted(self, line: int, remark: str, own: object = None, column: int = 0) -> None:
        """Flag each board in a remark, unless it is the one that the remark is about, or a solved one."""
        for tokens in quoted_boards(remark):
            board, _ = assemble([Line(tokens)], Hints(blank=self.hints.blank))
            if isinstance(board, Board) and board != own and not is_in_order(board):
                self.flag(line, in_doubt(board, REMARK), column)

    def take(self, other: "Ledger") -> None:
        self.hints = other.hints
        self.entries += other.entries
        self.blocks += other.blocks
        for message, lines in other.notices.items():
            self.notices[message] += lines

    def close(self) -> Iterator[Found]:
        self._flag_odd_ones_out()
        parts = [(block.lines, block.columns) for block in self.blocks]
        singles = np.array([(entry.line, entry.column) for entry in self.entries], dtype=np.int64)
        lines, columns = np.concatenate([*map(np.array, parts), singles.reshape(-1, 2).T], axis=1)
        starts = np.cumsum([0, *(len(block.lines) for block in self.blocks)])
        order = np.lexsort((columns, lines))
        owners = np.searchsorted(starts, order, side="right") - 1
        edges = np.flatnonzero(np.diff(owners, prepend=-1, append=-1)).tolist()
        for first, stop in pairwise(edges):
            rows = order[first:stop] - starts[owners[first]]
            if owners[first] < len(self.blocks):
                yield self._stack(self.blocks[owners[first]], slice(rows[0], rows[-1] + 1))
            else:
                yield from (self.entries[row].found for row in rows.tolist())
        for message, where in self.notices.items():
            if not (where := sorted(set(where))):
                continue
            more = Message("typed-more-lines", "{n:,} more", n=len(where) - 6)
            places = listed([*where[:6], more] if len(where) > 7 else where)
            at = Plural(
                "typed-at", "{what} (line {at})", "{what} (lines {at})", n=len(where), what=message, at=places
            )
            yield Notice(joined(": ", self.hints.prefix[:-1], at))

    def _stack(self, block: Block, rows: slice) -> Stack:
        used, kinds = np.unique(block.kinds[rows], return_inverse=True)
        details, goals = ([values[kind] for kind in used.tolist()] for values in (block.details, block.goals))
        stated = {id(own): own for own in goals if own is not None}
        index = {key: number for number, key in enumerate(stated)}
        return Stack(
            Places(self.hints.prefix, block.lines[rows]),
            block.size,
            block.boards[rows],
            list(stated.values()),
            np.array([index.get(id(own), -1) for own in goals])[kinds] if stated else None,
            None if all(detail is TYPED for detail in details) else [details[k] for k in kinds.tolist()],
        )

    def _flag_odd_ones_out(self) -> None:
        """A damaged board can pass for a sound one of another kind. The boards around it give it away."""
        readings = [(e, e.found) for e in self.entries if isinstance(e.found, Reading)]
        sizes = Counter(reading.result.size for _, reading in readings)
        for block in self.blocks:
            sizes[block.size] += len(block.lines)
        from_zero = Counter(r.result.size for _, r in readings if r.detail.as_shown[:1] == ("0",))
        for entry, reading in readings:
            if not isinstance(board := reading.result, Board):
                continue
            guessed_from_zero = self.hints.blank is None and reading.detail.as_shown[:1] == ("0",)
            if guessed_from_zero and 2 * from_zero[board.size] <= sizes[board.size]:
                entry.found = replace(reading, result=in_doubt(board, _FROM_ZERO))
            elif sizes[board.size] == 1 and _is_a_remnant(board.size, entry.shape_from, sizes):
                entry.found = replace(reading, result=as_remnant(board))


def as_remnant(board: Board) -> Doubt:
    reason = Message(
        "typed-remnant",
        "this {size} board may be part of a damaged one; "
        "if it is whole, put the line 'size: {size}' above it",
        size=board.size,
    )
    return in_doubt(board, reason)


def _is_a_remnant(size: Size, shape_from: ShapeFrom, sizes: Counter[Size | None]) -> bool:
    """Whether the only board of a size is a lost row, a cut or a stray slash away from the others."""
    if shape_from is ShapeFrom.STATEMENT:
        return False
    side = isqrt(size.cells)
    refolded = size.rows != size.cols and side * side == size.cells and sizes[Size(side, side)] >= 2
    # Lines are lost more easily than the end of one, so a grid needs fewer neighbours to be doubted.
    habit = 2 if shape_from is ShapeFrom.LINES else 3
    lost_rows = size.rows < size.cols and sizes[Size(size.cols, size.cols)] >= habit
    cut = size.cells == 4 and shape_from is ShapeFrom.COUNT and sizes.total() > 1
    return refolded or lost_rows or cut
