"""Judge a board that is not saved yet, under the goals that would apply to it in the log."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from audit.analysis.audit import analyse
from audit.analysis.result import Trial
from audit.analysis.verdicts import Verdict
from audit.goals.resolver import Resolver
from audit.goals.unread import goal_fault
from audit.goals.winning import Goals
from audit.pipeline import Request
from audit.puzzle.board import Board, Size, grid_text
from audit.puzzle.goals import named_goal
from audit.readings.claims import Authority, GoalClaim, Scope
from audit.readings.collection import Readings, Span
from audit.readings.found import Reading
from audit.readings.values import Detail, Doubt, Labels
from audit.report.drawing import labels
from audit.typed import Hints, read_text

TYPOS = (Verdict.MISREAD, Verdict.UNREADABLE)
FAILING = (Verdict.UNSOLVABLE, Verdict.MALFORMED)


class Judge:
    def __init__(self, readings: Readings, folder: Path, log_name: str, request: Request) -> None:
        self.stated = list(_for_the_log(readings, folder, log_name))
        self._folder, self._request = folder, request

    def typed(self, text: str, *, confirmed: bool = True, shape: Size | None = None) -> Trial:
        """Judge a typed board. If `confirmed`, an impossible set of tiles is `malformed` and not a typo."""
        sizes = [*(goal.size for goal in reversed(self.stated)), shape]
        shapes = {size.cells: size for size in sizes if size}
        reading = read_text(text, "", Hints(self._request.size, shapes, self._request.blank))
        return self.reading(reading.result, Detail(confirmed=confirmed, as_shown=reading.detail.as_shown))

    def reading(self, result: Board | Doubt, detail: Detail) -> Trial:
        return analyse(self._with(Reading("", result, detail))).trial(0)

    def goals(self, size: Size) -> Goals:
        readings = self._with(Reading("", named_goal("standard", size)))
        return Resolver(readings).assign(size, readings.order)[0][0]

    def _with(self, reading: Reading) -> Readings:
        readings = Readings(goals=list(self.stated), spans=[Span(folder=self._folder)])
        readings.add(reading)
        return readings


def as_written(result: Board | Doubt, as_shown: Labels = ()) -> str:
    """A board on one line, with the labels that its tiles show."""
    if not as_shown:
        return str(result)
    return grid_text([label or "_" for label in row] for row in labels(result, as_shown))


def _for_the_log(readings: Readings, folder: Path, log_name: str) -> Iterator[GoalClaim]:
    for goal in readings.goals:
        if goal_fault(goal):
            continue
        span = goal.scope.span if goal.scope else None
        if span is not None and readings.spans[span].name == log_name:
            yield replace(goal, scope=Scope(folder, span=0))
        elif span is None or goal.authority is Authority.PAGE:
            yield goal
