"""Write a person's change to where it is kept: a log's own row, or `corrections.json` for any other file.

Each change states how a thing is to be, and never a step from how it was, so it is safe to repeat.
"""

from dataclasses import replace
from itertools import chain
from typing import Any

from audit.inputs.decided import part_key
from audit.messages import AuditError, Message
from audit.pipeline.judge import FAILING, as_written
from audit.puzzle.board import Board
from audit.puzzle.goals import is_in_order
from audit.readings.values import Doubt, Labels
from audit.store.corrections import CORRECTIONS_NAME, Decision
from audit.store.folder import Store
from audit.store.log import Logbook
from audit.store.stamps import content_key
from audit.web.folder import ServedFolder
from audit.web.items import File, Item
from audit.web.outcomes import is_undecided

_LONGEST_NOTE = 500


def set_aside(folder: ServedFolder, target: Item | File, note: str = "") -> None:
    if isinstance(target, Item) and target.entry:
        _log_of(folder, target).remove(target.entry.key, note[:_LONGEST_NOTE])
    else:
        decide(folder, target, set_aside=True, **({"note": note[:_LONGEST_NOTE]} if note else {}))


def bring_back(folder: ServedFolder, target: Item | File) -> None:
    if isinstance(target, Item) and target.entry:
        _log_of(folder, target).bring_back(target.entry.key)
    else:
        decide(folder, target, set_aside=False, note="")


def set_board(
    folder: ServedFolder, item: Item, board: Board | Doubt, as_shown: Labels, confirmed: bool
) -> None:
    if item.entry:
        was_failing = bool(item.trial and item.trial.verdict in FAILING)
        _log_of(folder, item).amend(item.entry.key, as_written(board, as_shown), confirmed, was_failing)
    else:
        decide(folder, item, board=str(board), confirmed=confirmed and not item.has_image, set_aside=False)


def restore_first_reading(folder: ServedFolder, item: Item) -> None:
    if not item.entry:
        decide(folder, item, board="", confirmed=False)
    elif item.entry.first_reading:
        _log_of(folder, item).amend(item.entry.key, item.entry.first_reading, False, was_failing=False)


def decide(folder: ServedFolder, target: Item | File, **change: Any) -> None:
    items = folder.state().items
    file = target if isinstance(target, File) else target.file
    if file is None:
        raise AuditError(
            Message("page-goal-fixed", "that goal came with the command, so it cannot be changed here")
        )
    old, sha256 = items.decision(target), content_key(file.source.path)
    new = replace(old, file=file.name, sha256=sha256, copies=tuple(copy.name for copy in items.copies(file)))
    if isinstance(target, Item):
        first = old.first_reading or target.detail.first_reading or str(target.result)
        new = replace(new, first_reading=first)
        if target.part:
            key = part_key(target.found)
            alike = (part.place for part in items.parts(file) if part.key == key)
            new = replace(
                new, part=target.part, part_key=key, part_copies=tuple(sorted({*alike} - {target.part}))
            )
    store_for_choices(folder).decide(old, replace(new, **change))
    # A folder below may have been served by itself.
    below = file.source.folder
    if below and below != folder.path and old.says_something and (below / CORRECTIONS_NAME).exists():
        replace(folder.store, folder=below).decide(old, Decision())


def store_for_choices(folder: ServedFolder) -> Store:
    """The folder's store, told whether there is a deal yet. A board that may be the goal does not count."""
    state = folder.state()
    if state.audit is None:
        return folder.store
    items, left_out = state.items, state.readings.left_out
    trials, others = map(items.trial, range(len(state.audit))), map(left_out.reading, range(len(left_out)))
    has_deals = any(
        not (is_undecided(item, items) or (isinstance(item.result, Board) and is_in_order(item.result)))
        for item in chain(trials, map(items.item, others))
    )
    return replace(folder.store, before_trials=not has_deals)


def _log_of(folder: ServedFolder, item: Item) -> Logbook:
    assert item.file
    return store_for_choices(folder).log(item.file.source.path)
