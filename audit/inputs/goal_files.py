"""Whether a file holds the goal or trials, from its name and from what was read in it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from audit.inputs.names import Naming
from audit.inputs.source import Source
from audit.messages import Message
from audit.puzzle.board import Board, Size
from audit.puzzle.goals import is_in_order
from audit.readings.values import Doubt, Found, Notice, Reading, Stack, StatedGoal

_MOST_PATTERNS = 4  # of one size in a goal file; more are a list of deals


def in_the_light_of_its_name(source: Source, contents: list[Found]) -> list[Found]:
    if source.naming is Naming.TRIAL:
        return contents
    boards = _boards_by_size(contents)
    if source.naming is Naming.GOAL:
        if max(boards.values(), default=0) <= _MOST_PATTERNS:
            return list(as_goals(contents))
        notice = Message(
            "goal-file-of-deals",
            "{file}: it is named like a goal, but holds too many boards for one, so they are trials",
            file=source.name,
        )
        return [*contents, Notice(notice)]
    if boards.total() != 1 or any(isinstance(found, StatedGoal) for found in contents):
        return contents
    [goal] = [found for found in as_goals(contents) if isinstance(found, StatedGoal)]
    if isinstance(goal.goal, Board) and is_in_order(goal.goal):
        return [replace(goal, implied=source.naming is Naming.LIKE_A_GOAL)]
    if isinstance(goal.goal, Doubt) and source.naming is Naming.SOLVED and source.kind == "image":
        return [goal]
    notice = Message(
        "named-like-a-goal",
        "{file}: its name is only like a goal's, and it shows no board in order, so it is a trial. "
        "If it is the goal, name it {name}.",
        file=source.name,
        name=f"goal{source.path.suffix}",
    )
    return [*contents, Notice(notice)]


def as_goals(contents: Iterable[Found]) -> Iterator[Found]:
    for found in contents:
        for each in found.readings() if isinstance(found, Stack) else [found]:
            yield as_goal(each) if isinstance(each, Reading) else each


def as_goal(reading: Reading) -> StatedGoal:
    return StatedGoal(reading.source, reading.result, reading.result.size, detail=reading.detail)


def limited_to(stated: StatedGoal, limit: Size | None) -> StatedGoal:
    """A goal that was given for one size, as in `3x3=goal.png`."""
    goal = stated.goal
    if isinstance(goal, Board) and limit not in (None, goal.size):
        cause = Message(
            "goal-of-another-size", "it is {size}, and was given for {limit}", size=goal.size, limit=limit
        )
        goal = Doubt(cause)
    return replace(stated, goal=goal, size=limit or stated.size)


def _boards_by_size(contents: list[Found]) -> Counter[Size | None]:
    times: Counter[Size | None] = Counter()
    for found in contents:
        if isinstance(found, Stack):
            times[found.size] += len(found.boards)
        elif isinstance(found, Reading):
            times[found.result.size] += 1
    return times
