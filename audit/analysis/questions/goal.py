"""`goal`: none was given or found, and either the deals all fail the standard one, or one is demanded."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from audit.analysis.questions import are_deals, typed_once
from audit.analysis.questions.evidence import BoardGroup, Evidence, ask_in_turn, goal_answer
from audit.analysis.questions.question import Answer, Question
from audit.analysis.suggestions import other_goals
from audit.messages import Message, Plural
from audit.puzzle.goals import goal_title

_ADVICE = Message(
    "advice-goal",
    "Solve one game to see its goal. If it has no name here, type it after --goal, or put a screenshot of it "
    "beside the boards, named goal.png.",
)


def ask(evidence: Evidence) -> Iterator[Question]:
    for judged in evidence.sizes:
        groups = evidence.failing_groups(judged, evidence.passes | evidence.fails)
        mostly_failing = [
            group
            for group in groups
            if not group.goals.known and evidence.fails[group.positions].mean() > 0.5
        ]
        if not mostly_failing:
            continue
        # With a goal of the other parity class, the few that pass would fail. Would those accuse the game?
        weighed = np.zeros_like(evidence.weighed)
        weighed[np.concatenate([group.positions for group in mostly_failing])] = True
        turned = replace(evidence, passes=evidence.fails, fails=evidence.passes, weighed=weighed)
        blamed = ask_in_turn(turned, [are_deals.ask, typed_once.ask])[1]
        if doubted := [group.indices for group in mostly_failing if not blamed[group.positions].any()]:
            yield _question(evidence, BoardGroup(judged, np.sort(np.concatenate(doubted))))


def _question(evidence: Evidence, group: BoardGroup) -> Question:
    failing = evidence.fails[group.positions]
    text = Plural(
        "question-goal",
        "What is the goal of the {size} game? It was assumed to be the standard one, "
        "which the one board fails.",
        "What is the goal of the {size} game? It was assumed to be the standard one, "
        "which {failing:,} of the {n:,} boards fail.",
        n=len(failing),
        size=group.judged.size,
        failing=int(failing.sum()),
    )
    answers = tuple(
        goal_answer(
            Message("answer-goal", "The goal is {name}", name=goal_title(name)), [name], evidence, group
        )
        for name in (*other_goals(group.boards, group.goals.boards[0]), "standard")
    )
    return Question(
        "goal", text, evidence.failing_sources(group.positions), answers, group.positions, _ADVICE
    )


def ask_if_demanded(evidence: Evidence) -> Iterator[Question]:
    assumed = [
        BoardGroup(judged, indices)
        for judged in (evidence.sizes if evidence.needs_known_goal else ())
        if len(indices := np.flatnonzero(~judged.known & evidence.weighed[judged.positions]))
    ]
    if assumed:
        text = Message(
            "question-goal-demanded",
            "Is the {sizes} goal the standard one? "
            "That is only assumed, and this audit demands a known goal.",
            sizes=[group.judged.size for group in assumed],
        )
        yes = Message("answer-standard", "Yes, it is the standard one")
        each = [goal_answer(yes, ["standard"], evidence, group) for group in assumed]
        answer = Answer(yes, tuple(flag for one in each for flag in one.flags), needs_files=True)
        yield Question("goal", text, None, (answer,), advice=_ADVICE)
