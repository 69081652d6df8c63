"""The one path that every command and the Python interface take: inputs, readings, audit."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from audit.analysis.audit import Rules, analyse
from audit.analysis.result import Audit
from audit.analysis.unread_goals import what_to_do
from audit.inputs.cache import ReadCache
from audit.inputs.context import Progress, Settings
from audit.inputs.gather import gather
from audit.inputs.source import Sources
from audit.inputs.sources import find_sources
from audit.messages import AuditError, Message, clauses
from audit.puzzle.board import Size
from audit.readings.collection import Readings
from audit.readings.values import Authority, Crop, Quad
from audit.store.protocols import Protocol, protocol_names

if TYPE_CHECKING:
    from audit.vision.reader import ImageReader


class UnreadGoal(AuditError):
    """A goal that some trials need could not be read. `audit` lists them, and draws no conclusion."""

    def __init__(self, audit: Audit) -> None:
        super().__init__(what_to_do(audit.unread_goals[0]))
        self.audit = audit


@dataclass(frozen=True)
class Request:
    """What the user asks of an audit, apart from its inputs."""

    goals: Sequence[str] = ()
    size: Size | None = None
    crop: Crop | None = None
    protocol: Protocol = field(default_factory=Protocol)
    strict: bool = False
    blank: int | None = None
    exact: bool = False
    corners: Quad | None = None
    debug: Path | None = None
    goal_on_load: bool = False
    every_position: bool = False

    @property
    def _settings(self) -> Settings:
        goals = [(goal, Authority.FLAG) for goal in self.goals]
        goals += [(goal, Authority.PROTOCOL) for goal in self.protocol.goals]
        images = self.corners, self.debug, self.goal_on_load, self.every_position
        return Settings(goals, self.size, self.crop, self.blank, *images)

    @property
    def _flags(self) -> tuple[str, ...]:
        """Those that decide how boards are read and judged, as a command would give them again."""
        values = [("--goal", goal) for goal in self.goals]
        values += [
            ("--size", str(self.size or "")),
            ("--blank", "" if self.blank is None else str(self.blank)),
        ]
        values += [("--crop", ",".join(map(str, self.crop or ())))]
        values += [("--corners", ",".join(f"{number:g}" for point in self.corners or () for number in point))]
        values += [("--protocol", self.protocol.name * (self.protocol.name in protocol_names()))]
        switches = {"--strict": self.strict, "--goal-on-load": self.goal_on_load}
        return (*(word for pair in values if pair[1] for word in pair), *filter(switches.get, switches))

    def reader(self) -> ImageReader:
        """For a caller that reads again and again, since it remembers what it has seen."""
        return self._settings.new_reader()

    def read(
        self,
        sources: Sources,
        images: ImageReader | None = None,
        progress: Progress | None = None,
        cache: ReadCache | None = None,
    ) -> Readings:
        return gather(sources, self._settings, images, progress, cache)

    def judge(self, readings: Readings) -> Audit:
        audit = analyse(
            readings, Rules(self.protocol, self.strict, self.exact, self.blank is not None, self._flags)
        )
        if audit.unread_goals:
            raise UnreadGoal(audit)
        return audit

    def audit(
        self, inputs: Iterable[object], images: ImageReader | None = None, progress: Progress | None = None
    ) -> Audit:
        audit = self.judge(self.read(find_sources(inputs), images, progress))
        if not len(audit):
            raise AuditError(clauses(_why_no_trials(audit.readings), *audit.notices))
        return audit


def _why_no_trials(readings: Readings) -> Message:
    if readings.set_aside:
        return Message("only-set-aside", "no trials: the inputs hold only boards that were set aside")
    if any(goal.authority is Authority.INPUT for goal in readings.goals):
        return Message("only-a-goal", "no trials: the inputs hold only a goal")
    return Message("no-trials", "no trials: the inputs hold no board")
