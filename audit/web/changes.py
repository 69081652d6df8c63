"""Write a person's change to where it is kept: a log's own row, or `corrections.json` for any other file.

Each change states how a thing is to be, and never a step from how it was, so it is safe to repeat.
"""

from dataclasses import replace
from datetime import datetime
from typing import Any

from audit.inputs.decided import part_key
from audit.messages import AuditError, Message
from audit.pipeline.judge import FAILING, as_written
from audit.puzzle.board import Board
from audit.readings.values import Doubt, Labels
from audit.store.corrections import CORRECTIONS_NAME, editing_corrections
from audit.store.log import Logbook
from audit.store.stamps import content_key
from audit.web.folder import Folder
from audit.web.items import File, Item

_LONGEST_NOTE = 500


def set_aside(folder: Folder, target: Item | File, note: str = "") -> None:
    if isinstance(target, Item) and target.entry:
        _log_of(folder, target).remove(target.entry.key, note[:_LONGEST_NOTE])
    else:
        decide(folder, target, set_aside=True, **({"note": note[:_LONGEST_NOTE]} if note else {}))


def bring_back(folder: Folder, target: Item | File) -> None:
    if isinstance(target, Item) and target.entry:
        _log_of(folder, target).bring_back(target.entry.key)
    else:
        decide(folder, target, set_aside=False, note="")


def set_board(folder: Folder, item: Item, board: Board | Doubt, as_shown: Labels, confirmed: bool) -> None:
    if item.entry:
        was_failing = bool(item.trial and item.trial.verdict in FAILING)
        _log_of(folder, item).amend(item.entry.key, as_written(board, as_shown), confirmed, was_failing)
    else:
        decide(folder, item, board=str(board), confirmed=confirmed and not item.has_image, set_aside=False)


def restore_first_reading(folder: Folder, item: Item) -> None:
    if not item.entry:
        decide(folder, item, board="", confirmed=False)
    elif item.entry.first_reading:
        _log_of(folder, item).amend(item.entry.key, item.entry.first_reading, False, was_failing=False)


def decide(folder: Folder, target: Item | File, **change: Any) -> None:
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
            alike = (part for part, other in items.part_keys(file).items() if other == key)
            new = replace(
                new, part=target.part, part_key=key, part_copies=tuple(sorted({*alike} - {target.part}))
            )
    new = replace(new, **change, time=datetime.now().isoformat(" ", "seconds"))
    with editing_corrections(folder.inside(CORRECTIONS_NAME).parent) as corrections:
        kept = [decision for decision in corrections.decisions if decision != old]
        if "board" in change and not new.part:  # one image has one reading, whichever copy was mended
            kept = [
                replace(each, board="") if (each.sha256, each.part) == (sha256, "") else each for each in kept
            ]
        corrections.decisions = [decision for decision in (*kept, new) if decision.says_something]
    # A folder below may have been served by itself.
    if file.source.folder and file.source.folder != folder.path and old.says_something:
        below = folder.inside(f"{file.source.folder.relative_to(folder.path)}/{CORRECTIONS_NAME}")
        if below.exists():
            with editing_corrections(below.parent) as corrections:
                corrections.decisions = [decision for decision in corrections.decisions if decision != old]


def _log_of(folder: Folder, item: Item) -> Logbook:
    assert item.file
    return folder.log(item.file.source.path)
