"""One trial as a row of `trials.csv`."""

from audit.analysis.result import Trial
from audit.puzzle.board import grid_text
from audit.readings.values import Guess
from audit.report.drawing import labels

COLUMNS = (
    "trial",
    "source",
    "rows",
    "cols",
    "board",
    "goal",
    "goal_source",
    "inversions",
    "blank_row_from_bottom",
    "verdict",
    "reason",
    "read_by",
    "counted",
    "confirmed",
    "first_reading",
    "slip",
    "note",
    "as_shown",
    "label",
    "guesses",
    "from_input",
    "passed_over",
)


def trial_row(trial: Trial) -> dict[str, int | str | bool | None]:
    size, working, detail = trial.result.size, trial.working, trial.detail
    guesses = detail.guesses | (trial.goals.guesses if trial.goals else frozenset())
    picture = [f"picture-{trial.goals.picture}"] if trial.goals and trial.goals.picture else []
    values = (
        trial.number,
        trial.source,
        size.rows if size else None,
        size.cols if size else None,
        str(trial.result),
        str(trial.goal or ""),
        trial.goals.source.value if trial.goals else "",
        working.inversions if working else None,
        working.blank_row if working else None,
        trial.verdict.value,
        str(trial.reason),
        detail.read_by,
        trial.counted,
        detail.confirmed,
        detail.first_reading,
        str(trial.slip or ""),
        detail.note,
        as_shown(trial),
        detail.label,
        " ".join([*(guess for guess in Guess if guess in guesses), *picture]),
        trial.input,
        "",  # filled in by the table, since it is no property of the trial
    )
    return dict(zip(COLUMNS, values, strict=True))


def as_shown(trial: Trial) -> str:
    """The board in its tiles' own labels, or nothing if those are its numbers."""
    rows = labels(trial.result, trial.detail.as_shown) if trial.detail.as_shown else []
    return grid_text([label or "_" for label in row] for row in rows)
