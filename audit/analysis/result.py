"""The result of an audit, which every report renders."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from audit.analysis.changes import Change, SetAside, human_changes, set_aside
from audit.analysis.judging import Judged
from audit.analysis.parts import InputTally
from audit.analysis.questions.question import Question
from audit.analysis.size_result import SizeResult
from audit.analysis.verdicts import Conclusion, Verdict
from audit.goals.winning import Goals
from audit.messages import Message, sentences
from audit.puzzle.arrays import Counts, Mask
from audit.puzzle.board import Board
from audit.puzzle.working import Working, judgement
from audit.readings.claims import GoalClaim
from audit.readings.collection import Readings
from audit.readings.values import Detail, Doubt, Guess
from audit.store.protocols import Protocol

VERDICTS = tuple(Verdict)


@dataclass(frozen=True)
class Trial:
    number: int
    source: str
    result: Board | Doubt
    verdict: Verdict
    reason: Message
    detail: Detail
    goals: Goals | None
    goal: Board | None  # the one that judged it
    input: str  # the name of its part
    working: Working | None = None
    counted: bool = False
    why_not_counted: Message | None = None  # though it was read soundly
    slip: Message | None = None

    @property
    def is_typed_once(self) -> bool:
        return self.detail.rests_on(Guess.BY_HAND, Guess.RETYPED)


@dataclass(frozen=True)
class Demand:
    """A number of trials that the protocol or `--trials` asks for."""

    label: Message
    have: int
    need: int

    @property
    def met(self) -> bool:
        return self.have >= self.need

    @property
    def message(self) -> Message:
        if self.have > self.need:
            values = {"label": self.label, "have": self.have, "need": self.need}
            return Message("demand-exceeded", "{label}: {have:,} ({need:,} needed)", **values)
        return Message(
            "demand", "{label}: {have:,} of {need:,}", label=self.label, have=self.have, need=self.need
        )

    def __str__(self) -> str:
        return str(self.message)


@dataclass(frozen=True)
class Audit:
    conclusion: Conclusion
    questions: tuple[Question, ...]  # whose answers could change it
    counts: Mapping[Verdict, int]
    sizes: tuple[SizeResult, ...]
    parts: tuple[InputTally, ...]
    part_of: Counts  # for each trial
    demands: tuple[Demand, ...]
    protocol: Protocol
    strict: bool
    too_many_doubts: bool  # more misreads and unreadables than the protocol allows
    readings: Readings
    verdicts: NDArray[np.uint8]  # for each trial, its place in VERDICTS
    doubts: Mapping[int, tuple[Doubt, Goals | None]]  # by position
    slips: Mapping[int, Message]
    left_out_fails: Mask  # for each of `readings.left_out`
    notices: tuple[Message, ...]
    unread_goals: tuple[GoalClaim, ...]  # that leave some trials with no goal to go by

    @cached_property
    def set_aside(self) -> list[SetAside]:
        return list(set_aside(self.readings, self.left_out_fails, self.sizes))

    @property
    def passed_over_in_doubt(self) -> list[int]:
        """The boards of `readings.left_out` that a question is about."""
        return sorted(position for question in self.questions for position in question.left_out)

    @cached_property
    def changes(self) -> list[Change]:
        """The changes that people made which favour the game or alter a goal."""
        unsolvable = self.verdicts == VERDICTS.index(Verdict.UNSOLVABLE)
        return list(human_changes(self.readings, self.sizes, self.set_aside, unsolvable, self.left_out_fails))

    @property
    def has_another_rule(self) -> bool:
        """Whether the audit ends with no verdict because the game is another kind of puzzle."""
        return self.conclusion is Conclusion.INCONCLUSIVE and any(
            each.has_another_rule for each in self.sizes
        )

    @property
    def doubtful(self) -> int:
        return self.counts[Verdict.MISREAD] + self.counts[Verdict.UNREADABLE]

    def __len__(self) -> int:
        return len(self.verdicts)

    def trials(self, *verdicts: Verdict) -> Iterator[Trial]:
        """The trials with these verdicts, or all, in input order."""
        wanted = np.array([verdict in (verdicts or VERDICTS) for verdict in VERDICTS])
        return (self.trial(int(position)) for position in np.flatnonzero(wanted.take(self.verdicts)))

    def trial(self, position: int) -> Trial:
        number, source = position + 1, self.readings.sources[position]
        verdict, detail = VERDICTS[self.verdicts[position]], self.readings.detail(position)
        part = self.parts[self.part_of[position]].name
        if position in self.doubts:
            doubt, goals = self.doubts[position]
            shown = doubt.marked() if verdict is Verdict.MISREAD else doubt
            first = goals.boards[0] if goals else None
            return Trial(number, source, shown, verdict, doubt.reason, detail, goals, first, part)
        for result in self.sizes:
            judged = result.judged
            index = int(np.searchsorted(judged.positions, position))
            if index < len(judged.positions) and judged.positions[index] == position:
                break
        goal, left_out = judged.goal(index), _why_not_counted(judged, index)
        working = Working(judged.size, int(judged.inversions[index]), int(judged.blank_rows[index]))
        return Trial(
            number,
            source,
            judged.board(index),
            verdict,
            sentences(judgement(working, goal, verdict is Verdict.SOLVABLE), left_out),
            detail,
            judged.goals(index),
            goal,
            part,
            working,
            counted=left_out is None,
            why_not_counted=left_out,
            slip=self.slips.get(position),
        )


def _why_not_counted(judged: Judged, index: int) -> Message | None:
    if judged.counted[index]:
        return None
    if judged.solved[index]:
        return Message("uncounted-solved", "It starts solved, so it does not count as a trial.")
    first = int(judged.positions[judged.first_seen[index]]) + 1
    if judged.played[index]:
        return Message(
            "uncounted-played",
            "It is a later position of the game in trial {first}, so it does not count as a trial.",
            first=first,
        )
    return Message(
        "uncounted-copy", "It repeats trial {first}, so it does not count as a trial.", first=first
    )
