"""Type a board, take its second look, or correct any board."""

import re

from audit.analysis.result import Trial
from audit.analysis.verdicts import Verdict
from audit.messages import AuditError, Message, sentences
from audit.pipeline.judge import FAILING, TYPOS, as_written
from audit.pipeline.second_look import ANOTHER_DEAL, is_another_deal, settle, why_look_again
from audit.puzzle.board import Board, Size
from audit.readings.claims import GoalClaim
from audit.readings.values import Detail, Doubt
from audit.typed import exactly_as_written, normalise
from audit.web import changes, goals
from audit.web.folder import ServedFolder
from audit.web.forms import Answer, Form, goals_in, item_named
from audit.web.items import Item
from audit.web.outcomes import (
    GOAL_SET,
    IS_IT_THE_GOAL,
    may_be_the_goal,
    outcome,
    title,
)

_ID = re.compile(r"k[0-9a-z]{1,40}")


def add_board(folder: ServedFolder, form: Form) -> Answer:
    return _recorded(folder, _typed(folder, form["board"]), form.get("id", ""))


def confirm_board(folder: ServedFolder, form: Form) -> Answer:
    item, texts = item_named(folder, form["key"]), form["typings"].split("\n")
    earlier, again = [*map(folder.judge().typed, texts)], _typed(folder, form["board"], item.size)
    if is_another_deal(earlier, again):
        answer = _recorded(folder, again, form.get("id", ""))
        return answer | {"message": sentences(ANOTHER_DEAL, answer["message"])}
    result = settle(earlier, again, form["top_right"])
    if not result.kept:
        once_more = Message("page-look-once-more", "Take the second look once more.")
        look = {"key": item.key, "typings": "\n".join([*texts, _text(again)])}
        return {"look": look, "message": sentences(result.message, once_more), "problem": True}
    changes.set_board(folder, item, result.kept.result, result.kept.detail.as_shown, result.confirmed)
    item = item_named(folder, item.key)
    return {"key": item.key, "message": sentences(result.message, outcome(item))}


def correct(folder: ServedFolder, form: Form) -> Answer:
    item = item_named(folder, form["key"])
    if item.is_goal and item.entry:
        assert isinstance(item.found, GoalClaim)
        goals.change_row(folder, item, goals_in(folder, form["board"], item.found.size))
        return {"message": GOAL_SET}
    if item.has_image and item.trial and item.trial.goals and item.trial.goals.picture:
        raise AuditError(
            Message(
                "page-picture-first", "not saved: make the picture whole first, since that numbers its pieces"
            )
        )
    if item.has_image:
        result, as_shown = _as_seen(item, form["board"]), item.detail.as_shown
    else:
        typed = _typed(folder, form["board"], item.size)
        result, as_shown = typed.result, typed.detail.as_shown
    trial = folder.judge().reading(result, Detail(confirmed=True))
    if item.is_goal:
        goals.check(folder, [GoalClaim("", result, result.size)])
    elif trial.verdict in TYPOS and not isinstance(result, Board):
        raise AuditError(trial.reason)
    if question := _question_before_saving(item, trial, form):
        return question

    now = Message(
        "page-corrected", "Saved {name} as {board}.", name=title(item), board=as_written(result, as_shown)
    )
    if item.has_image or str(result) != str(item.result):
        changes.set_board(folder, item, result, as_shown, confirmed=False)
    if item.is_goal:
        goals.follow(folder, item)
        return {"message": now}
    if item.has_image:
        return {"message": sentences(now, outcome(item_named(folder, item.key)))}
    return _after_typing(folder, item.key, now)


def restore_first_reading(folder: ServedFolder, form: Form) -> Answer:
    item = item_named(folder, form["key"])
    changes.restore_first_reading(folder, item)
    if item.is_goal:
        goals.follow(folder, item)
    return {"message": Message("page-reverted", "Put back the first reading of {name}.", name=title(item))}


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
    own_goal = item.trial and item.trial.goal  # which, in a folder below, may not be the log's
    fits = isinstance(trial.result, Doubt) and own_goal and _tiles(trial.result) == _tiles(own_goal)
    is_impossible = trial.verdict is Verdict.MALFORMED and not fits
    if is_impossible and item.has_image and not item.is_goal and not form.get("impossible"):
        message = sentences(Message("page-not-saved", "not saved: {cause}", cause=trial.reason))
        return {"message": message, "problem": True, "ask": "impossible"}
    return None


def _recorded(folder: ServedFolder, trial: Trial, key: str) -> Answer:
    entry = folder.store.log().add(_text(trial), key=key if _ID.fullmatch(key) else "")
    recorded = Message("page-recorded", "Recorded {board}.", board=entry.board)
    return _after_typing(folder, entry.key, recorded) | {"added": True}


def _after_typing(folder: ServedFolder, key: str, done: Message) -> Answer:
    item = item_named(folder, key)
    if may_be_the_goal(item, folder.state().items):
        return {"key": item.key, "message": sentences(done, outcome(item), IS_IT_THE_GOAL)}
    if item.trial and not item.detail.confirmed:
        trial = folder.judge().typed(_text(item.trial).replace("?", ""))
        if trial.verdict in FAILING:
            offer = Message("page-look-when-ready", "Take its second look while the game still shows it.")
            return {"key": item.key, "message": sentences(why_look_again(trial), offer), "warning": True}
    return {"key": item.key, "message": sentences(done, outcome(item))}


def _tiles(result: Board | Doubt) -> list[str]:
    return sorted(re.findall(r"\d+", str(result)))


def _text(trial: Trial) -> str:
    return as_written(trial.result, trial.detail.as_shown)


def _typed(folder: ServedFolder, text: str, shape: Size | None = None) -> Trial:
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
    """Parse a correction typed in the labels that an image shows. One line takes the card's shape."""
    if labels := {label.casefold(): str(tile) for tile, label in enumerate(item.detail.as_shown, start=1)}:
        text = re.sub(r"[^\s,、・/]+", lambda word: labels.get(word[0].casefold(), word[0]), normalise(text))
    return exactly_as_written(text, item.size)
