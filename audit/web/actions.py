"""What the page can ask for, and the removing and bringing back of anything. Each is safe to repeat."""

from collections.abc import Callable

from audit.messages import Message
from audit.web import changes, goals
from audit.web.board_actions import add_board, confirm_board, correct, restore_first_reading
from audit.web.folder import Folder
from audit.web.forms import Answer, Form, entry_named, item_named
from audit.web.goal_actions import make_goal, make_trial, remove_goal, set_goal
from audit.web.items import File, Item
from audit.web.outcomes import (
    title,
)
from audit.web.outlines import clear_outlines, set_outline


def set_aside(folder: Folder, form: Form) -> Answer:
    return _remove(folder, folder.state().items.find(form["key"]), form.get("note", ""))


def undo_board(folder: Folder, form: Form) -> Answer:
    return _remove(folder, entry_named(folder, form))


def _remove(folder: Folder, target: Item | File, note: str = "") -> Answer:
    goals.forget_rows(folder, target)
    changes.set_aside(folder, target, note)
    message = Message(
        "page-removed",
        "Removed {name}. The report lists it as set aside, and you can bring it back.",
        name=title(target),
    )
    return {"message": message}


def bring_back(folder: Folder, form: Form) -> Answer:
    target = folder.state().items.find(form["key"])
    if isinstance(target, File):
        changes.bring_back(folder, target)
        goals.choose_from(folder, target)
    elif target.is_goal and target.entry:
        if target.detail.set_aside:
            make_goal(folder, form)
    else:
        changes.bring_back(folder, target)
        for file in (target.file, target.file and target.file.archive):  # it may be all that its file holds
            if file and len(file.others) == 1 and folder.state().items.decision(file).set_aside:
                changes.bring_back(folder, file)
        if target.is_goal and target.file and target.detail.set_aside:
            goals.choose_from(folder, target.file, part=target.part if target.detail.recast else None)
    return {"message": Message("page-brought-back", "Brought back {name}.", name=title(target))}


def take_back(folder: Folder, form: Form) -> Answer:
    """Undo the latest decision about an image: first a setting aside, then a correction."""
    undo = bring_back if item_named(folder, form["key"]).detail.set_aside else restore_first_reading
    return undo(folder, form)


ACTIONS: dict[str, Callable[[Folder, Form], Answer]] = {
    action.__name__.replace("_", "-"): action
    for action in (
        *(add_board, confirm_board, undo_board, correct, restore_first_reading),
        *(set_aside, bring_back, take_back),
        *(set_goal, remove_goal, make_goal, make_trial),
        *(set_outline, clear_outlines),
    )
}
