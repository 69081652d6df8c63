"""The way in to the typed readers: a stream of bytes, or one board's text."""

import re
from collections.abc import Iterator
from typing import BinaryIO

from audit.phrases import quoted
from audit.puzzle.board import Size
from audit.readings.values import Doubt, Reading, Stack, StatedGoal
from audit.typed.assemble import Shapes, assemble
from audit.typed.boards import BoardReader, Found
from audit.typed.columns import find_columns
from audit.typed.decode import HEAD_BYTES, decode, refuse_binary
from audit.typed.json_values import json_rows, looks_like_json
from audit.typed.lines import Line
from audit.typed.rows import Entry, Fault, Refused, Row
from audit.typed.text import text_rows
from audit.typed.workbook import workbook_rows

_ROW = r"(?:0|[1-9][0-9]?)(?: (?:0|[1-9][0-9]?))+"
_CANONICAL = re.compile(f"{_ROW}(?:/{_ROW})*")


def read_typed(
    stream: BinaryIO, name: str, size: Size | None = None, shapes: Shapes | None = None
) -> Iterator[Found]:
    """All that a file holds. One that holds nothing of use gives a single unreadable reading."""
    seen = _Seen()
    found_any = False
    for found in BoardReader(name, size, shapes or {}).read(seen.entries(stream)):
        found_any = found_any or isinstance(found, Reading | Stack | StatedGoal)
        yield found
    if not found_any and not seen.header:  # a log with no entries yet is not at fault
        cause = (
            f"no board was found; the text begins {quoted(seen.words)}" if seen.words else "the file is empty"
        )
        yield Reading(name, Doubt(cause))


def read_text(text: str, name: str, size: Size | None = None, shapes: Shapes | None = None) -> Reading:
    """A text that should be exactly one board."""
    if _CANONICAL.fullmatch(text):  # the form that programs hand over, which needs no searching
        return Reading(name, assemble([Line(row.split()) for row in text.split("/")], size, shapes or {}))
    found = list(BoardReader(name, size, shapes or {}).read(text_rows(text.replace("\r\n", "\n"))))
    readings = [reading for reading in found if isinstance(reading, Reading)]
    if len(readings) == 1:
        return Reading(name, readings[0].result, readings[0].detail)
    doubts = [reading.result for reading in readings if isinstance(reading.result, Doubt)]
    cause = "holds more than one board" if readings else "is not a board"
    return Reading(
        name, Doubt(f"{quoted(text.strip())} {cause}" + (f": {doubts[0].reason}" if doubts else ""))
    )


def typed_goal_line(line: str, size: Size | None) -> list[StatedGoal]:
    """The goals that a line such as `goal: snail` states, if it is one."""
    return [
        found
        for found in BoardReader("stdin", size, {}).read(text_rows(line))
        if isinstance(found, StatedGoal)
    ]


class _Seen:
    """Passes a source's entries on, and keeps what would explain its having no board."""

    def __init__(self) -> None:
        self.words = ""
        self.header = False

    def entries(self, stream: BinaryIO) -> Iterator[Entry]:
        try:
            for entry in _entries(stream):
                if isinstance(entry, Row) and not self.words:
                    self.words = entry.text.strip()
                    self.header = bool((columns := find_columns(entry.cells)) and columns.names_tiles)
                yield entry
        except Refused as refusal:
            yield Fault(refusal.place, str(refusal))


def _entries(stream: BinaryIO) -> Iterator[Entry]:
    head = stream.read(HEAD_BYTES)
    if head.startswith(b"PK\x03\x04"):
        return workbook_rows(head + stream.read())
    refuse_binary(head)
    text = decode(head + stream.read())
    unfenced = re.sub(r"\A\s*```\w*$|^```\s*\Z", "", text, flags=re.MULTILINE) if "```" in text[:99] else text
    return json_rows(unfenced) if looks_like_json(unfenced) else text_rows(text)
