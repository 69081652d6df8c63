"""The served folder, and its audit, kept up to date with whatever is in it."""

import os
import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from audit.analysis.result import Audit
from audit.inputs.cache import ReadCache
from audit.inputs.names import is_litter
from audit.inputs.source import Sources, real_folder
from audit.inputs.sources import find_sources
from audit.messages import AuditError, Message, joined
from audit.pipeline import Request, UnreadGoal
from audit.pipeline.judge import Judge
from audit.readings.collection import Readings
from audit.report.write import write_reports
from audit.store.files import make_folder
from audit.store.folder import Store
from audit.store.own_reports import is_report
from audit.store.stamps import Stamp, stamp
from audit.vision.libraries import needing_image_libraries
from audit.web.items import Inventory

if TYPE_CHECKING:
    from audit.vision.reader import ImageReader

REPORT_FOLDER = "report"


@dataclass
class State:
    version: str
    store: Store
    log: Path
    sources: Sources = field(default_factory=Sources)
    readings: Readings = field(default_factory=Readings)
    audit: Audit | None = None
    error: Message | None = None  # why there is no audit, or why its reports could not be written
    is_reported: bool = False

    @cached_property
    def items(self) -> Inventory:
        return Inventory(self.store, self.sources, self.readings, self.audit)

    @property
    def demands(self) -> Message:
        """How far the trials are from those that are asked for."""
        demands = self.audit.demands if self.audit is not None else ()
        return joined(Message("list-comma", ", "), *(demand.message for demand in demands))


class ServedFolder:
    def __init__(self, path: Path, request: Request) -> None:
        make_folder(path)
        self.path, self.request = real_folder(path), request
        self.lock = threading.RLock()
        self.progress: tuple[Message, int, int | None] | None = None  # of the reading that is under way
        self._cache, self._start = ReadCache(), secrets.token_hex(8)
        self._written: dict[Path, Stamp] | None = None  # while held: where the request may write
        self.store = Store(self.path, before_writing=self._watch)
        self._state = State("", self.store, self.store.own_log)
        with suppress(AuditError):  # the page says what is wrong with the folder
            self.store.migrate()
        # A mistyped --goal stops the command, since the page cannot mend it.
        request.judge(request.read(Sources()))

    @cached_property
    def images(self) -> "ImageReader":
        """The image reader. It is made at the first image, since typed boards need none of its libraries."""
        return self.request.reader()

    @property
    def has_read_images(self) -> bool:
        return self._state.audit is not None and any(
            each.kind == "image" for each in self._state.sources.found
        )

    @contextmanager
    def held(self) -> Iterator[None]:
        """Hold the folder for one request. Listing it is slow, so it is listed again only after a write."""
        with self.lock:
            outer = self._written
            if outer is None:
                self._written = {self.path: (self.path, 0, 0, 0)}  # no true stamp, so the first look lists it
            try:
                yield
            finally:
                self._written = outer

    def state(self) -> State:
        with self.lock:
            written = self._written
            now = {path: stamp(path) for path in list(written or ())}
            if written is not None and now == written:
                return self._state
            stamps = _stamps(str(self.path), str(self.path / REPORT_FOLDER))
            version = f"{self._start}{hash(frozenset(stamps)):x}"
            if version != self._state.version:
                self._state = self._audited(version)
            if written is not None:
                written.update(now)
            return self._state

    def _audited(self, version: str) -> State:
        state = State(version, self.store, self.store.own_log)
        try:
            with needing_image_libraries():
                state.sources = find_sources([self.path])
                reader = self.images if any(each.kind != "typed" for each in state.sources.found) else None
                state.readings = self.request.read(state.sources, reader, self._note, self._cache)
            self._cache.forget_unused()
            state.audit = self.request.judge(state.readings)
        except UnreadGoal as error:
            state.audit = error.audit
        except AuditError as error:
            state.error = error.message
        finally:
            self.progress = None
        return state

    def _note(self, what: Message, done: int, total: int | None) -> None:
        self.progress = what, done, total

    def reported(self, afresh: bool = False) -> State:
        """The state, after writing its reports in the language in which they were last asked for."""
        with self.lock:
            state, folder = self.state(), self.path / REPORT_FOLDER
            is_due = afresh or not state.is_reported
            if is_due and state.audit is not None and (len(state.audit) or folder.exists()):
                try:
                    write_reports(state.audit, self.store.inside(REPORT_FOLDER))
                    state.is_reported, state.error = True, None
                except AuditError as error:
                    state.error = error.message
            return state

    def _watch(self, path: Path) -> None:
        if (written := self._written) is not None:
            written.setdefault(path, stamp(path))

    def judge(self) -> Judge:
        state = self.state()
        name = next((source.name for source in state.sources.found if source.path == state.log), "")
        return Judge(state.readings, self.path, name, self.request)


def _stamps(folder: str, reports: str) -> Iterator[tuple[str, int, int, int]]:
    """A value for each file, which changes when the file does."""
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if is_litter(entry.name) or (folder == reports and is_report(Path(entry))):
                continue
            if entry.is_dir(follow_symlinks=False):
                yield from _stamps(entry.path, reports)
                continue
            with suppress(OSError):
                stat = entry.stat()
                yield entry.path, stat.st_ino, stat.st_mtime_ns, stat.st_size
