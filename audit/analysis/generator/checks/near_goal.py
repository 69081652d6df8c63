"""Whether the deals are too near the goal, and how long a walk would leave them there."""

import numpy as np

from audit.analysis import chance
from audit.analysis.generator.case import Case
from audit.analysis.generator.causes import Cause
from audit.analysis.generator.distance import Distances
from audit.analysis.generator.finding import REPLACE_SHUFFLE, Finding, FindingKind, rarity
from audit.analysis.positions import steps_home
from audit.messages import Message, Plural, sentences
from audit.puzzle.board import Board
from audit.puzzle.generators import Walkers

_WALKED_CELLS = 4_096  # over all the boards that measure a walk: 256 of 4x4 give its length to about 5%
_LONGEST_WALK = 2_000  # moves; a bound on time
_WALK_GROWTH = 1.15  # the walk is measured each time it has grown by this factor


def near_goal(case: Case) -> Finding | None:
    if not (measured := case.measured) or not measured.distances.too_near:
        return None
    distances = measured.distances
    walk = _walk(distances) if measured.cause is Cause.WALK else None
    evidence = Message(
        "near-goal-evidence",
        "Over {deals}, the tiles are {mean:,.1f} steps from home in all, on average, against {fair:,.1f} for "
        "fair deals.",
        deals=measured.completed.in_words,
        mean=distances.mean,
        fair=distances.fair_mean,
    )
    return Finding(
        "near-goal",
        FindingKind.BIAS,
        sentences(Message("near-goal", "The deals are too near the goal."), walk),
        sentences(evidence, rarity(distances.p_value)),
        REPLACE_SHUFFLE,
        explains=("tile-bias", "blank-uneven", "solved-board") if walk else ("solved-board",),
    )


def _walk(distances: Distances) -> Message:
    direct, undoing = (_moves_to_reach(distances.mean, distances.goal, undo) for undo in (False, True))
    if direct is None:
        return Message(
            "cause-walk-unmeasured",
            "That fits a short walk from it: over {most:,} moves, which is still few for {size}.",
            most=_LONGEST_WALK,
            size=distances.goal.size,
        )
    if undoing is None:
        longer = Message("walk-moves-over", "over {n:,}", n=_LONGEST_WALK)
    else:
        longer = Message("walk-moves", "{n:,}", n=undoing)
    return Plural(
        "cause-walk",
        "That fits a short walk from it: roughly {n:,} move if none undoes the last, or {longer} if one may.",
        "That fits a short walk from it: roughly {n:,} moves if none undoes the last, or {longer} if one "
        "may.",
        n=direct,
        longer=longer,
    )


def _moves_to_reach(distance: float, goal: Board, undo: bool) -> int | None:
    """The length of a random walk that takes boards this far on average, to two significant figures."""
    walkers = Walkers(
        goal, max(4, _WALKED_CELLS // goal.size.cells), np.random.default_rng(chance.SEED), undo
    )
    moves, reached = 0, 0.0
    while moves < _LONGEST_WALK:
        more = max(1, round(moves * (_WALK_GROWTH - 1)))
        walkers.advance(more)
        further = float(steps_home(walkers.boards, goal).mean())
        if further >= distance:
            length = moves + more * (distance - reached) / (further - reached)
            return max(1, round(float(f"{length:.2g}")))
        moves, reached = moves + more, further
    return None
