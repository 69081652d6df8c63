"""`goal`: the conclusion rests on a picture that is the goal only by its name, or on an inferred blank."""

from collections.abc import Iterator

import numpy as np

from audit.analysis.left_out import sources_of
from audit.analysis.questions.evidence import BoardGroup, Evidence, goal_answer
from audit.analysis.questions.question import Answer, Question
from audit.messages import Message
from audit.puzzle.arrays import home_cells, reach_mask
from audit.puzzle.board import Board
from audit.puzzle.goals import in_reading_order
from audit.readings.claims import GoalClaim
from audit.readings.flags import Flag
from audit.readings.values import Guess


def ask(evidence: Evidence) -> Iterator[Question]:
    for group in evidence.groups_with(lambda goals: goals.guesses and not goals.picture):
        goals = group.goals
        fails, passes = evidence.fails[group.positions].any(), evidence.passes[group.positions].any()
        picture = next(
            claim for _, claim in (*goals.stated, *goals.overruled) if claim.detail.read_by == "picture"
        )
        # Deals in both parity classes show a fault whichever the picture, but not whichever the blank.
        if Guess.PICTURE in goals.guesses and (Guess.BLANK in goals.guesses or not (fails and passes)):
            yield _about_the_picture(evidence, group, picture)
        elif Guess.BLANK in goals.guesses and (
            fails or evidence.needs_known_goal or _another_blank_fails(group)
        ):
            yield _about_the_blank(evidence, group, picture)


def _another_blank_fails(group: BoardGroup) -> bool:
    """Whether a corner that never moves could be the blank, and some deal would then fail."""
    size, pieces = group.judged.size, home_cells(group.boards, group.goals.boards[0])
    rivals = (
        in_reading_order(size, corner) for corner in size.corners if (pieces[:, corner] == corner).all()
    )
    return any(not reach_mask(np.array(goal.tiles, dtype=np.uint16)[pieces], goal).all() for goal in rivals)


def _about_the_picture(evidence: Evidence, group: BoardGroup, picture: GoalClaim) -> Question:
    text = Message(
        "question-picture",
        "Does {source} show the finished picture? Only its name says so, and every verdict rests on it.",
        source=picture.source,
    )
    yes = Message("answer-picture", "Yes, it is the finished picture")
    if picture.detail.image:
        answer = Answer(yes, (Flag("goal", str(picture.source)),), needs_files=False)
    else:
        answer = goal_answer(yes, group.goals.boards, evidence, group)
    advice = Message("advice-picture", "If it is not, add a screenshot of the solved game, named goal.png.")
    return Question(
        "goal", text, sources_of(evidence.readings, group.positions), (answer,), group.positions, advice
    )


def _about_the_blank(evidence: Evidence, group: BoardGroup, picture: GoalClaim) -> Question:
    size = group.judged.size
    inferred = picture.goal
    assert isinstance(inferred, Board)
    text = Message(
        "question-blank",
        "Which piece of {source} is the blank? The game draws every piece, so the one at {place} "
        "was taken for it, and every verdict rests on that.",
        source=picture.source,
        place=size.place(inferred.blank),
    )
    answers = tuple(
        goal_answer(
            Message("answer-blank-piece", "The piece at {place}", place=size.place(cell)),
            [in_reading_order(size, cell)],
            evidence,
            group,
        )
        for cell in dict.fromkeys([inferred.blank, *(size.corners if picture.detail.image else ())])
    )
    return Question("goal", text, sources_of(evidence.readings, group.positions), answers, group.positions)
