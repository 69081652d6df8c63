"""Set the goal, or say whether a board is the goal or a trial."""

from audit.messages import Message, sentences
from audit.pipeline.goal_choice import is_shuffled, move_old_goals
from audit.puzzle.board import Size
from audit.readings.values import Doubt, StatedGoal
from audit.store.corrections import GOAL, TRIAL
from audit.typed import goal_text
from audit.web import changes, goals
from audit.web.folder import Folder
from audit.web.forms import Answer, Form, goals_in, item_named
from audit.web.outcomes import (
    GOAL_SET,
    IS_IT_REALLY_THE_GOAL,
    outcome,
)


def set_goal(folder: Folder, form: Form) -> Answer:
    stated = goals_in(folder, form["goal"], Size.parse(form["size"]) if form.get("size") else None)
    goals.check(folder, stated)
    if form.get("ask") and not form.get("sure") and any(map(is_shuffled, stated)):
        return {"message": IS_IT_REALLY_THE_GOAL, "problem": True, "ask": "sure"}
    goals.choose(folder, stated, also=bool(form.get("also")))
    return {"message": GOAL_SET}


def remove_goal(folder: Folder, form: Form) -> Answer:
    move_old_goals(folder.log())
    for item in folder.state().items.goals:
        if item.entry and isinstance(item.found, StatedGoal) and goal_text(item.found) == form["goal"]:
            changes.set_aside(folder, item)
    return {"message": Message("page-goal-removed", "That goal is removed.")}


def make_goal(folder: Folder, form: Form) -> Answer:
    item, also = item_named(folder, form["key"]), bool(form.get("also"))
    result = item.result
    stated = item.found if isinstance(item.found, StatedGoal) else StatedGoal("", result, item.size)
    if item.entry:
        goals.choose(folder, [stated], also)
        if not item.is_goal:
            changes.set_aside(folder, item)
        return {"message": GOAL_SET}
    if not isinstance(result, Doubt):
        goals.check(folder, [stated], also)
    changes.decide(folder, item, role=GOAL, set_aside=False, note="")
    if item.file:
        goals.choose_from(folder, item.file, also, item.part)
    return {"message": sentences(outcome(item_named(folder, item.key)))}


def make_trial(folder: Folder, form: Form) -> Answer:
    item = item_named(folder, form["key"])
    goals.forget_rows(folder, item)
    changes.decide(folder, item, role=TRIAL, set_aside=False)
    message = Message("page-made-a-trial", "Made {name} a trial.", name=item.name)
    return {"message": sentences(message, outcome(item_named(folder, item.key)))}
