"""A trial or a goal as the HTML shows it: its screenshot, its board, and the words beside them."""

from collections.abc import Sequence
from dataclasses import dataclass

from audit.analysis.changes import SetAside
from audit.analysis.result import Trial
from audit.analysis.verdicts import Verdict
from audit.messages import sentence
from audit.phrases import short
from audit.puzzle.board import Board
from audit.puzzle.goals import goal_label, goal_name
from audit.puzzle.working import rule_for
from audit.readings.values import TYPED, Detail, Doubt, StatedGoal
from audit.report.drawing import labels
from audit.report.story import is_typed_once

_MOST_CELLS_DRAWN = 144


@dataclass(frozen=True)
class Cell:
    label: str
    doubtful: bool


@dataclass(frozen=True)
class Card:
    title: str
    grid: Sequence[Sequence[Cell]]
    facts: Sequence[tuple[str, str]]
    image: str = ""


def trial_card(trial: Trial) -> Card:
    facts = []
    if trial.working and trial.goal and trial.goals:
        facts += [("Working", trial.reason), ("Rule", sentence(rule_for(trial.goal)))]
        facts += [("Board", str(trial.result)), ("Goal", f"{goal_label(trial.goal)} ({trial.goals.source})")]
    else:
        facts += [("Why", sentence(trial.reason)), ("Best reading", str(trial.result))]
    if trial.verdict in (Verdict.MISREAD, Verdict.UNREADABLE):
        facts.append(("What to do", _advice(trial)))
    else:
        facts.append(("Evidence", _evidence(trial)))
    facts += [("First reading", trial.detail.first_reading), ("Note", trial.detail.note)]
    return _card(f"Trial {trial.number}: {trial.source}", trial.result, trial.detail, facts)


def goal_card(goal: Board, source: str, stated: Sequence[StatedGoal]) -> Card:
    origins = ", ".join(dict.fromkeys(str(place.origin) for place in stated))
    detail = next((place.detail for place in stated if place.detail.image), TYPED)
    facts = [
        ("Source", f"{source.capitalize()}: {origins or 'no goal was given or found'}"),
        ("Name", goal_name(goal) or "none of the named goals"),
        ("Board", str(goal)),
        ("Rule", sentence(rule_for(goal))),
    ]
    return _card(f"{goal.size} goal", goal, detail, facts)


def set_aside_card(item: SetAside) -> Card:
    reading = item.reading
    read = (
        "Unsolvable. It counts for nothing here, so make sure that it was no new game."
        * item.read_as_unsolvable
    )
    facts = [
        ("Read as", read),
        ("Board", str(reading.result)),
        ("First reading", reading.detail.first_reading),
    ]
    return _card(
        reading.source,
        reading.result,
        reading.detail,
        [*facts, ("Note", reading.detail.note or "No reason was given.")],
    )


def _card(title: str, result: Board | Doubt, detail: Detail, facts: Sequence[tuple[str, str]]) -> Card:
    doubtful = result.cells if isinstance(result, Doubt) else ()
    image = ""
    if detail.image:
        from audit.report.thumbnails import thumbnail_uri

        image = thumbnail_uri(detail.image, detail.quads, doubtful)
    return Card(short(title), grid_of(result), [(name, short(text)) for name, text in facts if text], image)


def grid_of(result: Board | Doubt) -> list[list[Cell]]:
    size = result.size
    if size is None or size.cells > _MOST_CELLS_DRAWN:
        return []
    doubtful = result.cells if isinstance(result, Doubt) else ()
    return [
        [Cell(label, "?" in label or row * size.cols + col in doubtful) for col, label in enumerate(line)]
        for row, line in enumerate(labels(result))
    ]


def _evidence(trial: Trial) -> str:
    if is_typed_once(trial):
        return "Typed once, so worth a second look."
    if trial.detail.read_by == "corrected":
        return "Confirmed: a person checked it against the image."
    return (
        "Confirmed: typed twice." if trial.detail.confirmed else "Read from the image, with no tile in doubt."
    )


def _advice(trial: Trial) -> str:
    if not trial.detail.image:
        return f"Correct {trial.source}, and run the audit again."
    if trial.verdict is Verdict.UNREADABLE:
        return (
            "If it shows a board, type it in with `slide-audit serve` on its folder. "
            "If not, set it aside there, or remove it."
        )
    return (
        "Compare the marked tiles with the image. Correct them with "
        "`slide-audit serve` on its folder, or edit "
        "this board in trials.csv, leaving no question mark, and audit that file."
    )
