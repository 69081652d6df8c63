"""Read the note that `capture` leaves beside its screenshots, for an audit of that folder."""

from collections.abc import Iterator
from pathlib import Path

from audit.inputs.capture_play import read_play
from audit.messages import Message, joined, quoted, sentences, verbatim
from audit.readings.claims import Authority, GoalClaim
from audit.readings.found import Observation, ObservationKind, Provenance
from audit.store.capture_note import CaptureNote, ClickPath
from audit.store.folder import Store

GOAL_ORIGINS = {
    "none": Message(
        "capture-goal-none",
        "No goal was captured: the page did not show the same named goal before each deal.",
    ),
    "named": Message(
        "capture-goal-named",
        "The goal is the board that the page opened on: a named goal, the same on several fresh loads.",
    ),
    "on-load": Message(
        "capture-goal-on-load", "The goal is the board that the page opened on, as --goal-on-load asked."
    ),
    "shown": Message(
        "capture-goal-shown",
        "The goal is the board that the game showed when its button for the goal was clicked.",
    ),
    "picture": Message(
        "capture-goal-picture",
        "The goal is the picture that the page loaded, showed whole, or declared a win at.",
    ),
}


def read_capture(path: Path) -> Iterator[GoalClaim | Observation | Provenance]:
    note = Store(path.parent).capture_note()
    yield Provenance(_origin(note))
    for click_path in note.click_paths:
        yield Provenance(_steps(click_path, alone=len(note.click_paths) == 1))
        if click_path.one_deal:
            only = Message(
                "capture-one-deal",
                "Every fresh start dealt the same board, so the verdict is on the only deal that was seen.",
            )
            yield Observation(ObservationKind.ONE_DEAL, click_path.size, only)
    if note.goal != "none" or not (note.given_goals or any(each.kind == "win" for each in note.played)):
        yield Provenance(GOAL_ORIGINS[note.goal])
    for given in note.given_goals:
        yield GoalClaim(f"{path.parent.name}/{path.name}", given.goal, given.size, Authority.CAPTURE)
    dealt = {click_path.size for click_path in note.click_paths}
    others = [click_path for click_path in note.other_sizes if click_path.size not in dealt]
    if others and (size := note.click_paths[0].size or others[0].size):
        flags = joined("; ", *(f"{click_path.size}: {click_path.flags}" for click_path in others))
        offered = Message(
            "capture-other-sizes",
            "The game offers other sizes, and a wrong check often hits only one width. To deal them: {flags}",
            flags=flags,
        )
        yield Observation(ObservationKind.OTHER_SIZES, size, offered)
    yield from read_play(note.played, path)


def _origin(note: CaptureNote) -> Message:
    when = (
        Message("capture-at", "at {time} UTC", time=note.started)
        if note.started == note.updated
        else Message("capture-from-to", "from {first} to {last} UTC", first=note.started, last=note.updated)
    )
    values = {"address": note.address, "when": when, "browser": note.browser}
    if note.sittings > 1:
        return Message(
            "capture-origin-sittings",
            "Captured from {address} {when}, in {sittings} sittings, with {browser}.",
            sittings=note.sittings,
            **values,
        )
    return Message("capture-origin", "Captured from {address} {when}, with {browser}.", **values)


def _steps(click_path: ClickPath, alone: bool) -> Message:
    then = Message("capture-then-clicking", ", then clicking ")
    if click_path.same_page and click_path.setup:
        how = Message(
            "capture-dealt-in-page-after",
            "After loading the page with fresh storage, then clicking {steps}, each board was dealt by "
            "clicking {step} in that same page.",
            steps=joined(then, *map(quoted, click_path.setup)),
            step=quoted(click_path.new_game),
        )
    elif click_path.same_page:
        how = Message(
            "capture-dealt-in-page",
            "After loading the page with fresh storage, each board was dealt by clicking {step} in that "
            "same page.",
            step=quoted(click_path.new_game),
        )
    elif click_path.steps:
        how = Message(
            "capture-dealt-by-clicks",
            "Each board was dealt by loading the page with fresh storage, then clicking {steps}.",
            steps=joined(then, *map(quoted, click_path.steps)),
        )
    else:
        how = Message("capture-dealt-by-load", "Each board was dealt by loading the page with fresh storage.")
    if click_path.found and click_path.steps:
        how = sentences(
            how, Message("capture-found-steps", "These steps were found by trying the page's controls.")
        )
    return how if alone else joined(": ", verbatim(click_path.size), how)
