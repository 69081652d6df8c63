"""Read every source with the reader that suits it, and keep the input order."""

from __future__ import annotations

import hashlib
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from audit.errors import AuditError
from audit.files import cause_of
from audit.inputs.capture_note import describe_capture
from audit.inputs.decided import Decisions
from audit.inputs.goal_files import as_goal, in_the_light_of_its_name
from audit.inputs.renumbering import with_blank
from audit.inputs.screenshots import read_screenshots
from audit.inputs.sources import Kind, Source, Sources, exists, file_source, real_folder
from audit.puzzle.board import Size
from audit.readings.collection import Readings, Span
from audit.readings.values import Authority, Crop, Doubt, Found, Reading, Scope, Stack, StatedGoal
from audit.typed.goal_text import as_name, split_size, stated_goals
from audit.typed.reader import read_text, read_typed

if TYPE_CHECKING:
    from audit.vision.reader import ImageReader

Progress = Callable[[str, int, int | None], None]  # what is being counted, how many are done, of how many


@dataclass(frozen=True)
class Settings:
    """What the user said about the inputs."""

    goals: Sequence[tuple[str, Authority]] = ()  # each a name, a typed board or a file
    size: Size | None = None
    crop: Crop | None = None
    blank: int | None = None


def gather(
    sources: Sources, settings: Settings, images: ImageReader | None = None, progress: Progress | None = None
) -> Readings:
    readings = Readings(notices=list(sources.passed_over))
    readings.files += [source.path for source in sources.found if source.folder]
    readings.provenance += [line for note in sources.capture_notes for line in describe_capture(note)]
    given = [image for text, who in settings.goals for image in _add_goal(text, who, settings, readings)]
    decisions = Decisions(sources.folders)
    readings.goals += decisions.goals(settings.size)

    contents: dict[Source, list[Found]] = {}
    goals = list(readings.goals)
    for source in sources.found:
        if source.kind is not Kind.IMAGE:
            found = in_the_light_of_its_name(source, list(_read(source, settings, goals, progress)))
            contents[source] = found
            scope = Scope(source.folder)
            goals += [replace(goal, scope=scope) for goal in found if isinstance(goal, StatedGoal)]

    shots = [source for source in sources.found if source.kind is Kind.IMAGE]
    if shots or given:
        if images is None:
            from audit.vision.reader import ImageReader

            images = ImageReader(settings.size, settings.crop)
        seen = read_screenshots(images, shots, [source for source, _, _ in given], goals, decisions, progress)
        for source, limit, authority in given:
            reading = decisions.reading(source.name, source.path, seen[source])
            readings.goals.append(as_goal(reading, limit, authority))
        for source in shots:
            reading = decisions.reading(source.name, source.path, seen[source])
            if decisions.sets_aside(source.path):
                readings.set_aside.append(reading)
            else:
                contents[source] = [*in_the_light_of_its_name(source, [reading]), *_later_frames(source)]

    read = [source for source in sources.found if source in contents]
    copies = _copies(read, {real_folder(note.parent) for note in sources.capture_notes})
    for source in read:
        _add(source, contents.pop(source), source in copies, readings)
    return readings


def _add(source: Source, contents: Sequence[Found], is_copy: bool, readings: Readings) -> None:
    has_trials = any(isinstance(found, Reading | Stack) for found in contents)
    folder_name = source.name.rpartition("/")[0]
    span = Span(len(readings), source.name, source.folder, folder_name, source.kind is Kind.IMAGE, is_copy)
    if source.kind is Kind.BOARD:  # boards that are given one by one make one input
        span = replace(span, name="")
    if has_trials and (span.name or readings.spans[-1].name):
        readings.spans.append(span)
    for found in contents:
        if isinstance(found, StatedGoal):
            within = len(readings.spans) - 1 if has_trials else None
            scope = Scope(source.folder, within, len(readings), source.named)
            found = replace(found, scope=scope if has_trials or source.folder else None)
        readings.add(found)


def _copies(sources: Sequence[Source], captured: set[Path]) -> set[Source]:
    """The files that repeat an earlier one. Each that `capture` took is a deal, however like another."""
    lengths = {}
    for source in sources:
        with suppress(OSError):
            if source.folder and source.folder not in captured and source.path.is_file():
                lengths[source] = source.path.stat().st_size
    times, first = Counter(lengths.values()), dict[bytes, Source]()
    alike = [source for source, length in lengths.items() if times[length] > 1]
    for source in alike:
        with suppress(OSError), source.path.open("rb") as file:
            first.setdefault(hashlib.file_digest(file, "sha256").digest(), source)
    return set(alike) - set(first.values())


def _later_frames(source: Source) -> Iterator[Reading]:
    from PIL import Image

    frames = 1
    with suppress(Exception), Image.open(source.path) as image:
        frames = 1 if image.format == "MPO" else getattr(image, "n_frames", 1)
    if frames > 1:
        cause = f"only the first of its {frames} pages or frames was read: save each as an image of its own"
        yield Reading(f"{source.name}:2", Doubt(cause))


def _add_goal(
    text: str, authority: Authority, settings: Settings, readings: Readings
) -> Iterator[tuple[Source, Size | None, Authority]]:
    """Add a typed or named goal at once. An image waits, to be read with the other images."""
    limit, rest = split_size(text)
    if as_name(rest) or not exists(rest):
        origin = "--goal" if authority is Authority.FLAG else "the protocol"
        goals = stated_goals(text, origin, settings.size)
        if Path(rest).suffix[1:].isalpha() and isinstance(goals[0].goal, Doubt):
            raise AuditError(f"{origin}: {rest}: no such file")
        readings.goals += [with_blank(replace(goal, authority=authority), settings.blank) for goal in goals]
        return
    source = file_source(Path(rest))
    readings.files.append(source.path)
    if source.kind is Kind.IMAGE:
        yield source, limit, authority
        return
    for found in _read(source, replace(settings, size=limit or settings.size), readings.goals):
        if isinstance(found, Reading | StatedGoal):
            goal = as_goal(found, limit) if isinstance(found, Reading) else found
            readings.goals.append(replace(goal, authority=authority, implied=False))


def shapes_of(goals: Sequence[StatedGoal]) -> dict[int, Size]:
    """A goal's shape is also that of the boards typed on one line with as many cells."""
    return {goal.size.cells: goal.size for goal in reversed(goals) if goal.size}


def _read(
    source: Source, settings: Settings, goals: Sequence[StatedGoal], progress: Progress | None = None
) -> Iterator[Found]:
    done = 0
    for found in _read_typed(source, settings.size, shapes_of(goals)):
        yield with_blank(found, settings.blank)
        if progress and isinstance(found, Reading | Stack):
            done += len(found.boards) if isinstance(found, Stack) else 1
            progress("Reading boards", done, None)


def _read_typed(source: Source, size: Size | None, shapes: dict[int, Size]) -> Iterable[Found]:
    if source.kind is Kind.BOARD:
        yield read_text(source.text, source.name, size, shapes)
    elif source.kind is Kind.STANDARD_INPUT:
        if sys.stdin and sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
            yield from read_typed(sys.stdin.buffer, source.name, size, shapes)
    else:
        try:
            with source.path.open("rb") as file:
                yield from read_typed(file, source.name, size, shapes)
        except OSError as error:
            yield Reading(source.name, Doubt(f"the file could not be read: {cause_of(error)}"))
