"""`goal`: a shuffled board was found as a second goal, and with it no board could fail. It may be a deal."""

from collections.abc import Iterator

from audit.analysis.questions.evidence import Evidence, answer, goal_answer
from audit.analysis.questions.question import Question
from audit.messages import Message, listed
from audit.puzzle.goals import is_in_order
from audit.readings.claims import Authority


def ask(evidence: Evidence) -> Iterator[Question]:
    for group in evidence.groups_with(lambda goals: len(goals.boards) > 1):
        goals = group.goals
        given = {board for board, claim in goals.stated if claim.authority is not Authority.INPUT}
        strays = [
            str(claim.source) for board, claim in goals.stated if not (is_in_order(board) or board in given)
        ]
        if not (strays and goals.cover_both_classes and any(map(is_in_order, goals.boards))):
            continue
        text = Message(
            "question-second-goal",
            "Is the shuffled board in {sources} a second goal? With it, no board could fail.",
            sources=listed(strays),
        )
        folders = [*dict.fromkeys(source.rpartition("/")[0] for source in strays)]
        answers = (
            goal_answer(
                Message("answer-both-goals", "Yes, the game is won at either"), goals.boards, evidence, group
            ),
            answer(Message("answer-a-deal", "No, it is a deal"), "count", strays, folders, needs_files=False),
        )
        yield Question("goal", text, None, answers)
