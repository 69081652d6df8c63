"""Make goal claims from a flag, a protocol or a file's name."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from audit.inputs.names import Naming
from audit.inputs.source import Source
from audit.messages import AuditError, Message
from audit.puzzle.board import Board, Size
from audit.puzzle.goals import is_in_order
from audit.readings.claims import Authority, GoalClaim
from audit.readings.found import BoardArray, Found, Notice, Reading, one_by_one
from audit.readings.values import Doubt, Guess
from audit.typed import split_size, stated_goals

_MOST_PATTERNS = 4  # of one size in a goal file; more are a list of deals


def typed_claims(text: str, authority: Authority, size: Size | None, blank: int | None) -> list[GoalClaim]:
    """The claims made by a goal that was given as a name or a typed board."""
    source = Message("the-protocol", "the protocol") if authority is Authority.PROTOCOL else "--goal"
    claims, name = stated_goals(text, source, size, blank), split_size(text)[1]
    if Path(name).suffix[1:].isalpha() and isinstance(claims[0].goal, Doubt):
        raise AuditError(
            Message("goal-no-such-file", "{origin}: {path}: no such file", origin=source, path=name)
        )
    return [replace(claim, authority=authority) for claim in claims]


def given_claims(contents: Iterable[Found], authority: Authority, limit: Size | None) -> list[GoalClaim]:
    """The claims made by a file that was given as the goal, perhaps for one size, as in `3x3=goal.png`."""
    claims = []
    for claim in (found for found in _as_goals(contents) if isinstance(found, GoalClaim)):
        goal = claim.goal
        if isinstance(goal, Board) and limit not in (None, goal.size):
            cause = Message(
                "goal-of-another-size", "it is {size}, and was given for {limit}", size=goal.size, limit=limit
            )
            goal = Doubt(cause)
        claims.append(replace(claim, goal=goal, size=limit or claim.size, authority=authority, implied=False))
    return claims


def as_named(source: Source, naming: Naming, contents: list[Found]) -> list[Found]:
    """A file's contents, as goals if its name and its boards say that they are."""
    if naming is Naming.TRIAL:
        return contents
    boards = Counter[Size | None]()
    for found in contents:
        if isinstance(found, Reading | BoardArray):
            boards += (
                {found.size: len(found.boards)} if isinstance(found, BoardArray) else {found.result.size: 1}
            )
    if naming is Naming.GOAL:
        if max(boards.values(), default=0) <= _MOST_PATTERNS:
            return _as_goals(contents)
        notice = Message(
            "goal-file-of-deals",
            "{file}: it is named like a goal, but holds too many boards for one, so they are trials",
            file=source.name,
        )
        return [*contents, Notice(notice)]
    claims = (
        [found for found in _as_goals(contents) if isinstance(found, GoalClaim)]
        if boards.total() == 1
        else []
    )
    if len(claims) != 1:
        return contents
    claim, is_the_reference = claims[0], naming is Naming.SOLVED and source.kind == "image"
    if is_the_reference and claim.detail.read_by == "picture":  # a picture has no order to check
        return [replace(claim, detail=replace(claim.detail, guesses=claim.detail.guesses | {Guess.PICTURE}))]
    if isinstance(claim.goal, Board) and is_in_order(claim.goal):
        return [replace(claim, implied=naming is Naming.LIKE_A_GOAL)]
    if source.naming is Naming.SOLVED and source.kind == "image" and isinstance(claim.goal, Doubt):
        return [claim]
    notice = Message(
        "named-like-a-goal",
        "{file}: its name is only like a goal's, and it shows no board in order, so it is a trial. "
        "If it is the goal, name it {name}.",
        file=source.name,
        name=f"goal{source.path.suffix}",
    )
    return [*contents, Notice(notice)]


def _as_goals(contents: Iterable[Found]) -> list[Found]:
    return [
        found.as_goal() if isinstance(found, Reading) and not found.detail.passed_over else found
        for found in one_by_one(contents)
    ]
