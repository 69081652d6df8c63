"""The one path that every command and the Python interface take: inputs, readings, audit."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from audit.analysis.audit import analyse
from audit.analysis.result import Audit
from audit.goals.unread import what_to_do
from audit.inputs.cache import ReadCache
from audit.inputs.context import Progress, Settings
from audit.inputs.gather import gather
from audit.inputs.source import Sources
from audit.inputs.sources import find_sources
from audit.messages import AuditError, Message, clauses
from audit.readings.claims import Authority
from audit.readings.collection import Readings

if TYPE_CHECKING:
    from audit.vision.reader import ImageReader


class UnreadGoal(AuditError):
    """A goal that some trials need could not be read. `audit` lists them, and draws no conclusion."""

    def __init__(self, audit: Audit) -> None:
        super().__init__(what_to_do(audit.unread_goals[0]))
        self.audit = audit


class Request(Settings):
    """The settings of an audit, ready to be run on some inputs."""

    def read(
        self,
        sources: Sources,
        images: ImageReader | None = None,
        progress: Progress | None = None,
        cache: ReadCache | None = None,
    ) -> Readings:
        return gather(sources, self, images, progress, cache)

    def judge(self, readings: Readings) -> Audit:
        audit = analyse(readings, self.protocol, self.strict)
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
    if len(readings.left_out):
        return Message(
            "only-left-out",
            "no trials: every board was set aside or passed over; --count LABEL counts those passed over",
        )
    if any(goal.authority is Authority.INPUT for goal in readings.goals):
        return Message("only-a-goal", "no trials: the inputs hold only a goal")
    return Message("no-trials", "no trials: the inputs hold no board")
