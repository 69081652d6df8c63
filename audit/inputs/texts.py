"""Typed boards as inputs: files, standard input and arguments."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from audit.inputs.context import Context, Progress
from audit.inputs.goal_files import in_the_light_of_its_name
from audit.inputs.names import Naming
from audit.inputs.source import Source
from audit.messages import Message
from audit.puzzle.board import Size
from audit.readings.values import Doubt, Found, Reading, Stack, StatedGoal
from audit.store.files import cause_of
from audit.store.stamps import stamp
from audit.typed import read_text, read_typed

_READING = Message("progress-boards", "Reading boards")


def accepts(path: Path, head: bytes) -> bool:
    return True  # and whatever is no text becomes a row that says so


def read(sources: Sequence[Source], context: Context) -> Iterator[tuple[Source, list[Found]]]:
    size, blank = context.settings.size, context.settings.blank
    shapes, known = {}, -1
    # A goal's file comes first, since it shapes the boards of the files beside it.
    for source in sorted(sources, key=lambda source: source.naming is not Naming.GOAL):
        if known != len(context.goals):
            shapes, known = shapes_of(context.goals), len(context.goals)
        contents = partial(_contents, source, size, shapes, blank, context.progress)
        if context.cache and source.folder:
            key = stamp(source.path), source.name, size, blank, *shapes.items()
            yield source, context.recall(key, contents)
        else:
            yield source, contents()


def shapes_of(goals: Sequence[StatedGoal]) -> dict[int, Size]:
    """A goal's shape is also that of the boards typed on one line with as many cells."""
    return {goal.size.cells: goal.size for goal in reversed(goals) if goal.size and not goal.detail.set_aside}


def _contents(
    source: Source, size: Size | None, shapes: dict[int, Size], blank: int | None, progress: Progress | None
) -> list[Found]:
    contents, done = [], 0
    for found in typed_in(source, size, shapes, blank):
        contents.append(found)
        if progress and isinstance(found, Reading | Stack):
            done += len(found.boards) if isinstance(found, Stack) else 1
            progress(_READING, done, None)
    return in_the_light_of_its_name(source, contents)


def typed_in(
    source: Source, size: Size | None, shapes: dict[int, Size], blank: int | None
) -> Iterable[Found]:
    if source.fault:
        yield Reading(source.name, Doubt(source.fault))
    elif source.text is not None:
        yield read_text(source.text, source.name, size, shapes, blank)
    elif source.folder is None:
        if sys.stdin and sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
            yield from read_typed(sys.stdin.buffer, source.name, size, shapes, blank)
    else:
        try:
            with source.path.open("rb") as file:
                yield from read_typed(file, source.name, size, shapes, blank)
        except OSError as error:
            cause = Message("input-not-read", "the file could not be read: {cause}", cause=cause_of(error))
            yield Reading(source.name, Doubt(cause))
