"""Typed boards as inputs: files, standard input and arguments."""

import os
import shlex
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from audit.inputs.claims import as_named
from audit.inputs.context import Context
from audit.inputs.names import Naming
from audit.inputs.source import Source
from audit.messages import Message, joined
from audit.puzzle.board import Board, Size
from audit.puzzle.goals import is_in_order
from audit.readings.claims import GoalClaim
from audit.readings.found import Found, Notice, Reading, one_by_one
from audit.readings.values import Doubt
from audit.store.files import cause_of
from audit.store.stamps import stamp
from audit.typed import Hints, Shapes, read_trial, read_typed

_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_RUN_WITH = {
    **{".py": "python", ".rb": "ruby", ".php": "php", ".pl": "perl", ".lua": "lua", ".r": "Rscript"},
    **{".js": "node", ".mjs": "node", ".ts": "node", ".java": "java", ".go": "go run", ".swift": "swift"},
    **dict.fromkeys([".c", ".cc", ".cpp", ".h", ".cs", ".rs", ".kt", ".dart", ".jsx", ".tsx"], ""),
}


def accepts(path: Path, head: bytes) -> bool:
    return True  # a file that is not text becomes a row that says so


def read(sources: Sequence[Source], context: Context) -> Iterator[tuple[Source, list[Found]]]:
    shapes, known = {}, -1
    # A goal's file comes first, since it shapes the boards of the files beside it.
    for source in sorted(sources, key=lambda source: source.naming is not Naming.GOAL):
        if known != len(context.goals):
            shapes, known = shapes_of(context.goals), len(context.goals)
        hints = _hints(source, shapes, context)
        contents = partial(_contents, source, hints)
        if context.cache and source.folder:
            yield source, context.recall((stamp(source.path), source.name, repr(hints)), contents)
        else:
            yield source, contents()


def shapes_of(goals: Sequence[GoalClaim]) -> dict[int, Size]:
    """The goals' shapes by number of cells, for boards that are typed on one line."""
    return {claim.shape.cells: claim.shape for claim in reversed(goals) if claim.shape}


def _hints(source: Source, shapes: Shapes, context: Context) -> Hints:
    settings, flags = context.settings, context.answers_about(source)
    sizes = [Size.parse(flag.value) for flag in flags if flag.name == "size"]
    blanks = [settings.blank, *(int(flag.value) for flag in flags if flag.name == "blank")]
    if source.text is not None:
        by_hand = "arguments" not in settings.printed
    else:
        is_a_pipe = source.folder is None or not source.path.is_file()
        by_hand = not (
            is_a_pipe or "files" in settings.printed or source.path.suffix.lower() in _JSON_SUFFIXES
        )
    return Hints(settings.size, shapes, blanks[-1], {size.cells: size for size in sizes}, by_hand)


def _contents(source: Source, hints: Hints) -> list[Found]:
    return as_named(source, source.naming, typed_in(source, hints))


def typed_in(source: Source, hints: Hints) -> list[Found]:
    if source.fault:
        return [Reading(source.name, Doubt(source.fault))]
    if source.text is not None:
        return [read_trial(source.text, source.name, hints)]
    if source.folder is None:
        has_text = sys.stdin and sys.stdin.buffer.peek(1)  # type: ignore[union-attr]
        return read_typed(sys.stdin.buffer, source.name, hints) if has_text else []
    try:
        with source.path.open("rb") as file:
            return _unless_only_code(source, read_typed(file, source.name, hints))
    except OSError as error:
        cause = Message("input-not-read", "the file could not be read: {cause}", cause=cause_of(error))
        return [Reading(source.name, Doubt(cause))]


def _unless_only_code(source: Source, contents: list[Found]) -> list[Found]:
    """Advise running a source-code file. The boards written in it count only if some are shuffled."""
    suffix = source.path.suffix.lower()
    if suffix not in _RUN_WITH:
        return contents
    path = Path(os.path.relpath(source.path)).as_posix()
    command = shlex.join([*_RUN_WITH[suffix].split(), path]) if _RUN_WITH[suffix] else "./PROGRAM"
    advice = Message(
        "input-source-code",
        "this is source code, which is not run: make it print its deals, and pipe them in with {command}",
        command=f"{command} | slide-audit run -",
    )
    boards = (
        found.result for found in one_by_one(contents) if isinstance(found, Reading) and found.detail.is_trial
    )
    if any(isinstance(board, Board) and not is_in_order(board) for board in boards):
        return [*contents, Notice(joined(": ", source.name, advice))]
    return [Reading(source.name, Doubt(advice))]
