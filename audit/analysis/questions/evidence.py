"""The input of every question: the likeliest reading of the inputs, with its verdicts."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from audit.analysis.judging import Judged, goals_reached
from audit.analysis.left_out import sources_of
from audit.analysis.questions.question import Answer, Question
from audit.goals.winning import Goals
from audit.messages import Message
from audit.puzzle.arrays import Boards, Counts, Mask, chosen, groups
from audit.puzzle.board import Board
from audit.readings.collection import Readings
from audit.readings.flags import Flag, FlagName
from audit.readings.values import Guess

# A faulty game's boards all pass under another reading 1 time in 2 for each board.
FEWEST_BEYOND_CHANCE = 5
_MOST_FILES_NAMED = 3  # in an answer, before it names their folders


@dataclass(frozen=True)
class BoardGroup:
    """Sound boards of one size with the same goals."""

    judged: Judged
    indices: Counts

    @property
    def positions(self) -> Counts:
        return self.judged.positions[self.indices]

    @property
    def boards(self) -> Boards:
        return chosen(self.judged.boards, self.indices)

    @property
    def goals(self) -> Goals:
        return self.judged.goals(self.indices[0])

    def all_reach(self, goals: Sequence[Board], read: Callable[[Boards], Boards] = np.asarray) -> bool:
        """Whether every board reaches one of these goals, when it is `read` in another way."""
        # The first few settle it for nearly every faulty game.
        samples = (self.judged.boards[some] for some in (self.indices[:64], self.indices))
        return all((goals_reached(read(boards), goals) >= 0).all() for boards in samples)


@dataclass(frozen=True)
class Evidence:
    """The judged trials. Each mask has an entry for each trial, except the last, for boards left out."""

    readings: Readings
    sizes: Sequence[Judged]
    parts: Counts
    needs_known_goal: bool
    counted: Mask
    passes: Mask  # it is solvable, and not solved
    fails: Mask  # it is unsolvable or malformed
    weighed: Mask  # no earlier question covers it
    left_out_fails: Mask

    def resting_on(self, *guesses: Guess) -> Mask:
        return self.readings.where(lambda detail: detail.rests_on(*guesses))

    def failing_groups(self, judged: Judged, among: Mask) -> Iterator[BoardGroup]:
        """The groups that hold a failure among these trials, leaving out trials already in doubt."""
        indices = np.flatnonzero((among & self.weighed)[judged.positions])
        keys = judged.parts[indices] * len(judged.goal_sets) + judged.ruled_by[indices]
        failing = np.isin(keys, keys[self.fails[judged.positions[indices]]])
        return (BoardGroup(judged, indices[failing][members]) for _, members in groups(keys[failing]))

    def groups_with(self, test: Callable[[Goals], object]) -> Iterator[BoardGroup]:
        """For each size and each set of goals that passes the test, the boards that it judges."""
        for judged in self.sizes:
            if any(map(test, judged.goal_sets)):
                by_goals = (BoardGroup(judged, indices) for _, indices in groups(judged.ruled_by))
                yield from (group for group in by_goals if test(group.goals))

    def failing_sources(self, positions: Counts) -> Message:
        return sources_of(self.readings, positions[self.fails[positions]])

    def files_of(self, positions: Counts, by_folder: bool | None = None) -> list[str]:
        """The files of these trials, or their folders, which is the default if the files are too many."""
        readings = self.readings
        spans = [readings.spans[at] for at in np.unique(readings.span_of(readings.order[positions])).tolist()]
        by_folder = len(spans) > _MOST_FILES_NAMED if by_folder is None else by_folder
        return [*dict.fromkeys((by_folder and span.folder_name) or span.name for span in spans)]

    def has_other_files(self, files: Iterable[str]) -> bool:
        return not {*files} >= {span.name for span in self.readings.spans if span.name}


def answer(
    message: Message, name: FlagName, values: Iterable[object], files: Sequence[str], needs_files: bool
) -> Answer:
    flags = tuple(Flag(name, str(value), file or None) for value in values for file in files)
    return Answer(message, flags, needs_files)


def goal_answer(message: Message, goals: Iterable[object], evidence: Evidence, group: BoardGroup) -> Answer:
    """The answer that gives these goals to the group's boards, and to no others."""
    size, is_alone = group.judged.size, len(group.indices) == len(group.judged.boards)
    values = [
        f"{size}={goal}" if isinstance(goal, str) and len(evidence.sizes) > 1 else goal for goal in goals
    ]
    files = evidence.files_of(group.positions, by_folder=bool(group.goals.guesses) or None)
    return answer(message, "goal", values, [""] if is_alone else files, not is_alone)


def ask_in_turn(
    evidence: Evidence, asks: Iterable[Callable[[Evidence], Iterable[Question]]]
) -> tuple[list[Question], Mask]:
    """Ask each question. Return the open ones, and the failures that none of them covers."""
    questions: list[Question] = []
    for ask in asks:
        weighed = evidence.weighed.copy()
        for question in ask(evidence):
            questions.append(question)
            weighed[question.covers] = False
        evidence = replace(evidence, weighed=weighed)
    return questions, evidence.fails & evidence.weighed
