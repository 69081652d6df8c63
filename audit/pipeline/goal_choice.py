"""Change the goals that a log keeps for its folder. A new goal replaces the old one for its size."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from audit.analysis.goals import goal_fault
from audit.messages import AuditError, Message
from audit.puzzle.board import Board, Size
from audit.puzzle.goals import is_in_order
from audit.readings.values import StatedGoal
from audit.store.corrections import editing_corrections, load_corrections
from audit.store.log import Entry, Logbook, log_of
from audit.typed import goal_text, stated_goals

USUAL_SIZES = (Size(3, 3), Size(4, 4))


def keep_goals(
    log: Logbook,
    stated: Sequence[StatedGoal],
    sizes: Collection[Size],
    *,
    given: bool,
    replacing: bool = True,
    recorded: bool = True,
    note: str = "",
) -> None:
    """Write goals into the log. A name that loses one size goes on holding for the others of `sizes`.

    Goals that are not `recorded` only take the place of the old ones.
    """
    move_old_goals(log)
    new_sizes, live = {goal.size for goal in stated}, list(live_goals(log))
    rivals = [
        (entry, old)
        for entry, old in live
        if any(None in new_sizes or goal.size in (None, *new_sizes) for goal in old)
    ]
    new = [(goal_text(goal), note) for goal in stated if recorded]
    # Plain goal rows in two places would each rule only the boards below them.
    given = given or bool(rivals and {text for text, _ in new} - {entry.goal for entry, _ in live})
    for _, old in rivals if replacing else ():
        rest = (each for goal in old for each in _by_size(goal, {*sizes, *USUAL_SIZES}))
        new += [(goal_text(goal), "") for goal in rest if not new_sizes & {None, goal.size}]
    if new or rivals:
        log.change_goals(new, {entry.key for entry, _ in rivals if replacing}, given)


def live_goals(log: Logbook) -> Iterator[tuple[Entry, list[StatedGoal]]]:
    for entry in log.entries():
        if not entry.board and not entry.set_aside:
            yield entry, stated_goals(entry.goal, "")


def move_old_goals(log: Logbook) -> None:
    """Take over the goals that format 1 kept in corrections.json, so that they are in one place."""
    folder = log.path.parent
    if log.path == log_of(folder) and load_corrections(folder).goals:
        with editing_corrections(folder) as corrections:
            log.change_goals([(text, "") for text in corrections.goals], given=True)
            corrections.goals = []


def check_readable(stated: Sequence[StatedGoal]) -> None:
    for goal in stated:
        if fault := goal_fault(goal):
            raise AuditError(Message("log-goal-unread", "the goal could not be read: {cause}", cause=fault))


def is_shuffled(goal: StatedGoal) -> bool:
    return isinstance(goal.goal, Board) and not is_in_order(goal.goal)


def _by_size(goal: StatedGoal, sizes: Collection[Size]) -> list[StatedGoal]:
    if goal.size or not isinstance(goal.goal, str):
        return [goal] if goal.size else []
    return [replace(goal, size=size) for size in sorted(sizes)]
