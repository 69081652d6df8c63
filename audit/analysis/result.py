"""The result of an audit, which every report renders."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from audit.analysis.bounds import upper_bound
from audit.analysis.goals import Goals
from audit.analysis.judging import Judged
from audit.analysis.suggestions import Suggestions, suggest
from audit.analysis.verdicts import Conclusion, Verdict
from audit.protocol import Protocol
from audit.puzzle.board import Board, Size
from audit.puzzle.working import Working, judgement
from audit.readings.collection import Readings
from audit.readings.values import Detail, Doubt, Reading

if TYPE_CHECKING:
    from audit.analysis.generator.study import GeneratorStudy

VERDICTS = tuple(Verdict)
SOLVED_START = "It starts solved, so it does not count as a trial."
REPEAT = "It repeats trial {}, so it does not count as a trial."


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
class SetAside:
    reading: Reading
    read_as_unsolvable: bool


@dataclass(frozen=True)
class SizeResult:
    judged: Judged
    counts: Mapping[Verdict, int]
    doubtful: int  # misreads of this size, and trials whose size is unknown

    @property
    def size(self) -> Size:
        return self.judged.size

    @property
    def goals(self) -> Goals:
        return self.judged.goals

    @cached_property
    def counted_trials(self) -> int:
        return int(self.judged.counted.sum())

    @cached_property
    def counted_failures(self) -> int:
        return int((self.judged.counted & ~self.judged.solvable).sum())

    @property
    def unsolvable_rate(self) -> float | None:
        return self.counted_failures / self.counted_trials if self.counted_trials else None

    @property
    def upper_bound(self) -> float | None:
        return self._bound(0)

    @property
    def worst_case_bound(self) -> float | None:
        """The bound if every doubtful trial had been unsolvable."""
        return self._bound(self.doubtful)

    def _bound(self, more_failures: int) -> float | None:
        if not self.counted_trials or self.goals.cover_both_classes:
            return None
        return upper_bound(self.counted_failures + more_failures, self.counted_trials + more_failures)

    @property
    def rests_on_assumed_goal(self) -> bool:
        return len(self.judged.boards) > 0 and not self.goals.known

    @property
    def all_fail(self) -> bool:
        return self.counts[Verdict.UNSOLVABLE] > 0 and not self.counts[Verdict.SOLVABLE]

    @property
    def shows_a_fault(self) -> bool:
        """Whether its unsolvable boards are the game's doing, and cannot be put down to the goal."""
        return self.counts[Verdict.UNSOLVABLE] > 0 and (self.goals.known or not self.all_fail)

    @property
    def is_biased(self) -> bool:
        return self.generator is not None and self.generator.fairness == "biased"

    @cached_property
    def suggestions(self) -> Suggestions:
        return suggest(self.judged)

    @cached_property
    def generator(self) -> "GeneratorStudy | None":
        """Made when first asked for, since judging one board has no use for it."""
        from audit.analysis.generator.study import study_generator

        judged = self.judged
        if not len(judged.boards):
            return None
        return study_generator(
            judged.boards, self.goals.boards, judged.solvable, judged.first_seen, self.goals.known
        )


@dataclass(frozen=True)
class Audit:
    conclusion: Conclusion
    counts: Mapping[Verdict, int]
    sizes: tuple[SizeResult, ...]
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
        goal = judged.goals.boards[max(judged.reached[index], 0)]
        working = Working(judged.size, int(judged.inversions[index]), int(judged.blank_rows[index]))
        reason = judgement(working, goal, verdict is Verdict.SOLVABLE) + "."
        counted = not (judged.solved[index] or judged.repeated[index])
        if not counted:
            reason += " " + (
                SOLVED_START
                if judged.solved[index]
                else REPEAT.format(judged.positions[judged.first_seen[index]] + 1)
            )
        slip = self.slips.get(position, "")
        return Trial(
            *known, judged.board(index), verdict, reason, judged.goals, goal, working, counted, detail, slip
        )
