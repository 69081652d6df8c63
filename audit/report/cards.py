"""A trial or a goal as the HTML shows it: its screenshot, its board, and the words beside them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from audit.analysis.changes import Change, SetAside
from audit.analysis.result import Trial
from audit.goals.unread import goal_fault
from audit.goals.winning import Goals, was_altered
from audit.messages import Message, joined, sentence, verbatim
from audit.puzzle.board import Board
from audit.puzzle.goals import goal_name, goal_title
from audit.puzzle.working import rule_for
from audit.readings.claims import GoalClaim
from audit.readings.found import Reading
from audit.readings.values import TYPED, Detail, Doubt, Labels
from audit.report.drawing import labels

_MOST_CELLS_DRAWN = 144


@dataclass(frozen=True)
class Cell:
    label: str
    doubtful: bool = False
    share: int | None = None  # of the inversions
    piece: str = ""  # the address of its picture, on the page


@dataclass(frozen=True)
class Card:
    title: Message | str
    grid: Sequence[Sequence[Cell]]
    lines: Sequence[Message]
    images: Sequence[str] = ()


def gallery_card(trial: Trial) -> Card:
    working = trial.working.message if trial.working else None
    lines = [working, trial.why_not_counted, _first_reading(trial.result, trial.detail), _note(trial.detail)]
    return _card(trial.source, trial.result, trial.detail, lines, small=True)


def doubt_card(trial: Trial) -> Card:
    best = Message("card-best-reading", "Best reading: {board}", board=str(trial.result))
    unseen = not grid_of(trial.result) and str(trial.result)
    lines = [sentence(trial.reason), best if unseen else None, _first_reading(trial.result, trial.detail)]
    return _card(trial.source, trial.result, trial.detail, [*lines, _note(trial.detail)])


def proof_card(trial: Trial, shares: Sequence[int]) -> Card:
    lines = [_evidence(trial), _first_reading(trial.result, trial.detail), _note(trial.detail)]
    card = _card(trial.source, trial.result, trial.detail, lines)
    return Card(card.title, grid_of(trial.result, trial.detail.as_shown, shares), card.lines, card.images)


def numbered_card(trial: Trial) -> Card:
    """A picture's deal with its pieces' numbers drawn on it, and no verdict."""
    numbers = trial.result.tiles if isinstance(trial.result, Board) else ()
    lines = [trial.working.message] if trial.working else []
    return Card(trial.source, grid_of(trial.result), lines, _image(trial.detail, numbers=numbers))


def goal_card(goal: Board, goals: Goals, as_shown: Labels = ()) -> Card:
    places = [place for board, place in goals.stated if board == goal]
    drawn = [*places, *(place for _, place in goals.overruled if place.detail.picture)]
    detail = next((place.detail for place in drawn if place.detail.image or place.detail.frame), TYPED)
    name = goal_name(goal)
    source = Message("card-goal-assumed", "Assumed: no goal was given or found.")
    if places:
        origins = list(dict.fromkeys(place.source for place in places))
        source = Message(
            "card-goal-source", "Source: {source}, in {places}.", source=goals.source.message, places=origins
        )
    if goals.picture:
        source = Message(
            "card-goal-assembled", "A guess, which nobody has confirmed. The blank has no number."
        )
    wins = [place.won for place in places if place.won]
    lines = [
        source,
        Message("card-goal-won", "The game declared a win at this goal.") if wins else None,
        _first_reading(goal, detail) if any(map(was_altered, places)) else None,
        Message("card-goal-pieces", "The pieces are numbered as drawn on the picture.")
        if _is_picture(detail)
        else None,
        sentence(rule_for(goal)),
    ]
    title = joined(" ", goal.size, goal_title(name) if name else None)
    if goals.picture:
        title = joined(" ", goal.size, Message("picture-named", "picture {name}", name=goals.picture))
    image = _image(detail, numbers=goal.tiles if _is_picture(detail) else ())
    grid = grid_of(goal, detail.as_shown or as_shown)
    return Card(title, grid, [line for line in lines if line], [*image, *screens(wins[:1])])


def unread_goal_card(goal: GoalClaim) -> Card:
    fault = goal_fault(goal)
    shown = None if isinstance(goal.goal, str) else goal.goal
    return _card(goal.source, shown, goal.detail, [sentence(fault) if fault else None])


def change_card(change: Change) -> Card:
    return _card(
        change.source, change.shown, change.detail, [change.message, _note(change.detail)], small=True
    )


def set_aside_card(item: SetAside) -> Card:
    reading = item.reading
    note = _note(reading.detail) or Message("card-no-reason", "No reason was given.")
    return _card(reading.source, reading.result, reading.detail, [note], small=True)


def passed_over_card(reading: Reading) -> Card:
    label = Message("card-label", "Label: {label}", label=verbatim(reading.detail.label))
    return _card(reading.source, reading.result, reading.detail, [label], small=True)


def screens(paths: Iterable[Path]) -> list[str]:
    """Whole screenshots of the game at play."""
    return [image for path in paths for image in _image(Detail(image=path))]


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


def _card(
    title: Message | str,
    result: Board | Doubt | None,
    detail: Detail,
    lines: Iterable[Message | None],
    small: bool = False,
) -> Card:
    image = _image(detail, result.cells if isinstance(result, Doubt) else (), small=small)
    return Card(title, grid_of(result, detail.as_shown), [line for line in lines if line], image)


def _image(
    detail: Detail, marked: Sequence[int] = (), numbers: Sequence[int] = (), small: bool = False
) -> list[str]:
    if not (source := detail.frame or detail.image):
        return []
    from audit.report.thumbnails import LARGE, SMALL, thumbnail, thumbnail_uri

    data = thumbnail(
        source, detail.quads, marked, page=detail.page, numbers=numbers, side=SMALL if small else LARGE
    )
    return [thumbnail_uri(data)] if data else []


def _is_picture(detail: Detail) -> bool:
    return detail.read_by == "picture" and bool(detail.quads)


def _first_reading(result: Board | Doubt, detail: Detail) -> Message | None:
    if detail.first_reading in ("", str(result)):
        return None
    return Message("card-first-reading", "A person changed it from {first}.", first=detail.first_reading)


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
