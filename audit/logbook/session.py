"""A log being written, with the goals that it holds."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from audit.analysis.goals import check_goals_were_read, goals_for
from audit.analysis.result import Audit, Trial
from audit.inputs.sources import Sources, find_sources
from audit.logbook.logbook import Logbook
from audit.logbook.second_look import judge_typed
from audit.pipeline import Request
from audit.puzzle.board import Board, Size
from audit.readings.values import Authority, StatedGoal
from audit.report.one_board import verdict_line
from audit.typed.goal_text import goal_text
from audit.typed.reader import typed_goal_line

_SIZES_TRIED = (Size(3, 3), Size(4, 4))  # on which two named goals are compared before any board is in


class Session:
    def __init__(self, log: Logbook, request: Request) -> None:
        log.create()
        self.log = log
        self.request = replace(request, goals=(), protocol=replace(request.protocol, goals=()))
        self.goals: list[StatedGoal] = []
        self.audit()
        self._adopt(request.read(Sources()).goals)

    def audit(self) -> Audit:
        """Of the file as it now is, whoever else has written to it."""
        readings = self.request.read(find_sources([self.log.path]))
        self.goals = readings.goals
        return self.request.judge(readings)

    def add_goal(self, text: str) -> None:
        stated = replace(self.request, goals=[text]).read(Sources()).goals
        self._adopt(
            [replace(goal, origin="your answer") if goal.origin == "--goal" else goal for goal in stated]
        )

    def _adopt(self, stated: Sequence[StatedGoal]) -> None:
        """Write goals into the log, unless they are unsound or contradict one that it holds."""
        check_goals_were_read(stated, ())
        everything = [*stated, *self.goals]
        for size in {goal.size for goal in everything if goal.size} or _SIZES_TRIED:
            goals_for(size, everything)
        self.log.add_goals([goal_text(goal) for goal in stated])
        self.audit()

    def judge(self, text: str, confirmed: bool = True) -> Trial:
        return judge_typed(text, self.goals, self.request.size, confirmed)

    def take_lines(self, lines: Iterable[str]) -> Iterable[str]:
        """Record one board a line, asking nothing, and tell each verdict. A typo is recorded as a misread."""
        for line in map(str.strip, lines):
            if goals := typed_goal_line(line, self.request.size):
                self._adopt([replace(goal, authority=Authority.FLAG) for goal in goals])
            elif line and not line.startswith(("# ", "//")):
                trial = self.judge(line, confirmed=False)
                entry = self.log.add(
                    str(trial.result) if isinstance(trial.result, Board) or trial.result.best else line
                )
                yield f"trial {entry.trial}: {verdict_line(trial)}"
