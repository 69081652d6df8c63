"""The one path that every command and the Python interface take: inputs, readings, audit."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from audit.analysis.audit import analyse
from audit.analysis.result import Audit
from audit.errors import AuditError
from audit.inputs.gather import Progress, Settings, gather
from audit.inputs.sources import Sources, find_sources
from audit.protocol import Protocol
from audit.puzzle.board import Size
from audit.readings.collection import Readings
from audit.readings.values import Authority, Crop

if TYPE_CHECKING:
    from audit.vision.reader import ImageReader


@dataclass(frozen=True)
class Request:
    """What the user asks of an audit, apart from its inputs."""

    goals: Sequence[str] = ()
    size: Size | None = None
    crop: Crop | None = None
    protocol: Protocol = field(default_factory=Protocol)
    strict: bool = False

    def read(
        self, sources: Sources, images: ImageReader | None = None, progress: Progress | None = None
    ) -> Readings:
        goals = [(goal, Authority.FLAG) for goal in self.goals]
        goals += [(goal, Authority.PROTOCOL) for goal in self.protocol.goals]
        return gather(sources, Settings(goals, self.size, self.crop), images, progress)

    def judge(self, readings: Readings) -> Audit:
        return analyse(readings, self.protocol, self.strict)

    def audit(
        self, inputs: Iterable[object], images: ImageReader | None = None, progress: Progress | None = None
    ) -> Audit:
        readings = self.read(find_sources(inputs), images, progress)
        audit = self.judge(readings)
        if not len(audit):
            found = ["only a goal"] * any(goal.authority is Authority.INPUT for goal in readings.goals)
            found += ["only images that were set aside"] * bool(readings.set_aside)
            raise AuditError(
                "; ".join([f"no trials: the inputs hold {' and '.join(found) or 'no board'}", *audit.notices])
            )
        return audit
