"""Every trial, goal and file in the folder, each under a key by which the page can name it."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np

from audit.analysis.result import VERDICTS, Audit, Trial
from audit.analysis.verdicts import Verdict
from audit.inputs.decided import ARCHIVE, Decisions, names_in, part_key, part_of, place_of
from audit.inputs.source import Source, Sources
from audit.messages import AuditError, Message
from audit.puzzle.board import Board, Size
from audit.readings.collection import Readings
from audit.readings.values import Detail, Doubt, Reading, StatedGoal
from audit.store.corrections import Decision
from audit.store.log import Entry, Logbook, is_log
from audit.store.stamps import content_key


@dataclass(eq=False)
class File:
    source: Source
    name: str  # its path from the folder
    positions: range = range(0)  # of its trials
    others: list[Reading | StatedGoal] = field(default_factory=list)  # its goals, and what is set aside
    archive: "File | None" = None  # the ZIP that it lies in

    @property
    def key(self) -> str:
        return "f" + _hashed(self.name)


@dataclass(frozen=True)
class Item:
    key: str
    found: Reading | StatedGoal
    file: File | None  # a goal from the command line or a protocol has none
    trial: Trial | None = None
    entry: Entry | None = None  # its row, if its file is a log

    @property
    def is_goal(self) -> bool:
        return isinstance(self.found, StatedGoal)

    @property
    def result(self) -> Board | Doubt | str:
        return self.found.goal if isinstance(self.found, StatedGoal) else self.found.result

    @property
    def size(self) -> Size | None:
        return None if isinstance(self.result, str) else self.result.size

    @property
    def detail(self) -> Detail:
        return self.found.detail

    @property
    def has_image(self) -> bool:
        return bool(self.detail.image or self.detail.frame)

    @property
    def part(self) -> str:
        return part_of(self.file.source, self.found) if self.file else ""

    @property
    def name(self) -> str:
        """Its place in the folder, such as `03.png` or `boards.txt:7`."""
        return self.file.name + self.part if self.file else place_of(self.found)


class Inventory:
    """A trial becomes an `Item` only when it is asked for, since there may be a million."""

    def __init__(self, root: Path, sources: Sources, readings: Readings, audit: Audit | None) -> None:
        self._sources, self._readings, self._audit = sources, readings, audit
        self.files = [File(source, name) for name, source in names_in(root, sources.found).items()]
        self._by_name = {file.source.name: file for file in self.files if file.source.name}
        ends = [*(span.start for span in readings.spans[1:]), len(readings)]
        for span, end in zip(readings.spans, ends, strict=True):
            if span.name in self._by_name:
                self._by_name[span.name].positions = range(span.start, end)
        self._others: list[Reading | StatedGoal] = [*readings.goals, *readings.set_aside_goals]
        self._others += readings.set_aside
        for found in self._others:
            if file := self._file_of(found):
                file.others.append(found)
        archives = {file.source.path: file for file in self.files if file.source.kind == ARCHIVE}
        for file in self.files:
            if archive := archives.get(file.source.archive or Path()):
                file.archive = archive
                archive.others += file.others
                if file.positions:
                    archive.positions = range(
                        (archive.positions or file.positions).start, file.positions.stop
                    )

    def trial(self, position: int) -> Item:
        assert self._audit is not None
        trial = self._audit.trial(position)
        # The audit marks a misread's tiles, and a decision must know the board as it was read.
        found = self._readings.doubts.get(position, trial.result)
        if isinstance(found, Doubt) and position not in self._readings.doubts:
            found = self._in_order[position].result
        return self.item(Reading(trial.source, found, trial.detail), trial)

    @cached_property
    def goals(self) -> list[Item]:
        """Those that are set aside too."""
        return [self.item(found) for found in self._others if isinstance(found, StatedGoal)]

    def of_file(self, file: File) -> Iterator[Item]:
        yield from map(self.item, file.others)
        yield from map(self.trial, file.positions if self._audit is not None else ())

    def verdicts_in(self, file: File) -> dict[Verdict, int]:
        if self._audit is None:
            return {}
        counts = np.bincount(self._audit.verdicts[file.positions.start : file.positions.stop]).tolist()
        return {verdict: count for verdict, count in zip(VERDICTS, counts, strict=False) if count}

    def file_named(self, name: str) -> File | None:
        return next((file for file in self.files if file.name == name), None)

    def find(self, key: str) -> Item | File:
        """The page names a thing by its key, so it can never ask for a path of its own."""
        files = (file for file in self.files if file.key == key) if key.startswith("f") else iter([])
        return next(files, None) or self.find_item(key)

    def find_item(self, key: str) -> Item:
        for item in map(self.item, self._others):
            if item.key == key:
                return item
        rows = (place for place, entry in self._entries.items() if entry.key == key)
        images = (file.source.name for file in self.files if len(key) == 64 and self._image_key(file) == key)
        place = next(rows, None) or next(images, None)
        for position, source in enumerate(self._readings.sources if self._audit is not None else ()):
            likely = source == place if place else key.startswith(f"p{_hashed(source)}")
            if likely and (item := self.trial(position)).key == key:
                return item
        raise AuditError(Message("page-item-gone", "that is no longer in the folder"))

    def decision(self, target: Item | File) -> Decision:
        """The stored decision about it, or an empty one."""
        file = target if isinstance(target, File) else target.file
        if file is None:
            return Decision()
        if isinstance(target, File) or not target.part:
            return self._decisions.about_file(file.source)
        parts = self._decisions.about_parts(file.source, lambda: self.part_keys(file))
        return parts.get(target.part, Decision())

    def part_keys(self, file: File) -> dict[str, str]:
        trials = (self._in_order[position] for position in file.positions)
        return {part_of(file.source, found): part_key(found) for found in (*trials, *file.others)}

    def copies(self, file: File) -> list[File]:
        return [other for other in self._by_content[content_key(file.source.path)] if other is not file]

    def item(self, found: Reading | StatedGoal, trial: Trial | None = None) -> Item:
        place, file = place_of(found), self._file_of(found)
        entry = self._entries.get(place)
        if entry and bool(entry.board) == isinstance(found, Reading):
            return Item(entry.key, found, file, trial, entry)
        if file and place == file.source.name and found.detail.image:
            return Item(self._image_key(file), found, file, trial)
        return Item(f"p{_hashed(place)}{_hashed(part_key(found))}", found, file, trial)

    def _image_key(self, file: File) -> str:
        """The SHA-256 of its bytes. A copy has a key of its own, so that the two are never confused."""
        content = content_key(file.source.path)
        if content and self._by_content[content][0] is file:
            return content
        return hashlib.sha256(f"{content}{file.name}".encode(errors="replace")).hexdigest()

    def _file_of(self, found: Reading | StatedGoal) -> File | None:
        place = place_of(found)
        ends = [len(place), *reversed([mark.start() for mark in re.finditer(r"[^\w.]", place)])]
        return next(filter(None, (self._by_name.get(place[:end]) for end in ends)), None)

    @cached_property
    def _entries(self) -> dict[str, Entry]:
        """The rows of the logs, by their places in the audit."""
        entries, keys = {}, set[str]()
        for file in self.files:
            is_ours = file.source.kind == "typed" and not file.archive and is_log(file.source.path)
            for entry in Logbook(file.source.path).entries() if is_ours else ():
                if entry.key not in keys:  # the rows of a copied log are mended like those of any file
                    keys.add(entry.key)
                    entries[f"{file.source.name}:{entry.line}"] = entry
        return entries

    @cached_property
    def _by_content(self) -> dict[str, list[File]]:
        files = defaultdict(list)
        for file in self.files:
            files[content_key(file.source.path)].append(file)
        return files

    @cached_property
    def _in_order(self) -> list[Reading]:
        return self._readings.in_order()

    @cached_property
    def _decisions(self) -> Decisions:
        return Decisions(self._sources)


def _hashed(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]
