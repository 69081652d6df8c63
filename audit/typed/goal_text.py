"""A goal as it is typed: a name or a board, with `3x3=` before it to limit it to one size."""

import difflib
import re

from audit.errors import AuditError
from audit.phrases import listed, quoted
from audit.puzzle.board import Board, Size
from audit.puzzle.goals import GOAL_NAMES
from audit.readings.values import Doubt, StatedGoal
from audit.typed.assemble import assemble
from audit.typed.strips import find_strips
from audit.typed.tokens import normalise

_LIMIT = re.compile(r"\s*(\d+\s*[x×ｘ]\s*\d+)\s*[=＝](.*)", re.DOTALL | re.IGNORECASE)


def split_size(text: str) -> tuple[Size | None, str]:
    """`3x3=snail` as its size and the rest."""
    match = _LIMIT.fullmatch(text)
    return (Size.parse(match[1]), match[2].strip()) if match else (None, text.strip())


def as_name(text: str) -> str | None:
    name = re.sub(r"[\s_]+", "-", normalise(text).strip(" \t\"'`*.,").lower())
    return name if name in GOAL_NAMES else None


def stated_goals(text: str, origin: str, size: Size | None = None) -> list[StatedGoal]:
    """The goals in a text. Several are joined by `or`. A size only shapes a board typed on one line."""
    return [_goal(part, origin, size) for part in re.split(r"\s+or\s+", text)]


def goal_text(stated: StatedGoal) -> str:
    """A goal as `stated_goals` reads it back."""
    return (
        f"{stated.size}={stated.goal}" if isinstance(stated.goal, str) and stated.size else str(stated.goal)
    )


def _goal(text: str, origin: str, shape: Size | None) -> StatedGoal:
    try:
        limit, text = split_size(text)
    except AuditError as error:
        return StatedGoal(origin, Doubt(str(error)))
    if name := as_name(text):
        return StatedGoal(origin, name, limit)
    strips = find_strips(text)
    if len(strips) != 1:
        close = difflib.get_close_matches(text[:40].lower(), GOAL_NAMES, n=1)
        hint = f"did you mean {close[0]}?" if close else f"the names are {listed(GOAL_NAMES, most=9)}"
        return StatedGoal(
            origin, Doubt(f"{quoted(text)} is neither a board nor a goal's name; {hint}"), limit
        )
    goal = assemble(strips[0].lines, limit, {shape.cells: shape} if shape else {})
    return StatedGoal(origin, goal, goal.size if isinstance(goal, Board) else limit or goal.size)
