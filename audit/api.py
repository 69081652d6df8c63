"""The Python interface."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from audit.errors import AuditError
from audit.puzzle.board import Board as PlainBoard
from audit.puzzle.board import Size

if TYPE_CHECKING:
    import pandas as pd

    from audit.analysis.result import Audit
    from audit.pipeline import Request

BoardLike = PlainBoard | str | Sequence[Any]  # rows of tiles, or a flat list of them; a NumPy array does too
GoalLike = BoardLike | os.PathLike[str]  # or a list of goals, when the game has several
_FAILURES_SHOWN = 5


class Board(PlainBoard):
    """Distinct tiles in reading order, with one blank, written as 0."""

    __slots__ = ()

    @classmethod
    def parse(cls, text: str) -> Self:
        """The board in a text such as `3 1 2/4 5 6/7 8 0`, in any form that `check` takes."""
        from audit.typed import read_text

        result = read_text(text, "").result
        if not isinstance(result, PlainBoard):
            raise AuditError(result.reason)
        return cls(result.size, result.tiles)


class AuditResult:
    """What `run_audit` returns."""

    def __init__(self, audit: Audit) -> None:
        self._audit = audit

    @property
    def conclusion(self) -> str:
        """`consistent`, `faulty`, `check-goal` or `inconclusive`."""
        return self._audit.conclusion.value

    @cached_property
    def trials(self) -> pd.DataFrame:
        """One row for each start board, with the columns of `trials.csv`."""
        from audit.report.table import trials_frame

        return trials_frame(self._audit)

    def write(self, folder: str | os.PathLike[str]) -> None:
        """Write `trials.csv`, `summary.json` and `report.html` into a folder."""
        from audit.report.write import write_reports

        write_reports(self._audit, Path(folder))


def run_audit(
    inputs: str | os.PathLike[str] | Board | Iterable[GoalLike],
    goal: GoalLike | None = None,
    protocol: str | os.PathLike[str] | None = None,
    *,
    size: str | None = None,
    trials: int | Mapping[str, int] | None = None,
    strict: bool = False,
) -> AuditResult:
    """Audit files, folders or boards, as `slide-audit run` does."""
    from dataclasses import replace

    from audit.protocol import load_protocol

    demands = (
        [f"{key}={number}" for key, number in trials.items()]
        if isinstance(trials, Mapping)
        else [str(trials)]
    )
    plan = load_protocol(os.fspath(protocol) if protocol else None).demanding(
        [] if trials is None else demands
    )
    request = replace(_request(goal, size), protocol=plan, strict=strict)
    return AuditResult(
        request.audit([inputs] if isinstance(inputs, str | os.PathLike | PlainBoard) else inputs)
    )


def is_solvable(board: BoardLike, goal: GoalLike = "standard", *, size: str | None = None) -> bool:
    """Whether the board reaches the goal. A board that is not sound raises `AuditError`."""
    from audit.analysis.doubts import other_tiles
    from audit.analysis.goals import check_goals_were_read, goals_for
    from audit.inputs.gather import shapes_of
    from audit.inputs.sources import Sources, board_text
    from audit.puzzle.parity import same_tiles
    from audit.typed import read_text

    request = _request(goal, size)
    stated = request.read(Sources()).goals
    check_goals_were_read(stated, ())
    start = read_text(board_text(board), "", request.size, shapes_of(stated)).result
    if not isinstance(start, PlainBoard):
        raise AuditError(start.reason)
    goals = goals_for(start.size, stated)
    if not goals.known:
        raise AuditError(f"no goal was given for a {start.size} board")
    if not same_tiles(start, goals.boards[0]):
        raise AuditError(other_tiles(start, goals, shared_by_all=False).reason)
    return goals.reached_by(start)


def assert_all_solvable(boards: Iterable[BoardLike], goal: GoalLike, *, size: str | None = None) -> None:
    """Fail unless there are boards, and every one of them is sound and reaches the goal."""
    __tracebackhide__ = True  # pytest then points at the caller's line
    from audit.analysis.verdicts import Verdict
    from audit.inputs.sources import typed_sources

    request = _request(goal, size)
    audit = request.judge(
        request.read(typed_sources([boards] if isinstance(boards, str | PlainBoard) else boards))
    )
    for result in audit.sizes:
        if result.rests_on_assumed_goal:
            raise AuditError(f"no goal was given for the {result.size} boards")
    if not len(audit):
        raise AssertionError("there are no boards to check")
    if failed := len(audit) - audit.counts[Verdict.SOLVABLE]:
        failures = islice(audit.trials(*(set(Verdict) - {Verdict.SOLVABLE})), _FAILURES_SHOWN)
        lines = [f"  {trial.source}: {trial.result} is {trial.verdict}: {trial.reason}" for trial in failures]
        raise AssertionError("\n".join([f"{failed:,} of {len(audit):,} boards are not solvable:", *lines]))


def _request(goal: GoalLike | None, size: str | None) -> Request:
    from audit.pipeline import Request

    return Request(_goal_texts(goal), Size.parse(size) if size else None)


def _goal_texts(goal: GoalLike | None) -> list[str]:
    from audit.inputs.sources import board_text

    if goal is None:
        return []
    if isinstance(goal, os.PathLike):
        return [os.fspath(goal)]
    several = isinstance(goal, list | tuple) and all(map(_is_a_goal, goal))
    return [text for each in goal for text in _goal_texts(each)] if several else [board_text(goal)]  # type: ignore[union-attr]


def _is_a_goal(item: object) -> bool:
    """Whether an item of a list is a goal by itself, and not a tile or a row of one."""
    if isinstance(item, list | tuple):
        return any(isinstance(inner, list | tuple) for inner in item)
    return isinstance(item, PlainBoard | os.PathLike) or (isinstance(item, str) and len(item) > 3)
