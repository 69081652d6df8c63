"""A trial or a goal as the HTML shows it: its screenshot, its board, and the words beside them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from audit.analysis.changes import Change, SetAside
from audit.analysis.result import Trial
from audit.goals.unread import goal_fault
from audit.goals.winning import Goals, was_altered
from audit.messages import Message, joined, sentence, verbatim
from audit.puzzle.board import Board
from audit.puzzle.goals import goal_name, goal_title
from audit.puzzle.working import rule_for
from audit.readings.claims import GoalClaim
from audit.readings.collection import Readings
from audit.readings.found import Reading
from audit.readings.values import TYPED, Detail, Doubt, Labels
from audit.report.drawing import labels

if TYPE_CHECKING:
    from audit.report.board_images import BoardImages

_MOST_CELLS_DRAWN = 144
_NOT_SHOWN = Message(
    "card-not-shown",
    "The image is left out: no board of this game was made out in it, and it may be private.",
)
_CELLS_HIDDEN = Message(
    "card-cells-hidden",
    "A striped cell is hidden: it looks like none of the game's tiles, and may be private.",
)


@dataclass(frozen=True)
class Cell:
    label: str
    doubtful: bool = False
    share: int | None = None  # of the inversions
    piece: str = ""  # the address of its picture, on the page


@dataclass(frozen=True)
class Figure:
    uri: str
    caption: Message | None = None


@dataclass(frozen=True)
class Card:
    title: Message | str
    grid: Sequence[Sequence[Cell]]
    lines: Sequence[Message]
    images: Sequence[Figure] = ()


class Cards:
    """Makes the cards of one audit."""

    def __init__(self, readings: Readings) -> None:
        self._readings = readings

    def judged(self, trial: Trial) -> Card:
        working = trial.working.message if trial.working else None
        return self._of_trial(trial, [working, trial.why_not_counted])

    def doubtful(self, trial: Trial) -> Card:
        best = Message("card-best-reading", "Best reading: {board}", board=str(trial.result))
        unseen = not grid_of(trial.result) and str(trial.result)
        return self._of_trial(trial, [sentence(trial.reason), best if unseen else None])

    def proof(self, trial: Trial, shares: Sequence[int]) -> Card:
        card = self._of_trial(trial, [_evidence(trial)])
        return replace(card, grid=grid_of(trial.result, trial.detail.as_shown, shares))

    def goal(self, goal: Board, goals: Goals, as_shown: Labels = ()) -> Card:
        places, detail = [place for board, place in goals.stated if board == goal], _goal_detail(goal, goals)
        source = Message("card-goal-assumed", "Assumed: no goal was given or found.")
        if places:
            origins = list(dict.fromkeys(place.source for place in places))
            source = Message(
                "card-goal-source",
                "Source: {source}, in {places}.",
                source=goals.source.message,
                places=origins,
            )
        if goals.picture:
            source = Message(
                "card-goal-assembled", "A guess, which nobody has confirmed. The blank has no number."
            )
        wins = [place.won for place in places if place.won]
        lines = [
            source,
            Message("card-goal-won", "The game declared a win at this goal.") if wins else None,
            first_reading(goal, detail) if any(map(was_altered, places)) else None,
            Message("card-goal-pieces", "The pieces are numbered as drawn on the picture.")
            if _is_picture(detail)
            else None,
            sentence(rule_for(goal)),
        ]
        name = goal_name(goal)
        title = goal_title(name) if name else None
        if goals.picture:
            title = Message("picture-named", "picture {name}", name=goals.picture)
        detail = replace(detail, as_shown=detail.as_shown or as_shown)
        card = self._card(joined(" ", goal.size, title), goal, detail, lines)
        return replace(card, images=[*card.images, *screens(wins[:1])])

    def unread_goal(self, goal: GoalClaim) -> Card:
        fault = goal_fault(goal)
        shown = None if isinstance(goal.goal, str) else goal.goal
        return self._card(goal.source, shown, goal.detail, [sentence(fault) if fault else None], is_goal=True)

    def change(self, change: Change) -> Card:
        return self._card(change.source, change.shown, change.detail, [change.message, _note(change.detail)])

    def set_aside(self, item: SetAside) -> Card:
        """A set-aside board's card. It has no image, since the person may have removed it as private."""
        reading = item.reading
        note = _note(reading.detail) or Message("card-no-reason", "No reason was given.")
        return Card(reading.source, grid_of(reading.result, reading.detail.as_shown), [note])

    def passed_over(self, reading: Reading) -> Card:
        label = Message("card-label", "Label: {label}", label=verbatim(reading.detail.label))
        return self._card(reading.source, reading.result, reading.detail, [label])

    def _of_trial(self, trial: Trial, lines: Iterable[Message | None]) -> Card:
        """A trial's card. A picture's numbered goal stands beside it, so that the reading can be checked."""
        more = first_reading(trial.result, trial.detail), _note(trial.detail)
        card = self._card(trial.source, trial.result, trial.detail, [*lines, *more])
        if not (card.images and trial.goal and trial.goals):
            return card
        detail = _goal_detail(trial.goal, trial.goals)
        if not (_is_picture(detail) and (goal := self._images.draw(trial.goal, detail, numbered=True))):
            return card
        caption = Message("card-its-picture", "The finished picture")
        if trial.goals.picture:
            caption = Message("card-guessed-picture", "A guess at the finished picture")
        return replace(card, images=[*card.images, Figure(goal.uri, caption)])

    def _card(
        self,
        title: Message | str,
        result: Board | Doubt | None,
        detail: Detail,
        lines: Iterable[Message | None],
        is_goal: bool = False,
    ) -> Card:
        figures, remark = [], None
        if detail.frame or detail.image:
            image = self._images.draw(result, detail, numbered=_is_picture(detail), is_goal=is_goal)
            figures = [Figure(image.uri)] if image else []
            remark = _NOT_SHOWN if image is None else _CELLS_HIDDEN if image.hides_cells else None
        return Card(title, grid_of(result, detail.as_shown), [*filter(None, [*lines, remark])], figures)

    @cached_property
    def _images(self) -> BoardImages:
        from audit.report.board_images import BoardImages

        return BoardImages(self._readings)


def screens(paths: Iterable[Path]) -> list[Figure]:
    """Whole screens of play. They are of a web page that `capture` opened, and hold nothing of the user's."""
    if not (paths := list(paths)):
        return []
    from audit.report.thumbnails import thumbnail, thumbnail_uri

    return [Figure(thumbnail_uri(data)) for data in map(thumbnail, paths) if data]


def grid_of(
    result: Board | Doubt | None, as_shown: Labels = (), shares: Sequence[int] = ()
) -> list[list[Cell]]:
    size = result.size if result else None
    if result is None or size is None or size.cells > _MOST_CELLS_DRAWN:
        return []
    doubtful = result.cells if isinstance(result, Doubt) else ()
    cells = [
        Cell(label, "?" in label or at in doubtful, shares[at] if shares and label else None)
        for at, label in enumerate(label for row in labels(result, as_shown) for label in row)
    ]
    return [cells[start : start + size.cols] for start in range(0, size.cells, size.cols)]


def _goal_detail(goal: Board, goals: Goals) -> Detail:
    """The details of the image that shows a goal, if there is one."""
    places = [place for board, place in goals.stated if board == goal]
    places += [place for _, place in goals.overruled if place.detail.picture]
    return next((place.detail for place in places if place.detail.image or place.detail.frame), TYPED)


def _is_picture(detail: Detail) -> bool:
    return detail.read_by == "picture" and bool(detail.quads)


def first_reading(result: Board | Doubt, detail: Detail) -> Message | None:
    if detail.first_reading in ("", str(result)):
        return None
    if detail.first_reading == "?":
        return Message("card-typed-in", "No board was read, and a person typed it in.")
    return Message(
        "card-first-reading", "A person corrected the first reading ({first}).", first=detail.first_reading
    )


def _note(detail: Detail) -> Message | None:
    return Message("card-note", "Note: {note}", note=verbatim(detail.note)) if detail.note else None


def _evidence(trial: Trial) -> Message:
    if trial.is_typed_once:
        return Message("card-typed-once", "Typed once, so worth a second look.")
    if not trial.detail.confirmed:
        return Message("card-read", "Read with no tile in doubt.")
    if trial.detail.read_by == "typed":
        return Message("card-typed-twice", "Typed twice, and both typings agree.")
    return Message("card-checked", "A person checked it against the image.")
