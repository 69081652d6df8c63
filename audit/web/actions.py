"""The table of the page's actions, and those that remove and restore things. Each is safe to repeat."""

from collections.abc import Callable

from audit.messages import Message
from audit.web import changes, goals
from audit.web.answers import answer_question, withdraw_answer
from audit.web.assembly import confirm_picture
from audit.web.board_actions import add_board, confirm_board, correct, restore_first_reading
from audit.web.folder import ServedFolder
from audit.web.forms import Answer, Form
from audit.web.goal_actions import make_goal, make_trial, set_goal, set_opening
from audit.web.items import File, Item
from audit.web.outcomes import title
from audit.web.outlines import clear_outlines, set_outline


def set_aside(folder: ServedFolder, form: Form) -> Answer:
    target = folder.state().items.find(form["key"])
    changes.set_aside(folder, target, form.get("note", ""))
    if isinstance(target, File) or (target.is_goal and not target.entry):
        goals.follow(folder, target)
    message = Message(
        "page-removed",
        "Removed {name}. The report lists it as set aside, and you can bring it back.",
        name=title(target),
    )
    return {"message": message}


def bring_back(folder: ServedFolder, form: Form) -> Answer:
    target = folder.state().items.find(form["key"])
    if isinstance(target, Item) and target.is_goal and target.entry:
        if target.detail.set_aside:
            make_goal(folder, form)
    else:
        changes.bring_back(folder, target)
        holders = (target.file, target.file and target.file.archive) if isinstance(target, Item) else ()
        for file in holders:  # it may be all that its file holds
            if file and len(file.others) == 1 and folder.state().items.decision(file).set_aside:
                changes.bring_back(folder, file)
        if isinstance(target, File) or (target.is_goal and target.detail.set_aside):
            goals.follow(folder, target)
    return {"message": Message("page-brought-back", "Brought back {name}.", name=title(target))}


ACTIONS: dict[str, Callable[[ServedFolder, Form], Answer]] = {
    action.__name__.replace("_", "-"): action
    for action in (
        *(add_board, confirm_board, correct, restore_first_reading),
        *(set_aside, bring_back, answer_question, withdraw_answer),
        *(set_goal, make_goal, make_trial, set_opening, confirm_picture),
        *(set_outline, clear_outlines),
    )
}
