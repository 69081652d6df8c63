"""The way in: decide once what a source is, and read it as that."""

import gc
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from typing import BinaryIO

from audit.messages import AuditError, Message, joined, quoted
from audit.puzzle.board import Board, Size
from audit.readings.claims import GoalClaim
from audit.readings.found import Found, Notice, Reading, with_details
from audit.readings.values import Detail, Doubt, Guess
from audit.typed.decoding import HEAD_BYTES, blocks_of, refuse_binary
from audit.typed.ledger import Ledger
from audit.typed.prose.reader import read_prose
from audit.typed.sections import read_sections
from audit.typed.tables.json_records import looks_like_json, read_json
from audit.typed.tiles.assemble import assemble, not_a_board
from audit.typed.tiles.hints import Hints
from audit.typed.tiles.labels import MOVE_LIST
from audit.typed.tiles.lines import Line
from audit.typed.workbook import sheets_of

_ROW = r"(?:0|[1-9][0-9]?)(?: (?:0|[1-9][0-9]?))+"
_CANONICAL = re.compile(f"{_ROW}(?:/{_ROW})*")
_PDDL = re.compile(r"^\s*\(\s*define\s*\(\s*(problem|domain)\b", re.IGNORECASE | re.MULTILINE)
_IS_PDDL = Message(
    "typed-pddl", "this is a PDDL planning file, which is not read: write its start as rows of tiles"
)
_MOST_BY_HAND = 200  # boards in a file; more were printed by a program, unless the file is our own log
_IS_MOVES = Message(
    "typed-moves", "this is a list of moves, which does not show a board: give the start board"
)


def read_typed(stream: BinaryIO, name: str, hints: Hints) -> list[Found]:
    """All that a file holds. One that holds nothing of use gives a single unreadable reading."""
    ledgers: list[Ledger] = []
    hidden: list[Found] = []
    cause = None
    try:
        for title, blocks in _texts(stream):
            if blocks is None:
                hidden.append(_hidden_sheet(name, title))
                continue
            ledger = Ledger(replace(hints, prefix=f"{name}:{title}!" if title else f"{name}:"))
            with _without_collecting_garbage():
                head, has_header = _read(blocks, ledger)
            hints, cause = ledger.hints, cause or _why_no_board(head)
            if ledgers or has_header or ledger.entries or ledger.blocks:
                ledgers.append(ledger)
    except AuditError as error:
        cause, ledgers = error.message, []
    if not ledgers:
        return [*hidden, Reading(name, Doubt(cause or Message("typed-empty-file", "the file is empty")))]
    contents = [found for ledger in ledgers for found in ledger.close()]
    is_short = sum(ledger.boards for ledger in ledgers) <= _MOST_BY_HAND
    if hints.by_hand and not ledgers[0].is_printed and (is_short or ledgers[0].is_a_log):
        contents = [with_details(found, _typed_by_hand) for found in contents]
    return [*hidden, *contents]


def read_text(text: str, name: str = "", hints: Hints | None = None) -> Reading:
    """A text that should be exactly one board."""
    hints = hints or Hints()
    if _CANONICAL.fullmatch(text):  # the form that programs hand over, which needs no searching
        result, detail = assemble([Line(row.split()) for row in text.split("/")], hints)
        return Reading(name, result, _typed_by_hand(detail) if hints.by_hand else detail)
    readings = [found for found in _in_prose(text, hints) if isinstance(found, Reading)]
    if len(readings) == 1:
        detail = replace(readings[0].detail, passed_over=False)
        return replace(readings[0], source=name, detail=_typed_by_hand(detail) if hints.by_hand else detail)
    if not readings:
        return Reading(name, Doubt(_IS_MOVES if MOVE_LIST.fullmatch(text[:2000]) else not_a_board(text)))
    several = Message("typed-several-boards", "{text} holds more than one board", text=quoted(text.strip()))
    reasons = [reading.result.reason for reading in readings if not isinstance(reading.result, Board)]
    return Reading(name, Doubt(joined(": ", several, *reasons[:1])))


def typed_goal_line(line: str, size: Size | None) -> list[GoalClaim]:
    """The goals that a line such as `goal: snail` states, if it is one."""
    found = _in_prose(line, Hints(size, prefix="stdin:"))
    return [goal for goal in found if isinstance(goal, GoalClaim)]


def _hidden_sheet(name: str, title: str) -> Notice:
    passed_over = Message(
        "typed-hidden-sheet",
        "passed over the hidden sheet {title}; unhide it if it holds trials",
        title=quoted(title),
    )
    return Notice(joined(": ", name, passed_over))


def _typed_by_hand(detail: Detail) -> Detail:
    return replace(detail, guesses=detail.guesses | {Guess.BY_HAND}) if detail.read_by == "typed" else detail


def _in_prose(text: str, hints: Hints) -> list[Reading | GoalClaim]:
    read_prose(enumerate(text.splitlines(), 1), ledger := Ledger(hints))
    return [entry.found for entry in ledger.entries]


def _texts(stream: BinaryIO) -> Iterator[tuple[str, Iterable[tuple[int, str]] | None]]:
    """A workbook's sheets by their titles, with None for a hidden one; or else the file's one text."""
    head = stream.read(HEAD_BYTES)
    if head.startswith(b"PK\x03\x04"):
        for title, text in sheets_of(head + stream.read()).items():
            yield title, None if text is None else [(1, text)]
    else:
        refuse_binary(head)
        yield "", blocks_of(head + stream.read())


def _read(blocks: Iterable[tuple[int, str]], ledger: Ledger) -> tuple[str, bool]:
    """Returns how the text begins, and whether it has a header that names a board's column."""
    blocks = iter(blocks)
    first = next(blocks, (1, ""))
    head = first[1][:HEAD_BYTES]
    if _PDDL.search(head):
        raise AuditError(_IS_PDDL)
    if looks_like_json(first[1]):
        read_json(chain([first], blocks), ledger)
        return head, False
    return head, read_sections(chain([first], blocks), ledger)


@contextmanager
def _without_collecting_garbage() -> Iterator[None]:
    """Rows are made by the million, and hold no cycles. Searching them for some would take half the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _why_no_board(head: str) -> Message | None:
    if not (lines := head.strip().splitlines()):
        return None
    if any(
        MOVE_LIST.fullmatch(part.rpartition(":")[2]) for part in (head[:1000].rpartition("\n")[0], *lines)
    ):
        return _IS_MOVES
    return Message(
        "typed-no-board", "no board was found; the text begins {text}", text=quoted(lines[0].strip())
    )
