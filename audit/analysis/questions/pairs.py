"""`goal`: boards come in twos, and the conclusion rests on whether the second is the first one's goal."""

from collections.abc import Iterator

import numpy as np

from audit.analysis.questions.evidence import FEWEST_BEYOND_CHANCE, Evidence, answer
from audit.analysis.questions.question import Question
from audit.messages import Message
from audit.puzzle.arrays import Counts
from audit.puzzle.goals import is_in_order, named_goal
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


def ask(evidence: Evidence) -> Iterator[Question]:
    if not evidence.fails.any():
        return
    unpaired, paired = evidence.resting_on(Guess.UNPAIRED), evidence.resting_on(Guess.PAIRED)
    for judged in evidence.sizes:
        for lot in evidence.failing_lots(judged, unpaired):
            fails = evidence.fails[lot.positions]
            # Two boards that both reach one goal, or both fail it, reach each other.
            if not lot.goals.known and np.array_equal(fails[::2], fails[1::2]):
                yield _question(evidence, _FAIL_AS_DEALS, lot.positions)

        indices = np.flatnonzero((paired & evidence.weighed)[judged.positions])
        if evidence.fails[judged.positions[indices]].any():
            goals = {judged.goal_sets[at].boards[0] for at in np.unique(judged.ruled_by[indices]).tolist()}
            shuffled, standard = (
                [goal for goal in goals if not is_in_order(goal)],
                named_goal("standard", judged.size),
            )
            if len(shuffled) >= FEWEST_BEYOND_CHANCE and all(
                same_tiles(goal, standard) and reaches(goal, standard) for goal in goals
            ):
                yield _question(evidence, _FAIL_AS_PAIRS, judged.positions[indices])


def _question(evidence: Evidence, text: Message, covers: Counts) -> Question:
    files = evidence.files_of(covers)
    answers = tuple(
        answer(message, "pairs", [value], files, evidence.has_other_files(files))
        for value, message in (
            ("yes", Message("answer-pairs", "Yes, they are a start and its goal")),
            ("no", Message("answer-no-pairs", "No, the second is no goal")),
        )
    )
    return Question("goal", text, evidence.failing_sources(covers), answers, covers)
