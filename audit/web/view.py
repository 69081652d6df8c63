"""The folder's state, as the page's template wants it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from audit.analysis.result import Audit, Trial
from audit.analysis.verdicts import Verdict
from audit.phrases import sentence, short
from audit.puzzle.board import Board
from audit.readings.values import Authority, Detail, Doubt, StatedGoal
from audit.report.cards import Cell, grid_of
from audit.report.story import goal_line, goal_warnings, headline
from audit.report.templating import Shown
from audit.report.terminal import tally
from audit.typed.goal_text import goal_text
from audit.web.folder import Folder

_MOST_OF_A_KIND = 400


@dataclass(frozen=True)
class Item:
    title: str
    badge: str
    reason: str
    board: str
    grid: Sequence[Sequence[Cell]]
    key: str  # of its image, if it has one
    decided: bool
    goal: str = ""  # the text of a goal that the page set, and may remove


def page_values(folder: Folder) -> dict[str, Any]:
    state = folder.state()
    audit, readings = state.audit, state.readings

    def trials(*verdicts: Verdict) -> Shown:
        found = islice(audit.trials(*verdicts), _MOST_OF_A_KIND) if audit else ()
        total = sum(audit.counts[verdict] for verdict in verdicts) if audit else 0
        return Shown([_trial(folder, trial) for trial in found], total)

    return {
        "version": state.version,
        "error": state.error,
        "audit": audit,
        **(_summary(audit) if audit is not None and len(audit) else {"headline": ""}),
        "doubtful": trials(Verdict.MISREAD, Verdict.UNREADABLE),
        "failing": trials(Verdict.UNSOLVABLE, Verdict.MALFORMED),
        "solvable": trials(Verdict.SOLVABLE),
        "goals": [_goal(folder, goal) for goal in readings.goals],
        "set_aside": [
            _item(folder, reading.source, "set aside", reading.detail.note, reading.result, reading.detail)
            for reading in readings.set_aside
        ],
    }


def _summary(audit: Audit) -> dict[str, Any]:
    return {
        "headline": headline(audit),
        "warnings": list(goal_warnings(audit)),
        "tallies": [
            f"{result.size}: {tally(result.counts)}, for {goal_line(result.goals)}" for result in audit.sizes
        ],
    }


def _trial(folder: Folder, trial: Trial) -> Item:
    reason = sentence(trial.reason) + " Confirmed." * trial.detail.confirmed
    if isinstance(trial.result, Doubt) and not trial.detail.image:
        reason += " Correct it in that file."
    return _item(
        folder, f"Trial {trial.number}: {trial.source}", trial.verdict, reason, trial.result, trial.detail
    )


def _goal(folder: Folder, stated: StatedGoal) -> Item:
    goal = stated.goal
    removable = goal_text(stated) if stated.authority is Authority.PAGE else ""
    if isinstance(goal, str):
        return Item(
            f"{goal}, for {stated.size or 'every size'}",
            "",
            f"From {stated.origin}.",
            "",
            [],
            "",
            False,
            removable,
        )
    badge, reason = ("misread", sentence(goal.reason)) if isinstance(goal, Doubt) else ("", "")
    title = f"{goal.size or 'The'} goal, from {stated.origin}"
    return replace(_item(folder, title, badge, reason, goal, stated.detail), goal=removable)


def _item(folder: Folder, title: str, badge: str, reason: str, result: Board | Doubt, detail: Detail) -> Item:
    key = folder.key_of(detail.image) if detail.image else ""
    return Item(
        short(title), badge, short(reason), short(result), grid_of(result), key, detail.read_by == "corrected"
    )
