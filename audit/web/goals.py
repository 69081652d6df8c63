"""Choose the folder's goal. Named, typed or pasted, it replaces the old one for its size.

The log holds every such choice. A goal that was read from a file has a row there too, whose note names that
file, so that the terminal finds the goal in the same place.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from audit.analysis.goals import goal_fault, goals_for
from audit.messages import AuditError, Message
from audit.pipeline.goal_choice import USUAL_SIZES, check_readable, keep_goals, move_old_goals
from audit.puzzle.board import Size
from audit.readings.values import Authority, StatedGoal
from audit.web import changes
from audit.web.folder import Folder, State
from audit.web.items import File, Item


def sizes_in_use(folder: Folder) -> list[Size]:
    """The sizes that have a trial or a goal, or that are asked for."""
    state = folder.state()
    sizes = [*state.readings.sizes, *(goal.size for goal in state.readings.goals), folder.request.size]
    return sorted({size for size in (*sizes, *folder.request.protocol.trials) if isinstance(size, Size)})


def choose(folder: Folder, stated: Sequence[StatedGoal], also: bool = False) -> None:
    """Put a goal in force that was named or typed. With `also`, it wins beside the present one."""
    check(folder, stated, also)
    if also:
        _keep_present(folder, stated)
    else:
        _remove_rivals(folder, stated, None)
    keep_goals(folder.log(), stated, sizes_in_use(folder), given=True, replacing=not also)


def choose_from(folder: Folder, file: File, also: bool = False, part: str | None = None) -> None:
    """Put in force the readable goals that a file, or one part of it, holds for the folder."""
    state = folder.state()
    items = [
        item
        for item in _live(state)
        if item.file and item.file.name == file.name and not goal_fault(_stated(item))
        if (_rules_folder(item) if part is None else item.part == part)
    ]
    stated = [_stated(item) for item in items]
    if not stated or file.source.folder != folder.path:
        return
    check(folder, stated, also)
    rivalled = any(_overlaps(item, stated) and item not in items for item in _live(state))
    if also:
        _keep_present(folder, stated, but=file)
    else:
        _remove_rivals(folder, stated, file)
    # A picture's goal is worked out from its deals, so the log must not fix it as it now seems.
    recorded = also or not any(goal.detail.read_by == "picture" for goal in stated)
    keep_goals(
        folder.log(),
        stated,
        sizes_in_use(folder),
        given=rivalled,
        replacing=not also,
        recorded=recorded,
        note=items[0].name if len(items) == 1 else file.name,
    )


def change_row(folder: Folder, row: Item, stated: Sequence[StatedGoal]) -> None:
    """Correct a goal in a log. A second winning pattern beside it stays."""
    check(folder, stated)
    present = (folder.judge().goals(size).boards for size in _sizes(folder, [_stated(row)]))
    has_another = not row.detail.set_aside and any(len(boards) > 1 for boards in present)
    changes.set_aside(folder, row)
    choose(folder, stated, also=has_another)


def forget_rows(folder: Folder, target: Item | File) -> None:
    """Set aside the log's rows for a goal that is no longer what its file shows."""
    state = folder.state()
    for row in list(_live(state)):
        if (twin := read_from(state, row)) and target.key in (twin.key, twin.file and twin.file.key):
            changes.set_aside(folder, row)


def read_from(state: State, row: Item) -> Item | None:
    """The goal in another file that this row of the log stands for, if it does."""
    note = row.entry.note if row.entry else ""
    for item in state.items.goals if note else ():
        is_named = item.file and item.file is not row.file and note in (item.name, item.file.name)
        if is_named and (row.result == item.result or row.detail.set_aside):
            return item
    return None


def check(folder: Folder, stated: Sequence[StatedGoal], also: bool = False) -> None:
    """Refuse a goal that is unreadable, or could not hold beside the others."""
    check_readable(stated)
    new = [replace(goal, authority=Authority.PAGE, implied=False) for goal in stated]
    fixed = [goal for goal in folder.state().readings.goals if goal.authority < Authority.PAGE]
    for size in _sizes(folder, stated):
        try:
            goals_for(size, [*fixed, *new])
        except AuditError as error:
            if not fixed:
                raise
            raise AuditError(
                Message(
                    "page-goal-contradicts",
                    "the {size} goal came with the command or its protocol, and that one contradicts it. "
                    "To choose the goal here, start slide-audit without one",
                    size=size,
                )
            ) from error
        if also:
            present = (goal for _, goal in folder.judge().goals(size).stated)
            goals_for(size, [*(replace(goal, authority=Authority.PAGE) for goal in present), *new])


def _keep_present(folder: Folder, stated: Sequence[StatedGoal], but: File | None = None) -> None:
    """Give the goals in force the same standing as the new one, so that it does not overrule them."""
    judge, items = folder.judge(), folder.state().items
    for size in _sizes(folder, stated):
        for _, goal in judge.goals(size).stated:
            item = items.item(goal)
            if item.file and not (but and item.file.name == but.name):
                note = item.entry.note if item.entry else item.name
                keep_goals(folder.log(), [goal], (), given=True, replacing=False, note=note)


def _remove_rivals(folder: Folder, stated: Sequence[StatedGoal], file: File | None) -> None:
    """Set aside what the log's new row could not overrule, and the image that a new image replaces."""
    move_old_goals(folder.log())
    state = folder.state()
    for item in list(_live(state)):
        if not item.file or item.file.source.path in (state.log, file and file.source.path):
            continue
        replaced = file and item.has_image and _stated(item).size and _rules_folder(item)
        is_rival = replaced or _stated(item).authority is Authority.PAGE
        if is_rival and item.file.source.folder == folder.path and _overlaps(item, stated):
            changes.set_aside(folder, item)


def _live(state: State) -> Iterator[Item]:
    return (item for item in state.items.goals if not item.detail.set_aside)


def _stated(item: Item) -> StatedGoal:
    assert isinstance(item.found, StatedGoal)
    return item.found


def _rules_folder(item: Item) -> bool:
    scope = _stated(item).scope
    return scope is not None and scope.span is None


def _overlaps(item: Item, stated: Sequence[StatedGoal]) -> bool:
    size = _stated(item).size
    return not goal_fault(_stated(item)) and any(
        None in (size, goal.size) or size == goal.size for goal in stated
    )


def _sizes(folder: Folder, stated: Sequence[StatedGoal]) -> set[Size]:
    every = sizes_in_use(folder) or USUAL_SIZES
    return {size for goal in stated for size in ([goal.size] if goal.size else every)}
