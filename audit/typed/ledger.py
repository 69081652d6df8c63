"""Collect the readings, goal claims and notices that are found in one source."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np

from audit.messages import Message, Plural, joined, listed
from audit.puzzle.arrays import Counts
from audit.puzzle.board import Board, Size
from audit.readings.chain import Places
from audit.readings.claims import GoalClaim
from audit.readings.found import BoardArray, Found, Notice, Reading, RowGoals
from audit.readings.values import TYPED, Detail, Doubt, Guess
from audit.typed.hints import Hints
from audit.typed.labels import Meaning

TITLES = Message("typed-titles", "lines with no board were taken as titles or remarks")


@dataclass(slots=True, eq=False)
class LedgerEntry:
    line: int
    found: Reading | GoalClaim
    record: int = 0  # shared by the boards of one line; 0 if the entry was not read from tiles
    meaning: Meaning = Meaning.NONE  # what its label says about it
    before: str = ""  # the text before it on its line
    lines: int = 1
    is_size_stated: bool = True
    is_led_to: bool = False  # an arrow or a word such as "to" points at it
    column: int | None = None  # the index of its cell in a table's row or a JSON record
    is_regular: bool = True  # it would be read in the same way with its tiles in any other order

    @property
    def board(self) -> Board | None:
        return (
            self.found.result
            if isinstance(self.found, Reading) and isinstance(self.found.result, Board)
            else None
        )

    @property
    def size(self) -> Size | None:
        return self.found.result.size if isinstance(self.found, Reading) else self.found.size

    @property
    def is_trial(self) -> bool:
        return isinstance(self.found, Reading) and not self.found.detail.passed_over

    @property
    def is_a_goal(self) -> bool:
        return isinstance(self.found, GoalClaim)

    def guess(self, guess: Guess) -> None:
        """Record a guess that depends on the order of some board's tiles, which rules out bulk reading."""
        self.change(guesses=self.found.detail.guesses | {guess})
        self.is_regular = False

    def change(self, **details: Any) -> None:
        self.found = replace(self.found, detail=replace(self.found.detail, **details))

    def as_goal(self, implied: bool) -> GoalClaim:
        assert isinstance(self.found, Reading)
        own = self.found.detail
        detail = Detail(guesses=own.guesses - {Guess.DEAL}, as_shown=own.as_shown)
        return replace(self.found.as_goal(), detail=detail, implied=implied)


@dataclass(frozen=True, slots=True)
class Copies:
    """Boards that were read in bulk."""

    array: BoardArray  # its line numbers are the scanner's, not the source's
    slot: int  # orders the boards of one line


class Ledger:
    """All that was found in one source. Entries are added in any order, and `close` sorts them."""

    def __init__(self, hints: Hints, line_of: Sequence[int] | None = None) -> None:
        """`line_of` maps the scanner's line numbers to the source's, where the two differ."""
        self.hints = hints  # with the shapes that the source has stated so far
        self.line_of = line_of
        self.is_printed = False  # its form shows that a program wrote it
        self.is_a_log = False  # it is a log that `log` or `serve` wrote
        self.has_header = False  # a header names a column of boards, as even an empty log's does
        self.entries: list[LedgerEntry] = []
        self.copies: list[Copies] = []
        self.notices: defaultdict[Message, list[int]] = defaultdict(list)  # the lines that each is about

    def source(self, line: int) -> str:
        return f"{self.hints.prefix}{line if self.line_of is None else self.line_of[line]}"

    def add(self, entry: LedgerEntry, shapes_later_boards: bool = False) -> None:
        self.entries.append(entry)
        if shapes_later_boards and isinstance(entry.found, GoalClaim) and isinstance(entry.found.goal, Board):
            self.hints = self.hints.with_shape(entry.found.shape)

    def flag(self, line: int, reason: Message, detail: Detail = TYPED, goals: RowGoals = ()) -> None:
        self.add(LedgerEntry(line, Reading(self.source(line), Doubt(reason), detail, goals)))

    def state(self, line: int, goals: Iterable[GoalClaim]) -> None:
        for goal in goals:
            self.add(LedgerEntry(line, goal), shapes_later_boards=True)

    def pass_over(self, entry: LedgerEntry, label: str = "") -> None:
        """Add a board, marked as probably not a deal."""
        entry.change(label=label or entry.found.detail.label, passed_over=True)
        self.add(entry)

    @property
    def boards(self) -> int:
        singles = sum(isinstance(entry.found, Reading) for entry in self.entries)
        return singles + sum(len(copies.array.boards) for copies in self.copies)

    def close(self) -> Iterator[Found]:
        parts = [
            np.stack(np.broadcast_arrays(copies.array.sources.lines, copies.slot)) for copies in self.copies
        ]
        singles = np.array([(entry.line, 0) for entry in self.entries], dtype=np.int64).reshape(-1, 2).T
        lines, columns = np.concatenate([*parts, singles], axis=1)
        starts = np.cumsum([0, *(len(copies.array.boards) for copies in self.copies)])
        order = np.lexsort((columns, lines))
        owners = np.searchsorted(starts, order, side="right") - 1
        arrays = [
            replace(one.array, sources=Places(self.hints.prefix, self._own(one.array.sources.lines)))
            for one in self.copies
        ]
        for first, stop in pairwise(np.flatnonzero(np.diff(owners, prepend=-1, append=-1)).tolist()):
            rows = order[first:stop] - starts[owners[first]]
            if owners[first] < len(arrays):
                yield arrays[owners[first]].take(slice(rows[0], rows[-1] + 1))
            else:
                yield from (self.entries[row].found for row in rows.tolist())
        for message, where in self.notices.items():
            if where := np.unique(self._own(np.array(where, dtype=np.int64))).tolist():
                more = Message("typed-more-lines", "{n:,} more", n=len(where) - 6)
                places = listed([*where[:6], more] if len(where) > 7 else where)
                at = Plural(
                    "typed-at",
                    "{what} (line {at})",
                    "{what} (lines {at})",
                    n=len(where),
                    what=message,
                    at=places,
                )
                yield Notice(joined(": ", self.hints.prefix[:-1], at))

    def _own(self, lines: Counts) -> Counts:
        return lines if self.line_of is None else np.asarray(self.line_of, dtype=np.int64)[lines]
