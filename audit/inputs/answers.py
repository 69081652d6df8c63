"""Apply a person's answers to a file's readings, so that those no longer rest on a guess."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from operator import is_

from audit.inputs.pairs import as_deals, as_pairs
from audit.inputs.pictures import with_picture_confirmed
from audit.inputs.source import Source
from audit.messages import Message
from audit.puzzle.board import Board
from audit.readings.claims import Authority, GoalClaim
from audit.readings.flags import UNLABELLED, Flag
from audit.readings.found import Found, Reading, details_in, one_by_one, with_details
from audit.readings.values import Detail, Guess, renamed


def with_its_file(flag: Flag, names: Collection[str]) -> Flag:
    """Limit a flag such as `app.log=rejected` to that file, if there is an input of that name."""
    for mark in re.finditer("=", flag.value if flag.file is None else ""):
        if (file := flag.value[: mark.start()]) in names:
            return Flag(flag.name, flag.value[mark.end() :], file)
    return flag


def answered(source: Source, contents: list[Found], flags: Sequence[Flag], used: set[Flag]) -> list[Found]:
    """A file's contents with the flags applied. The flags that took effect are added to `used`."""
    for flag in flags:
        if flag.name == "exact":
            contents = [with_details(found, _as_exact) for found in contents]
        elif flag.name == "pairs" and source.kind == "typed":
            contents = as_pairs(contents) if flag.value == "yes" else as_deals(contents)
        elif flag.name == "picture":
            before, contents = contents, [with_picture_confirmed(found, flag.value) for found in contents]
            if all(map(is_, before, contents)):
                continue
        elif flag.name in ("count", "ignore"):
            before, contents = contents, _counted_or_ignored(source, contents, flag)
            if contents is before:
                continue
        used.add(flag)
    return contents


def unused(flag: Flag) -> Message:
    if flag.name == "picture":
        return Message("answer-no-picture", "--picture {name}: no picture has that name", name=flag.value)
    return Message(
        "answer-unused", "{flag}: no board has that label or source", flag=" ".join(flag.arguments)
    )


def with_given_blank(found: Found, goals: Sequence[GoalClaim]) -> Found:
    """Renumber a picture whose blank was only inferred, to match a goal that the user typed."""
    if not isinstance(found, Reading | GoalClaim) or not (inferred := found.detail.inferred_goal):
        return found
    typed = (
        claim.goal for claim in goals if claim.authority is not Authority.INPUT and not claim.detail.image
    )
    goal = next((goal for goal in typed if isinstance(goal, Board) and _can_number(goal, inferred)), None)
    if goal is None:
        return found
    numbers = dict(zip(inferred.tiles, goal.tiles, strict=True))
    detail = replace(found.detail, inferred_goal=None, guesses=found.detail.guesses - {Guess.BLANK})
    if isinstance(found, GoalClaim):
        return replace(found, goal=goal, detail=detail)
    return replace(found, result=renamed(found.result, numbers), detail=detail)


def _can_number(goal: Board, inferred: Board) -> bool:
    return goal.size == inferred.size and sorted(goal.tiles) == sorted(inferred.tiles)


def _as_exact(detail: Detail) -> Detail:
    guesses = detail.guesses - {Guess.BY_HAND, Guess.RETYPED}
    return replace(detail, guesses=guesses, working=None, exact=detail.read_by == "typed")


def _counted_or_ignored(source: Source, contents: list[Found], flag: Flag) -> list[Found]:
    """Apply --count or --ignore to the boards that it names. Return the same list if it names none."""
    change = _counted if flag.name == "count" else _ignored
    if flag.value.startswith(source.name):
        rows = one_by_one(contents)
        named = [
            isinstance(found, Reading | GoalClaim) and flag.value in (source.name, found.source)
            for found in rows
        ]
        if any(named):
            return [
                _changed(found, change) if is_named else found
                for found, is_named in zip(rows, named, strict=True)
            ]
    labels = _labels_named(flag.value, {detail.label for detail in details_in(contents)})
    if not labels:
        return contents
    return [
        with_details(found, lambda detail: change(detail) if detail.label in labels else detail)
        for found in contents
    ]


def _changed(found: Found, change: Callable[[Detail], Detail]) -> Found:
    """Apply a change to a board or a goal. A goal that is counted becomes a trial."""
    if not isinstance(found, GoalClaim):
        return with_details(found, change)
    if change is _ignored or isinstance(found.goal, str):
        return replace(found, detail=change(found.detail))
    return Reading(str(found.source), found.goal, replace(_counted(found.detail), recast=True))


def _counted(detail: Detail) -> Detail:
    return replace(detail, passed_over=False, guesses=detail.guesses - {Guess.DEAL})


def _ignored(detail: Detail) -> Detail:
    return replace(detail, set_aside=True, ignored=not detail.set_aside or detail.ignored)


def _labels_named(text: str, labels: Collection[str]) -> set[str]:
    """The labels that equal this text, ignoring case, or else those that contain its words."""
    words = {label: _words(label or UNLABELLED) for label in labels}
    wanted = _words(text)
    same = {label for label in labels if words[label] == wanted}
    return same or {label for label in labels if wanted.strip() and wanted in words[label]}


def _words(text: str) -> str:
    return " ".join(["", *re.findall(r"[^\W_]+", text.casefold()), ""])
