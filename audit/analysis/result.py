"""The result of an audit, which every report renders."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from audit.analysis.changes import SetAside
from audit.analysis.goals import Goals
from audit.analysis.judging import Judged
from audit.analysis.parts import Part
from audit.analysis.size_result import SizeResult
from audit.analysis.verdicts import Conclusion, Verdict
from audit.protocol import Protocol
from audit.puzzle.board import Board
from audit.puzzle.working import Working, judgement
from audit.readings.collection import Readings
from audit.readings.values import Detail, Doubt

VERDICTS = tuple(Verdict)


@dataclass(frozen=True)
class Trial:
    number: int
    source: str
    result: Board | Doubt
    verdict: Verdict
    reason: str
    goals: Goals | None
    goal: Board | None  # the one that judged it
    working: Working | None
    counted: bool
    detail: Detail
    slip: str


@dataclass(frozen=True)
class Demand:
    """A number of trials that the protocol or `--trials` asks for."""

    label: str
    have: int
    need: int

    @property
    def met(self) -> bool:
        return self.have >= self.need

    def __str__(self) -> str:
        return f"{self.label}: {self.have:,} of {self.need:,}"


@dataclass(frozen=True)
class Audit:
    conclusion: Conclusion
    counts: Mapping[Verdict, int]
    sizes: tuple[SizeResult, ...]
    parts: tuple[Part, ...]
    demands: tuple[Demand, ...]
    protocol: Protocol
    strict: bool
    too_many_doubts: bool  # more misreads and unreadables than the protocol allows
    readings: Readings
    verdicts: NDArray[np.uint8]  # for each trial, its place in VERDICTS
    doubts: Mapping[int, tuple[Doubt, Goals | None]]  # by position
    slips: Mapping[int, str]
    set_aside: tuple[SetAside, ...]
    notices: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.verdicts)

    def trials(self, *verdicts: Verdict) -> Iterator[Trial]:
        """The trials with these verdicts, or all, in input order."""
        wanted = [VERDICTS.index(verdict) for verdict in verdicts or VERDICTS]
        return (self.trial(int(position)) for position in np.flatnonzero(np.isin(self.verdicts, wanted)))

    def trial(self, position: int) -> Trial:
        known = (position + 1, self.readings.sources[position])
        verdict, detail = VERDICTS[self.verdicts[position]], self.readings.details[position]
        if position in self.doubts:
            doubt, goals = self.doubts[position]
            return Trial(
                *known,
                doubt,
                verdict,
                doubt.reason,
                goals,
                goals.boards[0] if goals else None,
                None,
                False,
                detail,
                "",
            )
        for result in self.sizes:
            judged = result.judged
            index = int(np.searchsorted(judged.positions, position))
            if index < len(judged.positions) and judged.positions[index] == position:
                break
        goal = judged.goal(index)
        working = Working(judged.size, int(judged.inversions[index]), int(judged.blank_rows[index]))
        reason = f"{judgement(working, goal, verdict is Verdict.SOLVABLE)}. {_why_not_counted(judged, index)}"
        counted, slip = bool(judged.counted[index]), self.slips.get(position, "")
        return Trial(
            *known,
            judged.board(index),
            verdict,
            reason.strip(),
            judged.goals(index),
            goal,
            working,
            counted,
            detail,
            slip,
        )


def _why_not_counted(judged: Judged, index: int) -> str:
    first = judged.positions[judged.first_seen[index]] + 1
    if judged.counted[index]:
        return ""
    if judged.played[index]:
        return f"It is a later position of the game in trial {first}, so it does not count as a trial."
    if judged.solved[index]:
        return "It starts solved, so it does not count as a trial."
    return f"It repeats trial {first}, so it does not count as a trial."
