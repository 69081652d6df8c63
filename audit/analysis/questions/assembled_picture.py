"""`goal`: the conclusion rests on a picture that was put together from its pieces."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from audit.analysis.questions import are_deals
from audit.analysis.questions.evidence import BoardGroup, Evidence, answer, ask_in_turn
from audit.analysis.questions.question import Question
from audit.messages import Message
from audit.readings.values import Guess

_ADVICE = Message(
    "advice-assembled",
    "If it is not, exchange its pieces on the page of `slide-audit serve`, "
    "or add a screenshot of the solved game, named goal.png.",
)


def ask(evidence: Evidence) -> Iterator[Question]:
    for group in evidence.groups_with(lambda goals: goals.picture):
        if Guess.BLANK in group.goals.guesses or not _fails_whichever_the_picture(evidence, group):
            yield _question(evidence, group)


def _fails_whichever_the_picture(evidence: Evidence, group: BoardGroup) -> bool:
    """Whether each parity class holds a board that is surely a deal."""
    own = np.zeros_like(evidence.weighed)
    own[group.positions] = True
    as_guessed = replace(evidence, weighed=own)
    turned = replace(as_guessed, passes=evidence.fails, fails=evidence.passes)
    return all(ask_in_turn(each, [are_deals.ask])[1].any() for each in (as_guessed, turned))


def _question(evidence: Evidence, group: BoardGroup) -> Question:
    name, guesses = group.goals.picture, group.goals.guesses
    text = Message(
        "question-assembled",
        "Is picture {name} in the report the finished picture? Its {size} pieces were put together "
        "by their edges, and every verdict rests on that guess.",
        name=name,
        size=group.judged.size,
    )
    if Guess.BLANK in guesses:
        text = Message(
            "question-assembled-blank",
            "Is picture {name} in the report the finished picture, with the right piece for its blank? "
            "No piece is plainly the blank, and every verdict rests on that guess.",
            name=name,
        )
    yes = Message("answer-assembled", "Yes, the solved game looks just like that")
    answers = (answer(yes, "picture", [name], evidence.files_of(group.positions), False),)
    return Question("goal", text, None, answers, group.positions, _ADVICE, picture=name)
