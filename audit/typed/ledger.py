"""The account of one source: each board ends here, with its label, as a reading or a claim of a goal."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import pairwise
from math import isqrt

import numpy as np

from audit.messages import Message, Plural, joined, listed
from audit.puzzle.arrays import Counts
from audit.puzzle.board import Board, Size
from audit.readings.claims import GoalClaim
from audit.readings.found import Found, Notice, Reading, Stack
from audit.readings.values import TYPED, Detail, Doubt
from audit.typed.tiles.assemble import assemble, in_doubt
from audit.typed.tiles.hints import Hints
from audit.typed.tiles.strips import Strip, quoted_lines

TITLES = Message("typed-titles", "lines with no board were taken as titles or remarks")
SHUFFLED = Message("typed-like-a-goal", "this mentions a goal, but its board is shuffled, so it is a trial")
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
    found: Reading | GoalClaim
    shape_from: ShapeFrom = ShapeFrom.STATEMENT
    column: int = 0  # orders the entries of one line
    is_remark: bool = False  # it follows another board on its line, under other words


@dataclass(frozen=True, slots=True)
class Block:
    stack: Stack
    columns: Counts


class Ledger:
    """Entries may come in any order, and leave in that of the source."""

    def __init__(self, hints: Hints) -> None:
        self.hints = hints  # with the shapes that the source has stated so far
        self.is_printed = False  # its form shows that a program wrote it
        self.is_a_log = False  # of `log` or `serve`
        self.entries: list[Entry] = []
        self.blocks: list[Block] = []
        self.notices: defaultdict[Message, list[int]] = defaultdict(list)  # the lines that each is about

    def flag(self, line: int, reason: Message | Doubt, column: int = 0, detail: Detail = TYPED) -> None:
        doubt = reason if isinstance(reason, Doubt) else Doubt(reason)
        self.entries.append(Entry(line, Reading(self.hints.source(line), doubt, detail), column=column))

    def state(self, line: int, goals: Iterable[GoalClaim], column: int = 0) -> None:
        for goal in goals:
            self.entries.append(Entry(line, goal, column=column))
            if isinstance(goal.goal, Board):
                self.hints = self.hints.with_shape(goal.shape)

    def pass_over(self, line: int, text: str, label: str, own: object = None, column: int = 0) -> bool:
        """Hand on each board that a text quotes, but for the line's `own`. Tell whether there was one."""
        before = len(self.entries)
        for lines in quoted_lines(text):
            board, detail = assemble(lines, replace(self.hints, size=None))
            if isinstance(board, Board) and board != own:
                reading = Reading(
                    self.hints.source(line), board, replace(detail, label=label, passed_over=True)
                )
                self.entries.append(Entry(line, reading, column=column))
        return len(self.entries) > before

    @property
    def boards(self) -> int:
        singles = sum(isinstance(entry.found, Reading) for entry in self.entries)
        return singles + sum(len(block.columns) for block in self.blocks)

    def take(self, other: "Ledger") -> None:
        self.hints = other.hints
        self.entries += other.entries
        self.blocks += other.blocks
        for message, lines in other.notices.items():
            self.notices[message] += lines

    def close(self) -> Iterator[Found]:
        self._count_habitual_remarks()
        self._flag_odd_ones_out()
        parts = [(block.stack.sources.lines, block.columns) for block in self.blocks]
        singles = np.array([(entry.line, entry.column) for entry in self.entries], dtype=np.int64)
        lines, columns = np.concatenate([*map(np.array, parts), singles.reshape(-1, 2).T], axis=1)
        starts = np.cumsum([0, *(len(block.columns) for block in self.blocks)])
        order = np.lexsort((columns, lines))
        owners = np.searchsorted(starts, order, side="right") - 1
        edges = np.flatnonzero(np.diff(owners, prepend=-1, append=-1)).tolist()
        for first, stop in pairwise(edges):
            rows = order[first:stop] - starts[owners[first]]
            if owners[first] < len(self.blocks):
                yield self.blocks[owners[first]].stack.take(slice(rows[0], rows[-1] + 1))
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

    def _count_habitual_remarks(self) -> None:
        """A board that most lines have beside their first, as in `raw [...] fixed [...]`, is no remark."""
        times = Counter(entry.found.detail.label for entry in self.entries if entry.is_remark)
        lines = len({entry.line for entry in self.entries})
        for entry in self.entries:
            if entry.is_remark and times[entry.found.detail.label] > max(1, lines / 2):
                entry.found = replace(entry.found, detail=replace(entry.found.detail, passed_over=False))

    def _flag_odd_ones_out(self) -> None:
        """A damaged board can pass for a sound one of another kind. The boards around it give it away."""
        readings = [
            (e, e.found)
            for e in self.entries
            if isinstance(e.found, Reading) and not e.found.detail.passed_over
        ]
        sizes = Counter(reading.result.size for _, reading in readings)
        for block in self.blocks:
            sizes[block.stack.size] += len(block.columns)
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
