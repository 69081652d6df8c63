"""Whether a file holds the goal or trials, from its name and from what was read in it."""

from collections import Counter
from dataclasses import replace

from audit.inputs.names import Naming
from audit.inputs.sources import Kind, Source
from audit.puzzle.board import Board, Size
from audit.puzzle.goals import is_in_order
from audit.readings.values import Authority, Doubt, Found, Notice, Reading, Stack, StatedGoal

_MOST_PATTERNS = 4  # of one size in a goal file; more are a list of deals


def in_the_light_of_its_name(source: Source, contents: list[Found]) -> list[Found]:
    if source.naming is Naming.TRIAL:
        return contents
    if source.naming is Naming.GOAL:
        return _stated(source, contents)
    boards = [found for found in _one_by_one(contents) if isinstance(found, Reading)]
    if _most_of_a_size(contents) > 1 or len(boards) != 1:
        return contents
    result = boards[0].result
    if isinstance(result, Board) and is_in_order(result):
        goal = as_goal(boards[0])
        return [replace(goal, implied=source.naming is Naming.LIKE_A_GOAL)]
    if isinstance(result, Doubt) and source.naming is Naming.SOLVED and source.kind is Kind.IMAGE:
        return [as_goal(boards[0])]
    name = f"goal{source.path.suffix}"
    cause = "its name is only like a goal's, and it shows no board in order, so it is a trial"
    return [*contents, Notice(f"{source.name}: {cause}. If it is the goal, name it {name}.")]


def as_goal(
    reading: Reading, limit: Size | None = None, authority: Authority = Authority.INPUT
) -> StatedGoal:
    result = reading.result
    if isinstance(result, Board) and limit not in (None, result.size):
        result = Doubt(f"it is {result.size}, and was given for {limit}")
    return StatedGoal(reading.source, result, limit or result.size, authority, detail=reading.detail)


def _stated(source: Source, contents: list[Found]) -> list[Found]:
    if _most_of_a_size(contents) > _MOST_PATTERNS:
        cause = "it is named like a goal, but holds too many boards for one, so they are trials"
        return [*contents, Notice(f"{source.name}: {cause}")]
    return [as_goal(found) if isinstance(found, Reading) else found for found in _one_by_one(contents)]


def _most_of_a_size(contents: list[Found]) -> int:
    times: Counter[Size | None] = Counter()
    for found in contents:
        if isinstance(found, Stack):
            times[found.size] += len(found.boards)
        elif isinstance(found, Reading):
            times[found.result.size] += 1
    return max(times.values(), default=0)


def _one_by_one(contents: list[Found]) -> list[Found]:
    """The first few boards of each stack as readings."""
    return [
        each
        for found in contents
        for each in (found.readings(_MOST_PATTERNS) if isinstance(found, Stack) else [found])
    ]
