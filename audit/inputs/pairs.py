"""Apply the answer to whether the second of two boards is the goal of the first."""

from collections.abc import Iterator
from dataclasses import replace

from audit.readings.found import Found, Reading, one_by_one
from audit.readings.values import Detail, Guess

_GUESSES = frozenset({Guess.PAIRED, Guess.UNPAIRED})


def as_pairs(contents: list[Found]) -> list[Found]:
    """Make every second deal the goal of the one before it.

    Only the deals marked as unpaired are used, or, if there are none, all the deals that have no goal.
    """
    rows = one_by_one(contents)
    free = {
        at: one
        for at, one in enumerate(rows)
        if isinstance(one, Reading) and one.detail.is_trial and not one.goals
    }
    in_twos = [at for at, one in free.items() if Guess.UNPAIRED in one.detail.guesses] or [*free]
    goal_of = dict(zip(in_twos[::2], in_twos[1::2], strict=False))
    for start, goal in goal_of.items():
        claim = replace(free[goal].as_goal(), detail=Detail(as_shown=free[goal].detail.as_shown))
        rows[start] = replace(free[start], goals=(claim,))
    goals = {*goal_of.values()}
    return [
        _answered(one) if isinstance(one, Reading) else one for at, one in enumerate(rows) if at not in goals
    ]


def as_deals(contents: list[Found]) -> list[Found]:
    """Split each guessed pair into two deals. The second gets a label of its own."""
    return [each for found in one_by_one(contents) for each in _split_pair(found)]


def _split_pair(found: Found) -> Iterator[Found]:
    if not isinstance(found, Reading):
        yield found
        return
    goals = found.goals or () if Guess.PAIRED in found.detail.guesses else ()
    yield (first := _answered(replace(found, goals=()) if goals else found))
    detail = replace(
        first.detail, label=f"{first.detail.label} second".strip(), working=None, own_working=None
    )
    yield from (
        Reading(str(goal.source), goal.goal, detail) for goal in goals if not isinstance(goal.goal, str)
    )


def _answered(reading: Reading) -> Reading:
    return replace(reading, detail=replace(reading.detail, guesses=reading.detail.guesses - _GUESSES))
