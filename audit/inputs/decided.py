"""Let a person's decisions overrule the readers, with the first reading kept on record."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from audit.inputs.source import Source, Sources, real_folder
from audit.puzzle.board import Board, Size
from audit.readings.claims import Authority, GoalClaim, upward
from audit.readings.flags import Flag
from audit.readings.found import Found, Reading, one_by_one
from audit.readings.values import Guess
from audit.store.corrections import CORRECTIONS_NAME, GOAL, TRIAL, UNDECIDED, Decision
from audit.store.folder import Store
from audit.store.stamps import content_key
from audit.typed import exactly_as_written, stated_goals

if TYPE_CHECKING:
    from audit.vision.shot import Outline

ARCHIVE = "archive"  # the kind of a ZIP as a whole, which is never read as such
_NOTHING = Decision()


class BoardInFile(NamedTuple):
    """One of the boards in a file."""

    place: str  # what follows the file's name in its source, such as `:7` or `@12.4s`
    key: str  # identifies the board in its file, before and after it is corrected


class Decisions:
    """The corrections in the audited folders, and those that lie beside a file named by itself."""

    def __init__(self, sources: Sources) -> None:
        files = [source for source in sources.found if source.folder]
        self._audited = [real_folder(folder) for folder in sources.folders]
        beside = {real_folder(source.archive.parent) if source.archive else source.folder for source in files}
        folders = {*self._audited, *filter(None, beside)}
        self._stores = {folder: Store(folder).corrections() for folder in sorted(folders)}
        self._marked = {folder: store.outlines for folder, store in self._stores.items() if store.outlines}
        self._about: defaultdict[Path, list[Decision]] = defaultdict(list)  # by file
        self._by_content: dict[str, Decision] = {}  # a copy of a corrected image shows the same board
        self._answers: defaultdict[Path, list[Flag]] = defaultdict(list)  # by file
        for folder, store in self._stores.items():
            named = names_in(folder, files) if store.decisions or store.answers else {}
            self._bind(folder, store.decisions, named)
            for name, source in named.items() if store.answers else ():
                own = (flag for flag in store.answers if flag.is_about(name))
                self._answers[source.path] += [flag.moved(name, source.name) for flag in own]

    def _bind(self, folder: Path, decisions: Sequence[Decision], files: Mapping[str, Source]) -> None:
        """Match stored decisions to the present files, following a renamed file by its content."""

        @cache
        def by_content() -> dict[str, list[str]]:
            names = defaultdict(list)
            for name, source in files.items():
                names[content_key(source.path)].append(name)
            return names

        for decision in decisions:
            name: str | None = decision.file
            path = files[decision.file].path if decision.file in files else folder / decision.file
            if not decision.sha256 or content_key(path) != decision.sha256:
                renamed = _replacement(by_content().get(decision.sha256, []), decision.copies)
                name = renamed or (decision.file if decision.part else None)  # or else edited
            if name and name in files:
                self._about[files[name].path].append(decision)
            if decision.board and not decision.part:
                self._by_content[decision.sha256] = decision

    def goals(self, size: Size | None) -> list[tuple[Path, GoalClaim]]:
        """The goals stored in corrections files of format 1, each with its folder."""
        return [
            (folder, replace(goal, authority=Authority.PAGE))
            for folder in self._audited
            for text in self._stores[folder].goals
            for goal in stated_goals(text, CORRECTIONS_NAME, size)
        ]

    def answers(self, source: Source) -> list[Flag]:
        return self._answers.get(source.path, [])

    def about_file(self, source: Source) -> Decision:
        """The decision about a whole file. Setting a ZIP aside also sets aside the files in it."""
        own, archive = self._about_whole(source.path), self._about_whole(source.archive)
        return replace(own, set_aside=True, before_trials=archive.before_trials) if archive.set_aside else own

    def _about_whole(self, path: Path | None) -> Decision:
        decisions = self._about.get(path, []) if path else []
        return next((decision for decision in reversed(decisions) if not decision.part), _NOTHING)

    def about_parts(
        self, source: Source, parts: Callable[[], Collection[BoardInFile]]
    ) -> dict[BoardInFile, Decision]:
        """The decisions about single boards of a file."""
        decisions = [decision for decision in self._about.get(source.path, []) if decision.part]
        now, found = parts() if decisions else (), {}
        for decision in decisions:
            part: BoardInFile | None = BoardInFile(decision.part, decision.part_key)
            # A newer reader may read it differently.
            is_unedited = decision.sha256 == content_key(source.path)
            if part not in now and is_unedited:
                part = next((other for other in now if other.place == decision.part), None)
            elif part not in now:
                alike = [other.place for other in now if other.key == decision.part_key]
                place = _replacement(alike, decision.part_copies)
                part = BoardInFile(place, decision.part_key) if place else None
            if part:
                found[part] = decision
        return found

    def is_goal(self, source: Source) -> bool | None:
        """Whether an image is to be read as a goal, or None to go by its name."""
        decision = self.about_file(source)
        if decision.set_aside or decision.role in (TRIAL, UNDECIDED):
            return False
        return True if decision.role == GOAL else None

    def outline(self, source: Source) -> Outline | None:
        """The corners that a person marked on this image, or else the last marked in its folder or above."""
        above = upward(source.folder) if self._marked else []
        marks = next((self._marked[each] for each in above if each in self._marked), None)
        if not marks:
            return None
        from audit.vision.shot import Outline

        own = next((mark for mark in marks if mark.sha256 == content_key(source.path)), None)
        mark = own or marks[-1]
        first, second, third, fourth = zip(mark.corners[::2], mark.corners[1::2], strict=True)
        blank = own.blank - 1 if own and own.blank else None
        return Outline((first, second, third, fourth), Size.parse(mark.size), blank)

    def apply(self, source: Source, contents: list[Found]) -> list[Found]:
        """Apply a person's corrections, changes of role and removals to a file's contents."""
        whole = self.about_file(source)
        if self._by_content and not whole.board and source.folder:
            twin = self._by_content.get(content_key(source.path), _NOTHING)
            whole = replace(whole, board=twin.board, first_reading=twin.first_reading)
        if source.path not in self._about and not whole.says_something:
            return contents
        contents = one_by_one(contents)
        boards = [found for found in contents if isinstance(found, Reading | GoalClaim)]
        parts = self.about_parts(source, lambda: dict.fromkeys(part_of(source, each) for each in boards))
        decided: list[Found] = []
        for found in contents:
            if isinstance(found, Reading | GoalClaim):
                part = part_of(source, found)
                decision = parts.get(part, _NOTHING) if part.place else whole
                if whole.set_aside:
                    note = decision.note or whole.note
                    decision = replace(decision, set_aside=True, note=note, before_trials=whole.before_trials)
                found = _decided(found, decision) if decision.says_something else found
            decided.append(found)
        return decided


def names_in(folder: Path, sources: Sequence[Source]) -> dict[str, Source]:
    """The files in and below a folder, by their paths from it. A ZIP comes before those in it."""

    @cache
    def prefix(below: Path) -> str | None:
        return (
            "".join(f"{name}/" for name in below.relative_to(folder).parts)
            if below.is_relative_to(folder)
            else None
        )

    inside = ((prefix(source.folder), source) for source in _with_archives(sources) if source.folder)
    return {start + source.path.name: source for start, source in inside if start is not None}


def _with_archives(sources: Sequence[Source]) -> Iterator[Source]:
    met = set()
    for source in sources:
        if source.archive == source.path:  # a ZIP that could not be opened is itself the source
            yield replace(source, folder=real_folder(source.path.parent))
            continue
        if source.archive and source.archive not in met:
            met.add(source.archive)
            yield Source("", ARCHIVE, source.archive, real_folder(source.archive.parent))
        yield source


def part_of(source: Source, found: Reading | GoalClaim) -> BoardInFile:
    return BoardInFile(str(found.source).removeprefix(source.name), part_key(found))


def part_key(found: Reading | GoalClaim) -> str:
    return found.detail.key or str(found.result if isinstance(found, Reading) else found.goal) or "?"


def _replacement(alike: Sequence[str], copies: Sequence[str]) -> str | None:
    """Which of several identical files or boards replaced one that is gone. It is never a known copy."""
    new = [name for name in alike if name not in copies]
    return new[-1] if len(alike) > len(copies) else None


def _decided(found: Reading | GoalClaim, decision: Decision) -> Reading | GoalClaim:
    was_goal = isinstance(found, GoalClaim)
    result = found.goal if isinstance(found, GoalClaim) else found.result
    is_goal = decision.role == GOAL or (was_goal and (not decision.role or isinstance(result, str)))
    detail = replace(
        found.detail,
        key=part_key(found) if decision.part else found.detail.key,
        note=decision.note or found.detail.note,
        set_aside=found.detail.set_aside or decision.set_aside or decision.role == UNDECIDED,
        recast=is_goal != was_goal and decision.role != UNDECIDED,
        before_trials=decision.before_trials,
        guesses=found.detail.guesses - {Guess.PICTURE} if decision.role else found.detail.guesses,
    )
    if decision.board:
        corrected, seen = exactly_as_written(decision.board), bool(detail.image or detail.frame)
        fits = corrected.size is not None and corrected.size.cells == len(detail.quads)
        detail = replace(
            detail,
            read_by="corrected" if seen else detail.read_by,
            confirmed=seen or decision.confirmed,
            guesses=detail.guesses & {Guess.PICTURE, Guess.BLANK} if seen else frozenset({Guess.BY_HAND}),
            quads=detail.quads if fits else (),
            first_reading=decision.first_reading or str(result) or "?",
        )
        result = corrected
    if not is_goal and not isinstance(result, str):
        goals = found.goals if isinstance(found, Reading) else None
        # What a person typed is in their own numbering, and not in that of a guess at the picture.
        is_renumbered = decision.board and any(goal.detail.picture for goal in goals or ())
        return Reading(str(found.source), result, detail, () if is_renumbered else goals)
    goal = found if isinstance(found, GoalClaim) else GoalClaim(found.source, result)
    size = result.size if isinstance(result, Board) else goal.size
    return replace(goal, goal=result, size=size, detail=detail, implied=goal.implied and not decision.role)
