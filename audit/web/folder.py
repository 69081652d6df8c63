"""The served folder, and its audit, kept up to date with whatever is in it."""

import threading
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path

from audit.analysis.result import Audit
from audit.errors import AuditError
from audit.files import make_folder
from audit.inputs.corrections import CORRECTIONS_NAME, Corrections, content_key, editing_corrections
from audit.inputs.sources import Sources, find_sources
from audit.pipeline import Request
from audit.readings.collection import Readings
from audit.readings.values import Reading
from audit.report.write import write_reports
from audit.vision.reader import ImageReader

LOG_NAME = "log.csv"
REPORT_FOLDER = "report"

Stamp = tuple[Path, int, int]  # a file, its time of change and its length


@dataclass
class State:
    version: str
    readings: Readings = field(default_factory=Readings)
    audit: Audit | None = None
    error: str = ""  # why there is no audit, or why its reports could not be written


class Folder:
    def __init__(self, path: Path, request: Request) -> None:
        make_folder(path)
        self.path, self.request = path, request
        self.lock = threading.RLock()
        self._images = ImageReader(request.size, request.crop)
        self._keys: dict[Stamp, str] = {}
        self._state = State("")
        given = request.read(Sources(), self._images)
        request.judge(given)  # a mistyped --goal stops the command, since the page cannot mend it

    def state(self) -> State:
        with self.lock:
            sources = find_sources([self.path])
            files = [
                *(source.path for source in sources.found),
                *(folder / CORRECTIONS_NAME for folder in sources.folders),
            ]
            version = content_key(repr([_stamp(path) for path in files]).encode())[:16]
            if version != self._state.version:
                self._state = self._audited(sources, version)
            return self._state

    def _audited(self, sources: Sources, version: str) -> State:
        state = State(version)
        try:
            state.readings = self.request.read(sources, self._images)
            state.audit = self.request.judge(state.readings)
            if len(state.audit) or self.inside(REPORT_FOLDER).exists():
                write_reports(state.audit, self.inside(REPORT_FOLDER))
        except AuditError as error:
            state.error = str(error)
        return state

    def inside(self, name: str) -> Path:
        """A path to write to. A link that leads out of the folder is refused."""
        path = self.path / name
        if not path.resolve().is_relative_to(self.path.resolve()):
            raise AuditError(f"{path}: this is a link to somewhere outside the folder")
        return path

    def editing_corrections(self) -> AbstractContextManager[Corrections]:
        return editing_corrections(self.inside(CORRECTIONS_NAME).parent)

    def key_of(self, path: Path) -> str:
        stamp = _stamp(path)
        if stamp not in self._keys:
            try:
                self._keys[stamp] = content_key(path.read_bytes())
            except OSError:
                return ""
        return self._keys[stamp]

    def image(self, key: str) -> Reading:
        """The page names an image by its content, so it can never ask for a path of its own."""
        readings = self.state().readings
        goals = [
            Reading(goal.origin, goal.goal, goal.detail)
            for goal in readings.goals
            if not isinstance(goal.goal, str)
        ]
        for reading in (*readings.in_order(), *readings.set_aside, *goals):
            if reading.detail.image and self.key_of(reading.detail.image) == key:
                return reading
        raise AuditError("that image is no longer in the folder")


def _stamp(path: Path) -> Stamp:
    try:
        stat = path.stat()
    except OSError:
        return path, 0, 0
    return path, stat.st_mtime_ns ^ stat.st_ino, stat.st_size
