"""`goal`: a board among typed deals fails, but it is a named goal, so it may show the solved game."""

from collections.abc import Iterator

from audit.analysis.questions.evidence import Evidence, answer, goal_answer
from audit.analysis.questions.question import Question
from audit.messages import Message
from audit.puzzle.arrays import equal_mask
from audit.puzzle.goals import GOAL_NAMES, goal_name, goal_title, named_goal
from audit.readings.values import Guess


def ask(evidence: Evidence) -> Iterator[Question]:
    may_be_no_deal = evidence.resting_on(Guess.DEAL)
    for judged in evidence.sizes:
        goals = {named_goal(name, judged.size) for name in GOAL_NAMES}
        for group in evidence.failing_groups(judged, evidence.weighed):
            boards, doubted = group.boards, (evidence.fails & may_be_no_deal)[group.positions]
            for goal in sorted(goals, key=lambda goal: goal.tiles):
                covers = group.positions[doubted & equal_mask(boards, goal)]
                # Whoever gives only this board asks about it.
                if not 0 < len(covers) < len(boards) or not (name := goal_name(goal)):
                    continue
                text = Message(
                    "question-solved-board",
                    "Did the game deal the {size} board that fails? It is the goal named {name}.",
                    size=judged.size,
                    name=goal_title(name),
                )
                which = (
                    [evidence.readings.sources[at] for at in covers.tolist()],
                    evidence.files_of(covers),
                    False,
                )
                answers = [
                    answer(Message("answer-dealt-it", "Yes, the game dealt it"), "count", *which),
                    answer(Message("answer-leave-it-out", "No, leave it out"), "ignore", *which),
                ]
                if not group.goals.known:
                    is_the_goal = Message("answer-goal", "The goal is {name}", name=goal_title(name))
                    answers.append(goal_answer(is_the_goal, [name], evidence, group))
                yield Question("goal", text, evidence.failing_sources(covers), tuple(answers), covers)
