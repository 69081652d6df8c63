"""What the page can ask for. Each action changes the folder's files, and answers with a sentence."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, replace
from datetime import datetime
from typing import Any

from audit.analysis.goals import check_goals_were_read
from audit.analysis.result import Trial
from audit.analysis.verdicts import Verdict
from audit.errors import AuditError
from audit.inputs.corrections import Decision
from audit.inputs.decided import exactly_as_written
from audit.logbook.logbook import Entry, Logbook
from audit.logbook.second_look import (
    TYPOS,
    judge_reading,
    judge_typed,
    needs_second_look,
    settle,
    why_look_again,
)
from audit.phrases import sentence
from audit.readings.values import Authority, Detail, Reading, StatedGoal
from audit.report.one_board import verdict_line
from audit.typed.goal_text import goal_text, stated_goals
from audit.web.folder import LOG_NAME, Folder
from audit.web.uploads import save_upload

Form = Mapping[str, str]
Answer = dict[str, Any]


def upload(folder: Folder, name: str, data: bytes, as_goal: bool) -> Answer:
    path, is_new = save_upload(folder, name, data, as_goal)
    if not is_new:
        return {"message": f"That is the same as {path.name}, so it was not added again.", "problem": True}
    state = folder.state()
    trials = (
        state.audit.trial(at)
        for at, detail in enumerate(state.readings.details)
        if state.audit and detail.image == path
    )
    verdict = "".join(
        f" {verdict_line(trial)}" if trial.working else " It needs your eye." for trial in trials
    )
    return {"message": f"Saved as {path.name}.{verdict}", "key": folder.key_of(path)}


def add_board(folder: Folder, form: Form) -> Answer:
    trial = _typed(folder, form["board"])
    entry = _log(folder).add(str(trial.result))
    if not needs_second_look(trial):
        return {"message": f"Recorded {trial.result}. {verdict_line(trial)}", "entry": asdict(entry)}
    return {"message": why_look_again(trial), "entry": asdict(entry), "typings": entry.board}


def confirm_board(folder: Folder, form: Form) -> Answer:
    earlier = form["typings"].split("\n")
    again = _typed(folder, form["again"])
    outcome = settle([_typed(folder, text) for text in earlier], again, form["top_right"])
    entry = Entry(form["trial"], form["board"])
    if not outcome.kept:
        typings = "\n".join([*earlier, str(again.result)])
        return {"message": outcome.message, "entry": asdict(entry), "typings": typings, "problem": True}
    entry = _log(folder).amend(entry, str(outcome.kept.result), outcome.confirmed)
    return {"message": f"{outcome.message} {verdict_line(outcome.kept)}", "entry": asdict(entry)}


def undo_board(folder: Folder, form: Form) -> Answer:
    _log(folder).remove(Entry(form["trial"], form["board"]))
    return {"message": f"Removed {form['board']}."}


def set_goal(folder: Folder, form: Form) -> Answer:
    stated = [
        replace(goal, authority=Authority.PAGE)
        for goal in stated_goals(form["goal"], "the goal", folder.request.size)
    ]
    try:
        check_goals_were_read(stated, ())
    except AuditError as error:
        raise AuditError(str(error).removeprefix("the goal: ")) from error
    sizes = {goal.size for goal in stated}
    with folder.editing_corrections() as corrections:
        kept = [
            text
            for text in corrections.goals
            if None not in sizes and stated_goals(text, "")[0].size not in sizes
        ]
        corrections.goals = [*kept, *map(goal_text, stated)]
    return {"message": "The goal is set."}


def remove_goal(folder: Folder, form: Form) -> Answer:
    with folder.editing_corrections() as corrections:
        corrections.goals = [
            text for text in corrections.goals if goal_text(stated_goals(text, "")[0]) != form["goal"]
        ]
    return {"message": "That goal is removed."}


def correct(folder: Folder, form: Form) -> Answer:
    image, state = folder.image(form["key"]), folder.state()
    result = exactly_as_written(form["board"])
    is_goal = any(goal.detail.image == image.detail.image for goal in state.readings.goals)
    goals = state.readings.goals if state.audit and not is_goal else []
    trial = judge_reading(Reading(image.source, result, Detail(confirmed=True)), goals)
    if is_goal:
        check_goals_were_read([StatedGoal(image.source, result, authority=Authority.PAGE)], ())
    elif trial.verdict in TYPOS:
        raise AuditError(trial.reason)
    elif trial.verdict is Verdict.MALFORMED and not form.get("impossible"):
        return {"message": sentence(f"not saved: {trial.reason}"), "problem": True, "impossible": True}
    _decide(folder, form["key"], lambda old: replace(old, board=str(result), set_aside=False))
    return {"message": f"{image.source} is now {result}." + ("" if is_goal else f" {verdict_line(trial)}")}


def set_aside(folder: Folder, form: Form) -> Answer:
    name = _decide(
        folder, form["key"], lambda old: replace(old, set_aside=True, note=form.get("note", "")[:500])
    )
    return {"message": f"{name} is set aside. The report still lists it."}


def take_back(folder: Folder, form: Form) -> Answer:
    """Undo the latest decision about an image: first a setting aside, then a correction."""

    def undone(old: Decision) -> Decision:
        return replace(old, set_aside=False, note="") if old.set_aside else replace(old, board="")

    return {"message": f"The decision about {_decide(folder, form['key'], undone)} is taken back."}


ACTIONS: dict[str, Callable[[Folder, Form], Answer]] = {
    action.__name__.replace("_", "-"): action
    for action in (add_board, confirm_board, undo_board, set_goal, remove_goal, correct, set_aside, take_back)
}


def _decide(folder: Folder, key: str, change: Callable[[Decision], Decision]) -> str:
    image = folder.image(key)
    with folder.editing_corrections() as corrections:
        first = Decision(first_reading=image.detail.first_reading or str(image.result))
        decision = change(corrections.images.pop(key, first))
        if decision.board or decision.set_aside:
            time = datetime.now().isoformat(" ", "seconds")
            corrections.images[key] = replace(decision, file=image.source, time=time)
    return image.source


def _typed(folder: Folder, text: str) -> Trial:
    state = folder.state()
    if state.audit is None:
        raise AuditError(f"not recorded; first mend this: {state.error}")
    trial = judge_typed(text, state.readings.goals, folder.request.size)
    if trial.verdict in TYPOS:
        raise AuditError(f"not recorded: {trial.reason}")
    return trial


def _log(folder: Folder) -> Logbook:
    return Logbook(folder.inside(LOG_NAME))
