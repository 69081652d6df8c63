"""Read every source with the reader for its kind, apply people's decisions, and keep the input order."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from audit.inputs.answers import answered, unused, with_given_blank, with_its_file
from audit.inputs.cache import ReadCache
from audit.inputs.captured import read_capture
from audit.inputs.claims import given_claims, typed_claims
from audit.inputs.context import Context, Progress, Settings
from audit.inputs.decided import Decisions
from audit.inputs.kinds import KINDS
from audit.inputs.names import Naming, is_litter
from audit.inputs.source import Source, Sources, real_folder
from audit.inputs.sources import exists, file_source
from audit.inputs.texts import typed_in
from audit.puzzle.board import Size
from audit.readings.claims import Authority, GoalClaim, Scope
from audit.readings.collection import Invocation, Readings, Span
from audit.readings.flags import Flag
from audit.readings.found import Found, Reading, details_in
from audit.store.stamps import Stamp, key_of, stamp
from audit.typed import Hints, as_name, split_size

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
    readings.invocation = _invocation(sources, settings)
    answers, given_images = _from_command_line(sources, settings, readings)
    decisions = Decisions(replace(sources, found=[*sources.found, *given_images]))
    for found in _stored(sources, decisions, settings):
        readings.add(found)
    context = Context(
        settings,
        sources.found,
        decisions,
        progress,
        cache,
        images,
        answers,
        list(readings.goals),
        [*given_images],
    )

    contents: dict[Source, list[Found]] = {}
    used: set[Flag] = set()
    for name, kind in KINDS.items():
        of_kind = [source for source in (*given_images, *sources.found) if source.kind == name]
        for source, found_in in kind.read(of_kind, context) if of_kind else ():
            contents[source] = _as_decided(source, found_in, context, used)
            claims = (found for found in contents[source] if isinstance(found, GoalClaim))
            scope = Scope(source.folder)
            context.goals += [
                replace(claim, scope=scope) for claim in claims if claim.authority < Authority.ANSWER
            ]

    for source, (authority, limit) in given_images.items():
        readings.goals += given_claims(contents[source], authority, limit)
    copies = _copies(sources, contents)
    for source in sources.found:
        _add(source, contents.pop(source), source in copies, readings)
    readings.notices += [unused(flag) for flag in answers if flag not in used and flag.name != "exact"]
    return readings


def _invocation(sources: Sources, settings: Settings) -> Invocation:
    named = (
        [path.as_posix() for path in sources.named] if all(source.folder for source in sources.found) else []
    )
    files = {path for path in sources.named if not path.is_dir()}
    folders = [path for path in sources.named if path not in files]
    folders += sorted(folder for folder in {path.parent for path in files} if _holds_only(folder, files))
    return Invocation(tuple(named), settings.arguments, tuple(folders), bool(sources.capture_notes))


def _holds_only(folder: Path, files: set[Path]) -> bool:
    try:
        return all(path in files or is_litter(path.name) for path in folder.iterdir())
    except OSError:
        return False


def _from_command_line(
    sources: Sources, settings: Settings, readings: Readings
) -> tuple[list[Flag], dict[Source, tuple[Authority, Size | None]]]:
    """Add the command line's typed goals to `readings`. Return its answers and its unread goal images."""
    by_name = {source.name: source for source in sources.found}
    names = {*by_name, *(name.rpartition("/")[0] for name in by_name if "/" in name)}
    answers = [with_its_file(flag, names) for flag in settings.answers] + [Flag("exact")] * settings.exact
    images = {}
    given = [(text, Authority.FLAG) for text in settings.goals]
    for text, authority in (*given, *((text, Authority.PROTOCOL) for text in settings.protocol.goals)):
        limit, rest = split_size(text)
        path = Path(rest) if exists(rest) else by_name[rest].path if rest in by_name else None
        if not limit and (flag := with_its_file(Flag("goal", text), names)).file:
            answers.append(flag)
        elif path is None or as_name(rest):
            readings.goals += typed_claims(text, authority, settings.size, settings.blank)
        elif (source := replace(file_source(path), naming=Naming.GOAL)).kind == "typed":
            readings.files.append(path)
            hints = Hints(limit or settings.size, blank=settings.blank)
            readings.goals += given_claims(typed_in(source, hints), authority, limit)
        else:
            readings.files.append(path)
            images[replace(source, kind="image")] = authority, limit
    return answers, images


def _stored(sources: Sources, decisions: Decisions, settings: Settings) -> Iterable[Found]:
    """What the page and `capture` have noted about whole folders."""
    noted: list[tuple[Path, Found]] = [*decisions.goals(settings.size)]
    noted += [
        (folder, found) for note, folder in sources.capture_notes.items() for found in read_capture(note)
    ]
    return (
        replace(found, scope=Scope(real_folder(folder))) if isinstance(found, GoalClaim) else found
        for folder, found in noted
    )


def _as_decided(source: Source, contents: list[Found], context: Context, used: set[Flag]) -> list[Found]:
    """A file's contents, after a person's corrections and answers."""
    flags, settings = context.answers_about(source), context.settings
    texts = (flag.value for flag in flags if flag.name == "goal")
    claims = [
        claim
        for text in texts
        for claim in typed_claims(text, Authority.ANSWER, settings.size, settings.blank)
    ]
    if any(isinstance(found, Reading | GoalClaim) and found.detail.inferred_goal for found in contents):
        goals = [*context.goals_near(source), *claims]
        contents = [with_given_blank(found, goals) for found in contents]
    contents = answered(source, context.decisions.apply(source, contents), flags, used)
    return [*contents, *claims] if any(details_in(contents)) else contents


def _add(source: Source, contents: Sequence[Found], is_copy: bool, readings: Readings) -> None:
    # Boards that are given as arguments make one input, with no name.
    name = source.name if source.text is None else ""
    if any(details_in(contents)) and (name or readings.spans[-1].name):
        readings.spans.append(
            Span(readings.boards_read, name, source.folder, source.kind != "typed", is_copy)
        )
    among_trials = any(not detail.passed_over for detail in details_in(contents))
    for found in contents:
        if isinstance(found, GoalClaim) and (among_trials or source.folder):
            span = len(readings.spans) - 1 if among_trials or found.authority is Authority.ANSWER else None
            after = readings.boards_read if among_trials and found.authority is Authority.INPUT else 0
            found = replace(found, scope=Scope(source.folder, span, after, source.named))
        readings.add(found)


def _copies(sources: Sources, contents: dict[Source, list[Found]]) -> set[Source]:
    """The files with the same bytes as an earlier one. A screenshot that `capture` took is never a copy."""
    captured = set(sources.capture_notes.values())
    by_length: defaultdict[int, list[tuple[Source, Stamp]]] = defaultdict(list)
    for source in sources.found:
        if (
            source.folder
            and source.folder not in captured
            and any(detail.is_trial for detail in details_in(contents[source]))
        ):
            version = stamp(source.path)
            by_length[version[-1]].append((source, version))
    alike = [file for files in by_length.values() if len(files) > 1 for file in files]
    first: dict[object, Source] = {}
    return {
        source
        for source, version in alike
        if first.setdefault(key_of(version) or source, source) is not source
    }
