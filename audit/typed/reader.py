"""The entry points: detect a source's format, and give its text to the scanner."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import BinaryIO

from audit.messages import AuditError, Message, joined, quoted
from audit.puzzle.board import Board, Size
from audit.readings.claims import GoalClaim
from audit.readings.found import Found, Notice, Reading, with_details
from audit.readings.values import Detail, Doubt, Guess
from audit.typed.boards import assemble, not_a_board
from audit.typed.bulk.copying import Blocks, read_in_bulk
from audit.typed.bulk.forms import Rows
from audit.typed.decoding import (
    HEAD_BYTES,
    blocks_of,
    encoding_of,
    refuse_binary,
)
from audit.typed.hints import Hints
from audit.typed.labels import MOVE_LIST
from audit.typed.ledger import Ledger
from audit.typed.scanner.lines import text_line
from audit.typed.scanner.scan import scan
from audit.typed.tables.json_tables import read_json
from audit.typed.tables.json_walk import looks_like_json
from audit.typed.tables.text_tables import lines_in
from audit.typed.tables.workbook import sheets_of

_ROW = r"(?:0|[1-9][0-9]?)(?: (?:0|[1-9][0-9]?))+"
_CANONICAL = re.compile(f"{_ROW}(?:/{_ROW})*")
_PDDL = re.compile(r"\(\s*+define\s*+\(\s*+(problem|domain)\b", re.IGNORECASE)
_IS_PDDL = Message(
    "typed-pddl", "this is a PDDL planning file, which is not read: write its start as rows of tiles"
)
_IS_MOVES = Message(
    "typed-moves", "this is a list of moves, which does not show a board: give the start board"
)
_MOST_BY_HAND = 200  # boards in a file; more were printed by a program, unless the file is our own log


def read_typed(stream: BinaryIO, name: str, hints: Hints) -> list[Found]:
    """Read everything in a file. A file with nothing usable gives a single unreadable reading."""
    ledgers: list[Ledger] = []
    hidden: list[Found] = []
    cause = None
    try:
        for title, blocks in _texts(stream):
            if blocks is None:
                hidden.append(_hidden_sheet(name, title))
                continue
            head = next(iter(blocks()), (1, ""))[1]
            ledger = _read(head, blocks, replace(hints, prefix=f"{name}:{title}!" if title else f"{name}:"))
            hints, cause = ledger.hints, cause or _why_no_board(head[:HEAD_BYTES])
            if ledgers or ledger.has_header or ledger.entries:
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


def read_trial(text: str, name: str = "", hints: Hints | None = None) -> Reading:
    """Read a text that should be exactly one board, perhaps with its goal."""
    hints = hints or Hints()
    grid = [row.split() for row in text.split("/")] if _CANONICAL.fullmatch(text) else []
    result, detail = assemble(grid, hints) if grid else (None, Detail())
    # A sound board in the canonical form, as programs write it, needs no scanning.
    found = [Reading(name, result, detail)] if isinstance(result, Board) else _in_text(text, hints)
    readings = [one for one in found if isinstance(one, Reading)]
    readings = [one for one in readings if not one.detail.passed_over] or readings
    if len(readings) == 1:
        claims = (*(readings[0].goals or ()), *(one for one in found if isinstance(one, GoalClaim)))
        detail = replace(readings[0].detail, passed_over=False)
        detail = _typed_by_hand(detail) if hints.by_hand else detail
        return Reading(name, readings[0].result, detail, tuple(replace(one, source=name) for one in claims))
    if not readings and result:
        return Reading(name, result)
    if not readings:
        return Reading(name, Doubt(_IS_MOVES if MOVE_LIST.fullmatch(text[:2000]) else not_a_board(text)))
    reasons = [reading.result.reason for reading in readings if not isinstance(reading.result, Board)]
    return Reading(name, Doubt(joined(": ", _several(text), *reasons[:1])))


def read_text(text: str, name: str = "", hints: Hints | None = None) -> Reading:
    """Read a text that should be exactly one board, and no goal."""
    reading = read_trial(text, name, hints)
    return Reading(name, Doubt(_several(text))) if reading.goals else reading


def typed_goal_line(line: str, size: Size | None) -> list[GoalClaim]:
    """The goals that a line such as `goal: snail` states, if it is one."""
    return [goal for goal in _in_text(line, Hints(size, prefix="stdin:")) if isinstance(goal, GoalClaim)]


def _several(text: str) -> Message:
    return Message("typed-several-boards", "{text} holds more than one board", text=quoted(text.strip()))


def _hidden_sheet(name: str, title: str) -> Notice:
    passed_over = Message(
        "typed-hidden-sheet",
        "passed over the hidden sheet {title}; unhide it if it holds trials",
        title=quoted(title),
    )
    return Notice(joined(": ", name, passed_over))


def _typed_by_hand(detail: Detail) -> Detail:
    return replace(detail, guesses=detail.guesses | {Guess.BY_HAND}) if detail.read_by == "typed" else detail


def _in_text(text: str, hints: Hints) -> list[Reading | GoalClaim]:
    scan((text_line(*row) for row in enumerate(text.splitlines(), 1)), ledger := Ledger(hints))
    return [entry.found for entry in ledger.entries]


def _texts(stream: BinaryIO) -> Iterator[tuple[str, Callable[[], Blocks] | None]]:
    """A workbook's sheets by their titles, with None for a hidden one; or else the file's one text."""
    head = stream.read(HEAD_BYTES)
    if head.startswith(b"PK\x03\x04"):
        for title, text in sheets_of(head + stream.read()).items():
            yield title, None if text is None else partial(blocks_of, text.encode(errors="replace"), "utf-8")
    else:
        refuse_binary(head)
        yield "", partial(blocks_of, data := head + stream.read(), encoding_of(data))


def _read(head: str, blocks: Callable[[], Blocks], hints: Hints) -> Ledger:
    if _PDDL.search(head[:HEAD_BYTES]):
        raise AuditError(_IS_PDDL)
    if looks_like_json(head):
        return read_json(head, blocks, hints)

    def read(rows: Rows) -> Ledger:
        scan(lines_in(rows, ledger := Ledger(hints)), ledger)
        return ledger

    return read_in_bulk(blocks, read)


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
