"""The Python interface."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from audit.api.arguments import (
    blank_from,
    board_from,
    demands_from,
    flags_from,
    goals_from,
    inputs_from,
    path_from,
    refusal,
    size_from,
)
from audit.messages import AuditError, Message
from audit.puzzle.board import Board as PlainBoard
from audit.puzzle.board import Size
from audit.store.protocols import load_protocol

if TYPE_CHECKING:
    import pandas as pd

    from audit.analysis.result import Audit
    from audit.pipeline import Request

BoardLike = PlainBoard | str | Iterable[Any]  # rows of tiles or a flat list of them, an array or a DataFrame
GoalLike = BoardLike | os.PathLike[str]  # or a list of goals, when the game has several
SizeLike = str | int | tuple[int, int]
_FAILURES_SHOWN = 5
_FEWEST_TO_WARN, _FEW_DEALS = 5, 0.2  # boards of one size, and the share of them that are new deals


class Board(PlainBoard):
    """Distinct tiles in reading order, with one blank, written as 0."""

    __slots__ = ()

    @classmethod
    def parse(cls, text: str) -> Self:
        """The board in a text such as `3 1 2/4 5 6/7 8 0`, in any form that `check` takes."""
        from audit.typed import read_text

        if not isinstance(text, str):
            raise refusal("text", Message("api-wants-text", "a str"), text)
        result = read_text(text).result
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

    @property
    def questions(self) -> list[dict[str, Any]]:
        """The open questions, as in `summary.json`."""
        from audit.report.summary import questions_of

        return questions_of(self._audit)

    @cached_property
    def trials(self) -> pd.DataFrame:
        """One row for each start board, with the columns of `trials.csv`."""
        from audit.report.table import trials_frame

        return trials_frame(self._audit)

    def write(self, folder: str | os.PathLike[str]) -> None:
        """Write `trials.csv`, `summary.json` and `report.html` into a folder."""
        from audit.report.write import write_reports

        write_reports(self._audit, Path(path_from(folder, "folder")))


def run_audit(
    inputs: str | os.PathLike[str] | BoardLike | Iterable[GoalLike],
    goal: GoalLike | None = None,
    protocol: str | os.PathLike[str] | None = None,
    *,
    size: SizeLike | None = None,
    blank: int | None = None,
    trials: int | Mapping[Any, int] | None = None,
    strict: bool = False,
    exact: bool = False,
    count: str | Iterable[str] = (),
    ignore: str | Iterable[str] = (),
    pairs: bool | None = None,
    picture: str | Iterable[str] = (),
) -> AuditResult:
    """Audit files, folders or boards, as `slide-audit run` does."""
    demands = load_protocol(None if protocol is None else path_from(protocol, "protocol") or None).demanding(
        demands_from(trials)
    )
    answers = [*flags_from("count", count), *flags_from("ignore", ignore), *flags_from("picture", picture)]
    answers += [] if pairs is None else flags_from("pairs", "yes" if pairs else "no")
    request = replace(
        _request(goal, size, blank), protocol=demands, strict=strict, exact=exact, answers=answers
    )
    with inputs_from(inputs, "inputs") as given:
        if isinstance(given, Path):
            request, given = replace(request, printed=["files"]), [given]
        return AuditResult(request.audit(given))


def is_solvable(
    board: BoardLike, goal: GoalLike = "standard", *, size: SizeLike | None = None, blank: int | None = None
) -> bool:
    """Whether the board reaches the goal. A board that is not sound raises `AuditError`."""
    # Not through a whole audit, which takes ten times as long: callers do this in loops.
    from audit.goals.tiles import other_tiles
    from audit.goals.unread import refuse_unread
    from audit.goals.winning import goals_for
    from audit.inputs.source import Sources
    from audit.inputs.sources import board_text
    from audit.inputs.texts import shapes_of
    from audit.puzzle.parity import same_tiles
    from audit.typed import Hints, read_text

    request = _request(goal, size, blank)
    stated = request.read(Sources()).goals
    refuse_unread(stated)
    start = read_text(
        board_text(board_from(board)), "", Hints(request.size, shapes_of(stated), request.blank)
    ).result
    if not isinstance(start, PlainBoard):
        raise AuditError(start.reason)
    goals = goals_for(start.size, stated)
    if not goals.known:
        raise _no_goal(start.size)
    if not same_tiles(start, goals.boards[0]):
        raise AuditError(other_tiles(start, goals, shared_by_all=False).reason)
    return goals.reached_by(start)


def assert_all_solvable(
    boards: Iterable[BoardLike], goal: GoalLike, *, size: SizeLike | None = None, blank: int | None = None
) -> None:
    """Fail unless there are boards, and every one of them is sound and reaches the goal.

    Warn if they pass, but nearly none is a new deal.
    """
    __tracebackhide__ = True  # pytest then points at the caller's line
    from audit.analysis.verdicts import Verdict
    from audit.inputs.sources import find_sources, typed_sources

    request = replace(_request(goal, size, blank), printed=["arguments", "files"])
    with inputs_from(boards, "boards") as given:
        audit = request.judge(
            request.read(find_sources([given]) if isinstance(given, Path) else typed_sources(given))
        )
    for result in audit.sizes:
        if result.rests_on_assumed_goal:
            raise _no_goal(result.size)
    if not len(audit):
        raise AssertionError("there are no boards to check")
    for question in audit.questions:
        advice = " Say which with blank=." if question.id == "numbering" else ""
        raise AssertionError(f"{question.message}{advice}")
    if failed := len(audit) - audit.counts[Verdict.SOLVABLE]:
        failures = islice(audit.trials(*(set(Verdict) - {Verdict.SOLVABLE})), _FAILURES_SHOWN)
        lines = [f"  {trial.source}: {trial.result} is {trial.verdict}: {trial.reason}" for trial in failures]
        raise AssertionError("\n".join([f"{failed:,} of {len(audit):,} boards are not solvable:", *lines]))
    for result in audit.sizes:
        total = result.counts[Verdict.SOLVABLE]
        if result.no_deal_seen or (total >= _FEWEST_TO_WARN and result.counted_trials <= total * _FEW_DEALS):
            warnings.warn(
                f"nearly none of the {total:,} {result.size} boards is a new deal: they are solved or "
                "nearly so, copies, or positions of one game. This check says little about the generator.",
                stacklevel=2,
            )


def _request(goal: GoalLike | None, size: SizeLike | None, blank: int | None) -> Request:
    from audit.pipeline import Request

    is_given = size is not None and not (isinstance(size, str) and not size)
    return Request(
        goals_from(goal),
        size_from(size) if is_given else None,
        blank=blank_from(blank),
        printed=["arguments"],
    )


def _no_goal(size: Size) -> AuditError:
    return AuditError(Message("api-no-goal", "no goal was given for the {size} boards", size=size))
