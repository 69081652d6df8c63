"""`goal`: boards come in twos, and the conclusion rests on whether the second is the first one's goal."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from audit.analysis.questions.evidence import FEWEST_BEYOND_CHANCE, Evidence, answer
from audit.analysis.questions.question import Question
from audit.messages import Message
from audit.puzzle.arrays import Counts
from audit.puzzle.board import Board
from audit.puzzle.goals import goal_name, is_in_order, named_goal
from audit.puzzle.parity import reaches, same_tiles
from audit.readings.values import Guess

_FAIL_AS_DEALS = Message(
    "question-unpaired",
    "Is the second of two boards the goal of the first? Both were taken for deals, and some fail the "
    "standard goal. Each first board reaches the second.",
)
_FAIL_AS_PAIRS = Message(
    "question-paired",
    "Is the second of two boards the goal of the first? It was taken for that, and some first boards "
    "do not reach it. Every second board would be a solvable deal.",
)
_STUCK = Message(
    "question-paired-stuck",
    "Is the second of two boards the goal of the first? Several are the same solved board, and some first "
    "boards cannot reach that one, so the others may be where a player got stuck.",
)
_FEWEST_WON = 3  # pairs that end in one solved board


def ask(evidence: Evidence) -> Iterator[Question]:
    unpaired, paired = evidence.resting_on(Guess.UNPAIRED), evidence.resting_on(Guess.PAIRED)
    for judged in evidence.sizes:
        for group in evidence.failing_groups(judged, unpaired):
            fails = evidence.fails[group.positions]
            # Two boards that both reach one goal, or both fail it, reach each other.
            if not group.goals.known and np.array_equal(fails[::2], fails[1::2]):
                yield _question(evidence, _FAIL_AS_DEALS, group.positions)
        if len(indices := np.flatnonzero((paired & evidence.weighed)[judged.positions])):
            goals = Counter(judged.goals(index).boards[0] for index in indices.tolist())
            fail = evidence.fails[judged.positions[indices]].any()
            if _are_sound_deals(goals) if fail else _some_are_dead_ends(goals):
                yield _question(evidence, _FAIL_AS_PAIRS if fail else _STUCK, judged.positions[indices])


def _are_sound_deals(goals: Counter[Board]) -> bool:
    shuffled = [goal for goal in goals if not is_in_order(goal)]
    return len(shuffled) >= FEWEST_BEYOND_CHANCE and all(
        _reaches(goal, named_goal("standard", goal.size)) for goal in goals
    )


def _some_are_dead_ends(goals: Counter[Board]) -> bool:
    """Whether many of the second boards are one solved board, which some shuffled board cannot reach."""
    [(won, times)] = goals.most_common(1)
    return (
        times >= _FEWEST_WON
        and is_in_order(won)
        and any(not (_reaches(goal, won) or goal_name(goal)) for goal in goals)
    )


def _reaches(board: Board, goal: Board) -> bool:
    return same_tiles(board, goal) and reaches(board, goal)


def _question(evidence: Evidence, text: Message, covers: Counts) -> Question:
    files = evidence.files_of(covers)
    sources = evidence.failing_sources(covers) if evidence.fails[covers].any() else None
    answers = tuple(
        answer(message, "pairs", [value], files, evidence.has_other_files(files))
        for value, message in (
            ("yes", Message("answer-pairs", "Yes, they are a start and its goal")),
            ("no", Message("answer-no-pairs", "No, the second is no goal")),
        )
    )
    return Question("goal", text, sources, answers, covers)
