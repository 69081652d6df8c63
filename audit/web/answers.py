"""The audit's open questions as buttons, whose answers the folder remembers."""

from collections.abc import Iterable, Iterator

from audit.analysis.questions import question
from audit.messages import Message
from audit.readings.flags import Flag
from audit.web import goals
from audit.web.folder import ServedFolder, State
from audit.web.forms import Answer, Form, goals_in
from audit.web.goal_actions import make_goal, make_trial
from audit.web.items import hashed


def buttons(state: State, asked: question.Question) -> Iterator[tuple[str, Message, list[Flag]]]:
    """Each answer's key, words and flags. A board in the log is confirmed by its second look alone."""
    logs = {source.name for source in state.sources.found if source.path == state.log}
    for answer in asked.answers:
        if flags := [flag for flag in answer.flags if flag.name != "exact" or flag.file not in logs]:
            yield hashed(repr(flags)), answer.message, flags


def by_key(answers: Iterable[Flag]) -> dict[str, Flag]:
    return {hashed(repr(flag)): flag for flag in answers}


def answer_question(folder: ServedFolder, form: Form) -> Answer:
    state = folder.state()
    offered = (
        each for asked in (state.audit.questions if state.audit else ()) for each in buttons(state, asked)
    )
    flags = next((flags for key, _, flags in offered if key == form["answer"]), None)
    if flags is None:
        return {"message": Message("page-question-gone", "That question is no longer open.")}
    keys = {str(item.found.source): item.key for item in state.items.goals}
    if all(flag.value in keys for flag in flags):  # it says what a board that was taken for the goal is
        for flag in flags:
            (make_goal if flag.name == "goal" else make_trial)(folder, {"key": keys[flag.value]})
    elif all(flag.file is None for flag in flags):
        goals.choose(folder, [claim for flag in flags for claim in goals_in(folder, flag.value, None)])
    else:  # a source begins with the folder's name, which may change
        folder.store.answer([flag.moved(str(flag.file), str(flag.file).partition("/")[2]) for flag in flags])
    return {"message": Message("page-answer-saved", "The answer is saved with this folder.")}


def withdraw_answer(folder: ServedFolder, form: Form) -> Answer:
    if flag := by_key(folder.store.corrections().answers).get(form["answer"]):
        folder.store.answer([flag], withdrawn=True)
    return {"message": Message("page-answer-withdrawn", "That answer is taken back.")}
