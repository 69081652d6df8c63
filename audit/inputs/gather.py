"""Read every source with the reader that suits it, and keep the input order."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from audit.errors import AuditError
from audit.files import cause_of
from audit.inputs.capture_note import describe_capture
from audit.inputs.decided import Decisions
from audit.inputs.sources import Kind, Source, Sources, exists, file_source
from audit.puzzle.board import Board, Size
from audit.readings.collection import Readings
from audit.readings.values import Authority, Crop, Doubt, Reading, StatedGoal
from audit.typed.boards import Found
from audit.typed.goal_text import as_name, split_size, stated_goals
from audit.typed.reader import read_text, read_typed

if TYPE_CHECKING:
    from audit.vision.reader import ImageReader

Progress = Callable[[str, int, int | None], None]  # what is being counted, how many are done, of how many
_BOARDS_BETWEEN_REPORTS = 5000


@dataclass(frozen=True)
class Settings:
    """What the user said about the inputs."""

    goals: Sequence[tuple[str, Authority]] = ()  # each a name, a typed board or a file
    size: Size | None = None
    crop: Crop | None = None


@dataclass(frozen=True)
class _GoalImage:
    source: Source
    size: Size | None = None
    authority: Authority = Authority.INPUT


def gather(
    sources: Sources, settings: Settings, images: ImageReader | None = None, progress: Progress | None = None
) -> Readings:
    readings = Readings(notices=list(sources.passed_over))
    readings.files += [source.path for source in sources.found if source.kind in (Kind.IMAGE, Kind.TYPED)]
    readings.provenance += [line for note in sources.capture_notes for line in describe_capture(note)]
    goal_images = [
        image for text, who in settings.goals for image in _add_goal(text, who, settings, readings)
    ]
    decisions = Decisions(sources.folders)
    readings.goals += decisions.goals(settings.size)

    shots: list[tuple[Source, int | None]] = []  # an image that was set aside has no position
    for source in sources.found:
        if source.kind is not Kind.IMAGE:
            _add_typed(source, settings, readings, progress)
        elif source.is_goal:
            goal_images.append(_GoalImage(source))
        else:
            shots.append((source, None if decisions.sets_aside(source.path) else readings.reserve()))
    if not shots and not goal_images:
        return readings

    if images is None:
        from audit.vision.reader import ImageReader

        images = ImageReader(settings.size, settings.crop)
    dropped = [goal.source for goal in goal_images if decisions.sets_aside(goal.source.path)]
    shots += [(source, None) for source in dropped]
    goal_images = [goal for goal in goal_images if goal.source not in dropped]
    typed_goals = [goal.goal for goal in readings.goals if isinstance(goal.goal, Board)]
    seen, goals_seen = images.read(
        [source.path for source, _ in shots],
        [goal.source.path for goal in goal_images],
        {goal.size: frozenset(goal.tiles) for goal in typed_goals},
        (lambda done, total: progress("Reading images", done, total)) if progress else None,
    )
    for (source, position), sighting in zip(shots, seen, strict=True):
        reading = decisions.reading(source.name, source.path, sighting)
        if position is None:
            readings.set_aside.append(reading)
        else:
            readings.fill(position, reading)
    for goal, sighting in zip(goal_images, goals_seen, strict=True):
        reading = decisions.reading(goal.source.name, goal.source.path, sighting)
        readings.goals.append(_as_goal(reading, goal.size, goal.authority))
    return readings


def _add_goal(
    text: str, authority: Authority, settings: Settings, readings: Readings
) -> Iterator[_GoalImage]:
    """Add a typed or named goal at once. An image waits, to be read with the other images."""
    limit, rest = split_size(text)
    if as_name(rest) or not exists(rest):
        origin = "--goal" if authority is Authority.FLAG else "the protocol"
        goals = stated_goals(text, origin, settings.size)
        if Path(rest).suffix[1:].isalpha() and isinstance(goals[0].goal, Doubt):
            raise AuditError(f"{origin}: {rest}: no such file")
        readings.goals += [replace(goal, authority=authority) for goal in goals]
        return
    source = file_source(Path(rest))
    readings.files.append(source.path)
    if source.kind is Kind.IMAGE:
        yield _GoalImage(source, limit, authority)
        return
    for found in _read(source, replace(settings, size=limit or settings.size), readings):
        if isinstance(found, Reading | StatedGoal):
            goal = _as_goal(found, limit, authority) if isinstance(found, Reading) else found
            readings.goals.append(replace(goal, authority=authority))


def _as_goal(reading: Reading, limit: Size | None, authority: Authority) -> StatedGoal:
    result = reading.result
    if isinstance(result, Board) and limit not in (None, result.size):
        result = Doubt(f"it is {result.size}, and was given for {limit}")
    return StatedGoal(reading.source, result, limit or result.size, authority, detail=reading.detail)


def _add_typed(source: Source, settings: Settings, readings: Readings, progress: Progress | None) -> None:
    reported = len(readings.sources)
    for found in _read(source, settings, readings):
        if source.is_goal and isinstance(found, Reading):
            found = _as_goal(found, None, Authority.INPUT)
        readings.add(found)
        if progress and len(readings.sources) - reported >= _BOARDS_BETWEEN_REPORTS:
            reported = len(readings.sources)
            progress("Reading boards", reported, None)


def shapes_of(goals: Sequence[StatedGoal]) -> dict[int, Size]:
    """A goal's shape is also that of the boards typed on one line with as many cells."""
    return {goal.size.cells: goal.size for goal in reversed(goals) if goal.size}


def _read(source: Source, settings: Settings, readings: Readings) -> Iterable[Found]:
    shapes = shapes_of(readings.goals)
    if source.kind is Kind.BOARD:
        yield read_text(source.text, source.name, settings.size, shapes)
    elif source.kind is Kind.STANDARD_INPUT:
        if sys.stdin and sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
            yield from read_typed(sys.stdin.buffer, source.name, settings.size, shapes)
    else:
        try:
            with source.path.open("rb") as file:
                yield from read_typed(file, source.name, settings.size, shapes)
        except OSError as error:
            yield Reading(source.name, Doubt(f"the file could not be read: {cause_of(error)}"))
