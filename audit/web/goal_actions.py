"""Set the goal, or say whether a board is the goal or a trial."""

from audit.messages import Message, sentences
from audit.puzzle.board import Size
from audit.readings.claims import GoalClaim
from audit.readings.values import Doubt
from audit.store.corrections import GOAL, TRIAL
from audit.web import changes, goals
from audit.web.folder import ServedFolder
from audit.web.forms import Answer, Form, goals_in, item_named
from audit.web.items import File
from audit.web.outcomes import GOAL_SET, IS_IT_REALLY_THE_GOAL, file_outcome, outcome


def set_goal(folder: ServedFolder, form: Form) -> Answer:
    stated = goals_in(folder, form["goal"], Size.parse(form["size"]) if form.get("size") else None)
    goals.check(folder, stated)
    if not form.get("sure") and any(goal.is_shuffled for goal in stated):
        return {"message": IS_IT_REALLY_THE_GOAL, "problem": True, "ask": "sure"}
    goals.choose(folder, stated, also=bool(form.get("also")))
    return {"message": GOAL_SET}


def make_goal(folder: ServedFolder, form: Form) -> Answer:
    item, also = item_named(folder, form["key"]), bool(form.get("also"))
    result = item.result
    stated = item.found if isinstance(item.found, GoalClaim) else GoalClaim("", result, item.size)
    if item.entry:
        goals.choose(folder, [stated], also)
        if not item.is_goal:
            changes.set_aside(folder, item)
        return {"message": GOAL_SET}
    if not isinstance(result, Doubt):
        goals.check(folder, [stated])
    changes.decide(folder, item, role=GOAL, set_aside=False, note="")
    goals.follow(folder, item, also)
    return {"message": sentences(outcome(item_named(folder, item.key)))}


def set_opening(folder: ServedFolder, form: Form) -> Answer:
    """Say whether a recording opens on its goal."""
    changes.decide(folder, folder.state().items.find(form["key"]), goal_on_load=bool(form.get("on_goal")))
    items = folder.state().items
    file = items.find(form["key"])
    return {"message": file_outcome(file, items)[0] if isinstance(file, File) else outcome(file)}


def make_trial(folder: ServedFolder, form: Form) -> Answer:
    item = item_named(folder, form["key"])
    changes.decide(folder, item, role=TRIAL, set_aside=False)
    goals.follow(folder, item)
    message = Message("page-made-a-trial", "Made {name} a trial.", name=item.name)
    return {"message": sentences(message, outcome(item_named(folder, item.key)))}
