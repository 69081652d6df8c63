"""Choose the folder's goal on the page. Named, typed or pasted, it replaces the old one for its size.

The log holds every such choice. A goal that was read from a file has a row there too, whose note names that
file, so that the terminal finds the goal in the same place.
"""

from collections.abc import Sequence
from dataclasses import replace

from audit.goals import choice
from audit.goals.unread import goal_fault
from audit.messages import AuditError, Message
from audit.puzzle.board import Size
from audit.readings.claims import Authority, GoalClaim
from audit.web import changes
from audit.web.folder import ServedFolder, State
from audit.web.items import File, Item


def sizes_in_use(folder: ServedFolder) -> list[Size]:
    """The sizes that have a trial or a goal, or that are asked for."""
    state = folder.state()
    sizes = [*state.readings.sizes, *(goal.size for goal in state.readings.goals), folder.request.size]
    return sorted({size for size in (*sizes, *folder.request.protocol.trials) if isinstance(size, Size)})


def check(folder: ServedFolder, chosen: Sequence[GoalClaim]) -> None:
    """Refuse a goal that is unreadable, or could not hold beside the others."""
    choice.check_choice(chosen)
    try:
        choice.check_choice(
            chosen, [goal for goal in folder.state().readings.goals if goal.authority < Authority.PAGE]
        )
    except AuditError as error:
        raise AuditError(
            Message(
                "page-goal-contradicts",
                "the goal came with the command or its protocol, and that one contradicts it. "
                "To choose the goal here, start slide-audit without one",
            )
        ) from error


def choose(
    folder: ServedFolder, chosen: Sequence[GoalClaim], also: bool = False, file: File | None = None
) -> None:
    """Put goals in force, which may come from a `file`. With `also`, they win beside the present ones."""
    state, sizes = folder.state(), sizes_in_use(folder)
    others = [
        (item, claim)
        for item, claim in _live(state)
        if item.file and not (file and item.file.name == file.name) and choice.overlaps(claim, chosen)
    ]
    if also:
        present = [
            claim for size in choice.sizes_of(chosen, sizes) for _, claim in folder.judge().goals(size).stated
        ]
        sources = {claim.source for claim in present}
        chosen = [*(_noted(item, claim) for item, claim in others if claim.source in sources), *chosen]
    check(folder, chosen)
    for item, claim in () if also else others:
        # Set aside what the log's new row could not overrule, and the image that a new image replaces.
        is_rival = claim.authority is Authority.PAGE or (file and item.has_image and _rules_folder(claim))
        if (
            is_rival
            and item.file
            and item.file.source.folder == folder.path
            and item.file.source.path != state.log
        ):
            changes.set_aside(folder, item)
    choice.choose(
        changes.store_for_choices(folder), chosen, sizes, given=not file or bool(others), replacing=not also
    )


def follow(folder: ServedFolder, target: Item | File, also: bool = False) -> None:
    """After a change to a file, or to one board in it, put the goals that it now holds in force."""
    file, live = target if isinstance(target, File) else target.file, _live(folder.state())
    if file is None:
        return
    own = [(item, claim) for item, claim in live if item.file and item.file.name == file.name]
    names = {target.name, file.name}
    names |= {item.name for item in folder.state().items.goals if item.file and item.file.name == file.name}
    for row, claim in live:
        if row.entry and row.entry.note in names and claim.goal not in (held.goal for _, held in own):
            changes.set_aside(folder, row)
    chosen = [
        _noted(item, claim)
        for item, claim in own
        if _rules_folder(claim) or (claim.detail.recast and target.name in (item.name, file.name))
    ]
    if chosen and file.source.folder == folder.path:
        choose(folder, chosen, also, file)


def keep_chosen(folder: ServedFolder, file: File) -> None:
    """Set aside the goals of a log from elsewhere, where they would rival those of the folder's own log."""
    state = folder.state()
    live = _live(state)
    chosen = [claim for item, claim in live if item.file and item.file.source.path == state.log]
    for item, claim in live:
        if item.file and item.file.name == file.name and choice.overlaps(claim, chosen):
            changes.decide(folder, item, set_aside=True)


def change_row(folder: ServedFolder, row: Item, chosen: Sequence[GoalClaim]) -> None:
    """Correct a goal in a log. A second winning pattern beside it stays."""
    check(folder, chosen)
    present = (folder.judge().goals(size).boards for size in choice.sizes_of(chosen, sizes_in_use(folder)))
    has_another = not row.detail.set_aside and any(len(boards) > 1 for boards in present)
    changes.set_aside(folder, row)
    choose(folder, chosen, also=has_another)


def stands_for_another(state: State, row: Item) -> bool:
    """Whether this row of the log only repeats the goal of the file that its note names."""
    return any(
        row.entry.note in (item.name, item.file.name) and (row.result == item.result or row.detail.set_aside)
        for item in (state.items.goals if row.entry and row.entry.note else ())
        if row.entry and item.file and item.file is not row.file
    )


def _live(state: State) -> list[tuple[Item, GoalClaim]]:
    return [
        (item, claim)
        for item in state.items.goals
        if isinstance(claim := item.found, GoalClaim) and not (claim.detail.set_aside or goal_fault(claim))
    ]


def _noted(item: Item, claim: GoalClaim) -> GoalClaim:
    return replace(claim, detail=replace(claim.detail, note=item.entry.note if item.entry else item.name))


def _rules_folder(claim: GoalClaim) -> bool:
    return claim.scope is not None and claim.scope.span is None
