"""Which goals that could not be read stop the audit. Nothing falls back to another goal in silence."""

from collections.abc import Sequence

import numpy as np

from audit.analysis.goals import Goals, goal_fault, unread
from audit.analysis.judging import Judged
from audit.analysis.verdicts import GoalSource
from audit.messages import Message, clauses
from audit.puzzle.arrays import Mask
from audit.readings.collection import Readings
from audit.readings.values import Authority, StatedGoal, upward

_MOST_WEIGHED = 20


def sort_unread_goals(readings: Readings, judged: Sequence[Judged]) -> tuple[list[StatedGoal], list[Message]]:
    """Those that some trial needs, and a notice for each that another goal makes needless."""
    sound = [goal for goal in readings.goals if not goal_fault(goal)]
    given = {goal.size for goal in sound if goal.authority is not Authority.INPUT}
    faulty = [goal for goal in readings.every_goal if goal_fault(goal)]
    needed, notices = [], []
    for count, goal in enumerate(faulty):
        if goal.authority < Authority.PAGE:
            needed.append(goal)
        elif None in given or (count < _MOST_WEIGHED and _is_needless(goal, sound, readings, judged)):
            notices.append(clauses(unread(goal), Message("other-goal-used", "the other goal is used")))
        else:
            needed.append(goal)
    return needed[:_MOST_WEIGHED], notices


def what_to_do(goal: StatedGoal) -> Message:
    """Why it could not be read, and a next step that has not been tried."""
    if goal.authority is Authority.INPUT and goal.detail.image:
        advice = Message(
            "advice-goal-image",
            "Type the solved board or its name after --goal, or mark its corners with --corners and --size.",
        )
    elif goal.authority is Authority.INPUT:
        advice = Message("advice-goal-text", "Give it with --goal.")
    elif goal.detail.image:
        advice = Message(
            "advice-given-goal-image",
            "In place of the image, type the solved board or its name, or use a clearer screenshot.",
        )
    else:
        return unread(goal)
    return Message("unread-goal-advice", "{fault}. {advice}", fault=unread(goal), advice=advice)


def _is_needless(
    goal: StatedGoal, sound: Sequence[StatedGoal], readings: Readings, judged: Sequence[Judged]
) -> bool:
    spans = _spans_ruled(goal, readings)
    in_use = [
        each.goal_sets[index]
        for each in judged
        if goal.size in (None, each.size)
        for index in np.unique(each.ruled_by[spans[readings.span_of(each.positions)]]).tolist()
    ]
    if in_use:
        return all(_stands_in_for(goals, goal) for goals in in_use)
    # No board of its size was judged, perhaps for want of this very goal.
    return any(other.authority is not Authority.INPUT or _is_as_near(other, goal) for other in sound)


def _spans_ruled(goal: StatedGoal, readings: Readings) -> Mask:
    scope = goal.scope
    if scope and scope.span is not None:
        return np.equal(np.arange(len(readings.spans)), scope.span)
    ruled = np.array([bool(scope and scope.folder in upward(span.folder)) for span in readings.spans])
    return ruled if ruled.any() else ~ruled


def _stands_in_for(goals: Goals, goal: StatedGoal) -> bool:
    return goals.source is GoalSource.GIVEN or any(_is_as_near(other, goal) for _, other in goals.stated)


def _is_as_near(other: StatedGoal, goal: StatedGoal) -> bool:
    """Whether it would have stood beside the unread goal, or before it."""
    if not (other.scope and goal.scope):
        return False
    if goal.scope.span is not None:
        return (other.scope.span, other.scope.position) == (goal.scope.span, goal.scope.position)
    return goal.scope.folder in upward(other.scope.folder)
