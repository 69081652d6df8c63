"""What the page can ask for. Each action changes the folder's files, and is safe to repeat."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from audit.analysis.result import Trial
from audit.analysis.verdicts import Verdict
from audit.errors import AuditError
from audit.inputs.corrections import GOAL, TRIAL
from audit.logbook.goals import is_shuffled, move_old_goals
from audit.logbook.judge import FAILING, TYPOS, as_written
from audit.logbook.second_look import settle, why_look_again
from audit.messages import Message, sentences
from audit.puzzle.board import Board, Size
from audit.readings.values import Detail, Doubt, StatedGoal
from audit.typed import exactly_as_written, goal_text, normalise, stated_goals
from audit.web import changes, goals
from audit.web.cards import (
    IS_IT_REALLY_THE_GOAL,
    IS_IT_THE_GOAL,
    may_be_the_goal,
    outcome,
    second_look,
    title,
)
from audit.web.folder import Folder
from audit.web.items import File, Item
from audit.web.outlines import clear_outlines, set_outline

Form = Mapping[str, str]
Answer = dict[str, Any]

_ID = re.compile(r"k[0-9a-z]{1,40}")


def add_board(folder: Folder, form: Form) -> Answer:
    trial = _typed(folder, form["board"])
    key = form.get("id", "")
    entry = folder.log().add(_text(trial), key=key if _ID.fullmatch(key) else "")
    recorded = Message("page-recorded", "Recorded {board}.", board=entry.board)
    return _after_typing(folder, entry.key, recorded)


def confirm_board(folder: Folder, form: Form) -> Answer:
    item = _entry(folder, form)
    earlier, shape = form["typings"].split("\n"), item.size
    again = _typed(folder, form["again"], shape)
    result = settle([folder.judge().typed(text) for text in earlier], again, form["top_right"])
    if not result.kept:
        typings = "\n".join([*earlier, _text(again)])
        return {**_about(item), **_look(item, typings), "message": result.message, "problem": True}
    changes.set_board(folder, item, result.kept.result, result.kept.detail.as_shown, result.confirmed)
    item = _item(folder, item.key)
    return {**_about(item), "message": sentences(result.message, outcome(item))}


def correct(folder: Folder, form: Form) -> Answer:
    item = _item(folder, form["key"])
    if item.is_goal and item.entry:
        assert isinstance(item.found, StatedGoal)
        goals.change_row(folder, item, _stated(folder, form["board"], item.found.size))
        return {"message": _GOAL_SET}
    if item.has_image:
        result, as_shown = _as_seen(item, form["board"]), item.detail.as_shown
    else:
        typed = _typed(folder, form["board"], item.size)
        result, as_shown = typed.result, typed.detail.as_shown
    trial = folder.judge().reading(result, Detail(confirmed=True))
    if item.is_goal:
        goals.check(folder, [StatedGoal("", result, result.size)])
    elif trial.verdict in TYPOS and not isinstance(result, Board):
        raise AuditError(trial.reason)
    if question := _question_before_saving(item, trial, form):
        return question

    now = Message(
        "page-corrected", "{name} is now {board}.", name=title(item), board=as_written(result, as_shown)
    )
    if item.is_goal:
        goals.forget_rows(folder, item)
    if item.has_image or str(result) != str(item.result):
        changes.set_board(folder, item, result, as_shown, confirmed=False)
    if item.is_goal and item.file:
        goals.choose_from(folder, item.file, part=item.part)
        return {"message": now}
    if item.has_image:
        return {"message": sentences(now, outcome(_item(folder, item.key)))}
    return _after_typing(folder, item.key, now)


def _question_before_saving(item: Item, trial: Trial, form: Form) -> Answer | None:
    before, after = item.size, trial.result.size
    if before and after != before and not (form.get("resize") or form.get("impossible")):
        message = Message(
            "page-other-size",
            "Not saved: that board is {after}, and this one was {before}.",
            after=after,
            before=before,
        )
        return {"message": message, "problem": True, "ask": "resize"}
    if (
        trial.verdict is Verdict.MALFORMED
        and item.has_image
        and not item.is_goal
        and not form.get("impossible")
    ):
        message = sentences(Message("page-not-saved", "not saved: {cause}", cause=trial.reason))
        return {"message": message, "problem": True, "ask": "impossible", "impossible": True}
    return None


def restore_first_reading(folder: Folder, form: Form) -> Answer:
    item = _item(folder, form["key"])
    goals.forget_rows(folder, item)
    changes.restore_first_reading(folder, item)
    if item.is_goal and item.file:
        goals.choose_from(folder, item.file, part=item.part)
    return {"message": Message("page-reverted", "{name} is as it was first read.", name=title(item))}


def set_aside(folder: Folder, form: Form) -> Answer:
    return _remove(folder, folder.state().items.find(form["key"]), form.get("note", ""))


def undo_board(folder: Folder, form: Form) -> Answer:
    return _remove(folder, _entry(folder, form))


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
    elif target.is_goal:
        if target.detail.set_aside:
            make_goal(folder, form)
    else:
        changes.bring_back(folder, target)
        for file in (target.file, target.file and target.file.archive):  # it may be all that its file holds
            if file and len(file.others) == 1 and folder.state().items.decision(file).set_aside:
                changes.bring_back(folder, file)
    return {"message": Message("page-brought-back", "{name} is back.", name=title(target))}


def take_back(folder: Folder, form: Form) -> Answer:
    """Undo the latest decision about an image: first a setting aside, then a correction."""
    return (bring_back if _item(folder, form["key"]).detail.set_aside else restore_first_reading)(
        folder, form
    )


_GOAL_SET = Message("page-goal-set", "The goal is set.")


def set_goal(folder: Folder, form: Form) -> Answer:
    stated = _stated(folder, form["goal"], Size.parse(form["size"]) if form.get("size") else None)
    goals.check(folder, stated)
    if form.get("ask") and not form.get("sure") and any(map(is_shuffled, stated)):
        return {"message": IS_IT_REALLY_THE_GOAL, "problem": True, "ask": "sure"}
    goals.choose(folder, stated, also=bool(form.get("also")))
    return {"message": _GOAL_SET}


def remove_goal(folder: Folder, form: Form) -> Answer:
    move_old_goals(folder.log())
    for item in folder.state().items.goals:
        if item.entry and isinstance(item.found, StatedGoal) and goal_text(item.found) == form["goal"]:
            changes.set_aside(folder, item)
    return {"message": Message("page-goal-removed", "That goal is removed.")}


def make_goal(folder: Folder, form: Form) -> Answer:
    item, also = _item(folder, form["key"]), bool(form.get("also"))
    result = item.result
    stated = item.found if isinstance(item.found, StatedGoal) else StatedGoal("", result, item.size)
    if item.entry:
        goals.choose(folder, [stated], also)
        if not item.is_goal:
            changes.set_aside(folder, item)
        return {"message": _GOAL_SET}
    if not isinstance(result, Doubt):
        goals.check(folder, [stated], also)
    changes.decide(folder, item, role=GOAL, set_aside=False, note="")
    if item.file:
        goals.choose_from(folder, item.file, also, item.part)
    return {"message": sentences(outcome(_item(folder, item.key)))}


def make_trial(folder: Folder, form: Form) -> Answer:
    item = _item(folder, form["key"])
    goals.forget_rows(folder, item)
    changes.decide(folder, item, role=TRIAL, set_aside=False)
    message = Message("page-made-a-trial", "{name} is a trial.", name=item.name)
    return {"message": sentences(message, outcome(_item(folder, item.key)))}


ACTIONS: dict[str, Callable[[Folder, Form], Answer]] = {
    action.__name__.replace("_", "-"): action
    for action in (
        *(add_board, confirm_board, undo_board, correct, restore_first_reading),
        *(set_aside, bring_back, take_back),
        *(set_goal, remove_goal, make_goal, make_trial),
        *(set_outline, clear_outlines),
    )
}


def _after_typing(folder: Folder, key: str, done: Message) -> Answer:
    item = _item(folder, key)
    if may_be_the_goal(item, folder.state().items):
        return {**_about(item), "message": sentences(done, outcome(item), IS_IT_THE_GOAL)}
    if item.trial and not item.detail.confirmed:
        trial = folder.judge().typed(_text(item.trial).replace("?", ""))
        if trial.verdict in FAILING:
            return {**_about(item), **_look(item, _text(trial)), "message": why_look_again(trial)}
    return {**_about(item), "message": sentences(done, outcome(item))}


def _about(item: Item) -> Answer:
    return {
        "key": item.key,
        **({"entry": {"trial": item.entry.trial, "board": item.entry.board}} if item.entry else {}),
    }


def _look(item: Item, typings: str) -> Answer:
    return {"typings": typings, "look": second_look(item, typings)}


def _item(folder: Folder, key: str) -> Item:
    state = folder.state()
    if state.audit is None and state.error and not state.readings.goals:
        raise AuditError(state.error)
    return state.items.find_item(key)


def _entry(folder: Folder, form: Form) -> Item:
    """By its key, or by its number and its board."""
    if "key" in form:
        return _item(folder, form["key"])
    wanted = form["trial"], form["board"]
    rows = [entry for entry in folder.log().entries() if (entry.trial, entry.board) == wanted]
    return _item(folder, max(reversed(rows), key=lambda entry: not entry.set_aside).key if rows else "")


def _stated(folder: Folder, text: str, size: Size | None) -> list[StatedGoal]:
    """`size` limits a name to it, and shapes a board that is typed on one line."""
    return [
        replace(goal, size=goal.size or size) if isinstance(goal.goal, str) else goal
        for goal in stated_goals(text, "", size or folder.request.size, folder.request.blank)
    ]


def _text(trial: Trial) -> str:
    return as_written(trial.result, trial.detail.as_shown)


def _typed(folder: Folder, text: str, shape: Size | None = None) -> Trial:
    state = folder.state()
    if state.audit is None:
        raise AuditError(
            Message("page-mend-first", "not recorded; first mend this: {cause}", cause=state.error)
        )
    trial = folder.judge().typed(text, shape=shape)
    if trial.verdict in TYPOS:
        raise AuditError(Message("page-not-recorded", "not recorded: {cause}", cause=trial.reason))
    return trial


def _as_seen(item: Item, text: str) -> Board | Doubt:
    """A correction of an image, in the labels that its tiles show. On one line, it takes the card's shape."""
    if labels := {label.casefold(): str(tile) for tile, label in enumerate(item.detail.as_shown, start=1)}:
        text = re.sub(r"[^\s,、・/]+", lambda word: labels.get(word[0].casefold(), word[0]), normalise(text))
    return exactly_as_written(text, item.size)
