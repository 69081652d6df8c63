"""A goal as it is typed: a name or a board, with `3x3=` before it to limit it to one size."""

import difflib
import re

from audit.messages import AuditError, Message, clauses, listed, quoted
from audit.puzzle.board import Size
from audit.puzzle.goals import GOAL_NAMES, goal_title, name_from_word
from audit.readings.claims import GoalClaim
from audit.readings.values import Doubt
from audit.typed.boards import assemble
from audit.typed.hints import Hints
from audit.typed.scanner.lines import boards_in
from audit.typed.spelling import SHEET_ERROR, normalise

_LIMIT = re.compile(r"\s*(\d+\s*[x×ｘ]\s*\d+)\s*[=＝](.*)", re.DOTALL | re.IGNORECASE)
_COUNT_OR_FLAG = re.compile(r"\W*([\d.]{1,7}( ?\w+)?|true|false|yes|no|reached|found)?\W*", re.IGNORECASE)


def split_size(text: str) -> tuple[Size | None, str]:
    """Split a text such as `3x3=snail` into its size and the rest."""
    match = _LIMIT.fullmatch(text)
    return (Size.parse(match[1]), match[2].strip()) if match else (None, text.strip())


def as_name(text: str) -> str | None:
    return name_from_word(normalise(text).strip(" \t\"'`*.,"))


def is_no_goal(text: str) -> bool:
    """Whether what stands under `goal` or `target` is a move count, a yes or no, or nothing."""
    is_short = len(text) < 40 and not SHEET_ERROR.search(text)
    return is_short and bool(_COUNT_OR_FLAG.fullmatch(text)) and sum(map(str.isdigit, text)) < 8


def stated_goals(
    text: str, source: str | Message, size: Size | None = None, blank: int | None = None
) -> list[GoalClaim]:
    """The goals in a text. Several are joined by `or`. A size only shapes a board typed on one line."""
    hints = Hints(blank=blank).with_shape(size)
    return [_goal(part, source, hints) for part in re.split(r"(?<=\s)or(?=\s)", text)]


def goal_text(stated: GoalClaim) -> str:
    """Write a goal in the form that `stated_goals` reads."""
    return (
        f"{stated.size}={stated.goal}" if isinstance(stated.goal, str) and stated.size else str(stated.goal)
    )


def _goal(text: str, source: str | Message, hints: Hints) -> GoalClaim:
    try:
        limit, text = split_size(text)
    except AuditError as error:
        return GoalClaim(source, Doubt(error.message))
    if name := as_name(text):
        return GoalClaim(source, name, limit)
    grids = boards_in(text, limit or next(iter(hints.shapes.values()), None))
    if len(grids) != 1:
        unknown = Message("typed-no-goal", "{text} is neither a board nor a goal's name", text=quoted(text))
        if close := difflib.get_close_matches(text[:40].lower(), GOAL_NAMES, n=1):
            hint = Message("typed-did-you-mean", "did you mean {name}?", name=close[0])
        else:
            hint = Message(
                "typed-goal-names", "the names are {names}", names=listed(map(goal_title, GOAL_NAMES), most=9)
            )
        return GoalClaim(source, Doubt(clauses(unknown, hint)), limit)
    goal, detail = assemble(grids[0], hints, limit)
    return GoalClaim(source, goal, limit or goal.size, detail=detail)
