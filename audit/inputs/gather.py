"""Read every source as its kind, apply what people decided, and keep the input order."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from audit.inputs.cache import ReadCache
from audit.inputs.captured import read_capture
from audit.inputs.context import Context, Progress, Settings
from audit.inputs.decided import Decisions
from audit.inputs.given_goals import GivenImage, given_goals
from audit.inputs.kinds import KINDS
from audit.inputs.source import Source, Sources, real_folder
from audit.readings.collection import Invocation, Readings, Span
from audit.readings.values import Authority, Found, Notice, Reading, Scope, Stack, StatedGoal
from audit.store.stamps import Stamp, key_of, stamp

if TYPE_CHECKING:
    from audit.vision.reader import ImageReader


def gather(
    sources: Sources,
    settings: Settings,
    images: ImageReader | None = None,
    progress: Progress | None = None,
    cache: ReadCache | None = None,
) -> Readings:
    readings = Readings(notices=list(sources.passed_over), files=sources.files)
    readings.invocation = _invocation(sources)
    given = list(given_goals(settings, readings.files))
    given_images = {goal.source: goal for goal in given if isinstance(goal, GivenImage)}
    decisions = Decisions(replace(sources, found=[*sources.found, *given_images]))
    for found in (
        *(goal for goal in given if isinstance(goal, StatedGoal)),
        *_stored(sources, decisions, settings),
    ):
        readings.add(found)

    context = Context(
        settings, sources.found, decisions, progress, cache, images, list(readings.goals), list(given_images)
    )
    contents: dict[Source, list[Found]] = {}
    for name, kind in KINDS.items():
        of_kind = [source for source in (*given_images, *sources.found) if source.kind == name]
        for source, found_in in kind.read(of_kind, context) if of_kind else ():
            contents[source] = decided = list(decisions.apply(source, found_in))
            scope = Scope(source.folder)
            context.goals += [replace(goal, scope=scope) for goal in decided if isinstance(goal, StatedGoal)]

    for source, image in given_images.items():
        readings.goals += image.goals(contents[source])
        readings.notices += [found.message for found in contents[source] if isinstance(found, Notice)]
    copies = _copies(sources, contents)
    for source in sources.found:
        _add(source, contents.pop(source), source in copies, readings)
    return readings


def _invocation(sources: Sources) -> Invocation:
    named = [path.as_posix() for path in sources.named]
    folders = ((path if path.is_dir() else path.parent).as_posix() for path in sources.named)
    only_files = all(source.folder for source in sources.found)
    return Invocation(tuple(named) if only_files else (), next(folders, ""), bool(sources.capture_notes))


def _stored(sources: Sources, decisions: Decisions, settings: Settings) -> Iterable[Found]:
    """What the page and `capture` have noted about whole folders."""
    noted: list[tuple[Path, Found]] = [*decisions.goals(settings.size)]
    noted += [
        (folder, found) for note, folder in sources.capture_notes.items() for found in read_capture(note)
    ]
    return (
        replace(found, scope=Scope(real_folder(folder))) if isinstance(found, StatedGoal) else found
        for folder, found in noted
    )


def _add(source: Source, contents: Sequence[Found], is_copy: bool, readings: Readings) -> None:
    has_trials = any(isinstance(found, Reading | Stack) for found in contents)
    # Boards that are given as arguments make one input, with no name.
    name = source.name if source.text is None else ""
    if has_trials and (name or readings.spans[-1].name):
        folder = source.name.rpartition("/")[0]
        readings.spans.append(
            Span(len(readings), name, source.folder, folder, source.kind != "typed", is_copy)
        )
    for found in contents:
        if isinstance(found, StatedGoal):
            among_trials = has_trials and found.authority is not Authority.PAGE
            scope = Scope(
                source.folder, len(readings.spans) - 1 if among_trials else None, len(readings), source.named
            )
            found = replace(found, scope=scope if among_trials or source.folder else None)
        readings.add(found)


def _copies(sources: Sources, contents: dict[Source, list[Found]]) -> set[Source]:
    """The files that repeat an earlier one. Each that `capture` took is a deal, however like another."""
    captured = set(sources.capture_notes.values())
    by_length: defaultdict[int, list[tuple[Source, Stamp]]] = defaultdict(list)
    for source in sources.found:
        if source.folder and source.folder not in captured and any(map(_is_a_trial, contents[source])):
            version = stamp(source.path)
            by_length[version[-1]].append((source, version))
    alike = [file for files in by_length.values() if len(files) > 1 for file in files]
    first: dict[object, Source] = {}
    return {
        source
        for source, version in alike
        if first.setdefault(key_of(version) or source, source) is not source
    }


def _is_a_trial(found: Found) -> bool:
    return isinstance(found, Stack) or (isinstance(found, Reading) and not found.detail.set_aside)
