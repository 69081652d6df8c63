"""Every trial, goal and file in the folder, each under a key by which the page can name it."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from pathlib import Path

import numpy as np

from audit.analysis.result import VERDICTS, Audit, Trial
from audit.analysis.verdicts import Verdict
from audit.inputs.decided import ARCHIVE, BoardInFile, Decisions, names_in, part_key, part_of
from audit.inputs.source import Source, Sources
from audit.messages import AuditError, Message
from audit.puzzle.arrays import Counts, Mask
from audit.puzzle.board import Board, Size
from audit.readings.claims import Authority, GoalClaim
from audit.readings.collection import Readings
from audit.readings.found import Reading
from audit.readings.values import Detail, Doubt
from audit.store.corrections import Decision
from audit.store.folder import Store
from audit.store.log import Logbook, LogEntry, is_log
from audit.store.stamps import content_key


@dataclass(eq=False)
class File:
    source: Source
    name: str  # its path from the folder
    positions: range = range(0)  # of its trials
    others: list[Reading | GoalClaim] = field(default_factory=list)  # its goals, and what is set aside
    archive: "File | None" = None  # the ZIP that it lies in

    @property
    def key(self) -> str:
        return "f" + hashed(self.name)

    @property
    def is_a_recording(self) -> bool:
        return self.source.kind == "recording"


@dataclass(frozen=True)
class Item:
    key: str
    found: Reading | GoalClaim
    file: File | None  # a goal from the command line or a protocol has none
    trial: Trial | None = None
    entry: LogEntry | None = None  # its row, if its file is a log

    @property
    def is_goal(self) -> bool:
        return isinstance(self.found, GoalClaim)

    @property
    def result(self) -> Board | Doubt | str:
        return self.found.goal if isinstance(self.found, GoalClaim) else self.found.result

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
        return part_of(self.file.source, self.found).place if self.file else ""

    @property
    def name(self) -> str:
        """Its place in the folder, such as `03.png` or `boards.txt:7`."""
        return self.file.name + self.part if self.file else str(self.found.source)


class Inventory:
    """Finds the folder's items. A trial becomes an `Item` only on demand, since there may be a million."""

    def __init__(self, store: Store, sources: Sources, readings: Readings, audit: Audit | None) -> None:
        self._store, self._sources, self._readings, self._audit = store, sources, readings, audit
        self.files = [File(source, name) for name, source in names_in(store.folder, sources.found).items()]
        self._by_name = {file.source.name: file for file in self.files if file.source.name}
        starts = np.searchsorted(readings.order, [span.start for span in readings.spans]).tolist()
        for span, start, end in zip(readings.spans, starts, [*starts[1:], len(readings)], strict=True):
            if span.name in self._by_name:
                self._by_name[span.name].positions = range(start, end)
        removed = readings.left_out.positions_where(lambda detail: detail.set_aside and not detail.ignored)
        self.removed = [*map(readings.left_out.reading, removed)]
        self._others: list[Reading | GoalClaim] = [*readings.goals, *readings.set_aside_goals, *self.removed]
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
        # The audit marks a misread's tiles, and a decision must know the board as it was read.
        return self.item(self._readings.reading(position), self._audit.trial(position))

    @cached_property
    def goals(self) -> list[Item]:
        """Every goal, including those that are set aside."""
        claims = (found for found in self._others if isinstance(found, GoalClaim))
        return [self.item(claim) for claim in claims if claim.authority is not Authority.ANSWER]

    @cached_property
    def pictures(self) -> list[Item]:
        """The goals of the pictures that have no goal image."""
        claims = (claim for row in self._readings.row_goals for claim in row if claim.detail.frame)
        return [*{item.key: item for item in map(self.item, claims)}.values()]

    def of_file(self, file: File) -> Iterator[Item]:
        yield from map(self.item, file.others)
        yield from map(self.trial, file.positions if self._audit is not None else ())

    @property
    def has_trials(self) -> bool:
        return len(self._readings) > 0

    def verdicts_at(self, positions: Counts) -> dict[Verdict, int]:
        """The verdicts of these trials, without those of files that are copies."""
        if self._audit is None:
            return {}
        counts = np.bincount(self._audit.verdicts[positions[~self.in_a_copy[positions]]]).tolist()
        return {verdict: count for verdict, count in zip(VERDICTS, counts, strict=False) if count}

    @cached_property
    def in_a_copy(self) -> Mask:
        """For each trial, whether an earlier file has the same bytes as its own."""
        copies = np.array([span.is_copy for span in self._readings.spans])
        return copies[self._readings.span_of(self._readings.order)]

    def is_marked(self, item: Item) -> bool:
        """Whether a person marked the corners on this very image."""
        return bool(item.detail.image and self._marked and content_key(item.detail.image) in self._marked)

    def lies_elsewhere(self, item: Item) -> bool:
        """Whether it was read at another image's marked corners, and most of its cells were not read."""
        doubt = item.result
        if not (isinstance(doubt, Doubt) and item.detail.image and self._marked) or self.is_marked(item):
            return False
        return 2 * str(doubt.marked()).count("?") > len(item.detail.quads) > 0

    @cached_property
    def _marked(self) -> set[str]:
        return {outline.sha256 for outline in self._store.corrections().outlines}

    def file_named(self, name: str) -> File | None:
        return next((file for file in self.files if file.name == name), None)

    def find(self, key: str) -> Item | File:
        """Find an item by its key. The page sends only keys, so it can never ask for a path of its own."""
        files = (file for file in self.files if file.key == key) if key.startswith("f") else iter([])
        return next(files, None) or self.find_item(key)

    def find_item(self, key: str) -> Item:
        for item in chain(self.pictures, map(self.item, self._others)):
            if item.key == key:
                return item
        rows = (place for place, entry in self._entries.items() if entry.key == key)
        images = (file.source.name for file in self.files if len(key) == 64 and self._image_key(file) == key)
        place = next(rows, None) or next(images, None)
        for position, source in enumerate(self._readings.sources if self._audit is not None else ()):
            likely = source == place if place else key.startswith(f"p{hashed(source)}")
            if likely and (item := self.trial(position)).key == key:
                return item
        raise AuditError(Message("page-item-gone", "that is no longer in the folder"))

    def decision(self, target: Item | File) -> Decision:
        """The stored decision about an item, or an empty one."""
        file = target if isinstance(target, File) else target.file
        if file is None:
            return Decision()
        if isinstance(target, File) or not target.part:
            return self._decisions.about_file(file.source)
        decisions = self._decisions.about_parts(file.source, lambda: self.parts(file))
        return decisions.get(part_of(file.source, target.found), Decision())

    def parts(self, file: File) -> dict[BoardInFile, None]:
        trials = map(self._readings.reading, file.positions)
        return dict.fromkeys(part_of(file.source, found) for found in (*trials, *file.others))

    def copies(self, file: File) -> list[File]:
        return [other for other in self._by_content[content_key(file.source.path)] if other is not file]

    def item(self, found: Reading | GoalClaim, trial: Trial | None = None) -> Item:
        place, file = str(found.source), self._file_of(found)
        entry = self._entries.get(place)
        if entry and bool(entry.board) == isinstance(found, Reading):
            return Item(entry.key, found, file, trial, entry)
        if file and place == file.source.name and found.detail.image:
            return Item(self._image_key(file), found, file, trial)
        return Item(f"p{hashed(place)}{hashed(part_key(found))}", found, file, trial)

    def _image_key(self, file: File) -> str:
        """The SHA-256 of its bytes. A copy has a key of its own, so that the two are never confused."""
        content = content_key(file.source.path)
        if content and self._by_content[content][0] is file:
            return content
        return hashlib.sha256(f"{content}{file.name}".encode(errors="replace")).hexdigest()

    def _file_of(self, found: Reading | GoalClaim) -> File | None:
        place = str(found.source)
        ends = [len(place), *reversed([mark.start() for mark in re.finditer(r"[^\w.]", place)])]
        return next(filter(None, (self._by_name.get(place[:end]) for end in ends)), None)

    @cached_property
    def _entries(self) -> dict[str, LogEntry]:
        """The rows of the logs, by their places in the audit."""
        entries, keys = {}, set[str]()
        own_log = self._store.own_log
        for file in sorted(self.files, key=lambda file: file.source.path != own_log):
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
    def _decisions(self) -> Decisions:
        return Decisions(self._sources)


def hashed(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]
