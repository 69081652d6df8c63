"""Which claims apply to which board: those of its row, its file, its folder and the folders above."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby
from pathlib import Path

import numpy as np

from audit.goals.unread import goal_fault, why_unread
from audit.goals.winning import Applicable, Goals, Place, settle
from audit.messages import Message, clauses
from audit.puzzle.arrays import Counts, groups, numbered_kinds
from audit.puzzle.board import Size
from audit.readings.claims import Authority, GoalClaim, upward
from audit.readings.collection import NO_GOAL, Readings

_MOST_CLAIMS_KEPT = 12  # as the evidence for one goal
_FARTHEST = 10_000  # folders up, for a goal file that was named as an input and has no trial beside it


class Resolver:
    def __init__(self, readings: Readings) -> None:
        self._readings, trials = readings, readings.order
        self._trials_in = np.split(
            trials, np.searchsorted(trials, [span.start for span in readings.spans[1:]])
        )
        self._around = cache(lambda folder, is_image: [*self._from_outside(folder, is_image)])
        self._above_boards = {
            each for folder in {span.folder for span in readings.spans} for each in upward(folder)
        }
        self._stated_in: defaultdict[int, list[GoalClaim]] = defaultdict(list)  # by file
        self._given_for: defaultdict[int, list[GoalClaim]] = defaultdict(list)
        for claim in readings.goals:
            if claim.scope and claim.scope.span is not None:
                by_file = self._stated_in if claim.authority is Authority.INPUT else self._given_for
                by_file[claim.scope.span].append(claim)

    def assign(self, size: Size, order: Counts) -> tuple[list[Goals], Counts]:
        """Find the goals of one size's boards, whose places among all boards are `order`, ascending.

        Return the distinct `Goals`, and each board's index into them.
        """
        readings, spans = self._readings, self._readings.span_of(order)
        # Files that claim nothing, such as a folder's screenshots, share one setting.
        claiming = {*self._stated_in, *self._given_for}
        setting_of, _ = numbered_kinds(
            [at if at in claiming else (span.folder, span.is_image) for at, span in enumerate(readings.spans)]
        )
        lines: list[list[GoalClaim]] = [[]]  # each is the claims that stand together in a file
        line_of = np.zeros(len(order), dtype=np.int64)
        for span, rows in groups(spans) if self._stated_in else ():
            if stated := self._lines(span, size):
                applicable = self._applicable_lines(span, stated, order[rows])
                line_of[rows] = np.where(applicable < 0, 0, len(lines) + applicable)
                lines += stated
        row_of = self._row_goals(size, order)

        keys = (setting_of[spans] * len(lines) + line_of) * (len(readings.row_goals) + 1) + row_of + 1
        distinct, firsts = np.unique(keys, return_index=True)
        settled = [
            self._settled(
                size, spans[at], lines[line_of[at]], readings.row_goals[row_of[at]] if row_of[at] >= 0 else ()
            )
            for at in firsts.tolist()
        ]
        merged, index_of = _merged(settled)
        return merged, index_of[np.searchsorted(distinct, keys)]

    def _settled(self, size: Size, span: int, line: Sequence[GoalClaim], row: Sequence[GoalClaim]) -> Goals:
        file = self._readings.spans[span]
        own = [Applicable(claim, Place.ROW) for claim in row]
        own += [Applicable(claim, Place.FILE) for claim in (*line, *self._given_for.get(span, ()))]
        return settle(size, [*own, *self._around(file.folder, file.is_image)])

    def _from_outside(self, folder: Path | None, is_image: bool) -> Iterator[Applicable]:
        """Yield the claims that apply to every board in a file of this folder, from outside that file."""
        above = upward(folder)
        for claim in self._readings.goals:
            scope = claim.scope
            if scope is None:
                yield Applicable(claim)
            elif scope.span is not None and claim.authority is not Authority.PAGE:
                if is_image and scope.folder == folder and claim.authority is Authority.INPUT:
                    yield Applicable(claim, Place.FILE_BESIDE)
            elif scope.folder == folder or (scope.folder in above and not claim.won):
                yield Applicable(claim, Place.FOLDER, above.index(scope.folder) if scope.folder else 0)
            elif scope.named and scope.folder not in self._above_boards:
                yield Applicable(claim, Place.FOLDER, _FARTHEST)

    def _lines(self, span: int, size: Size) -> list[list[GoalClaim]]:
        """A file's claims for one size, grouped by position. Implied ones count only if none is stated."""
        claims = [claim for claim in self._stated_in.get(span, ()) if claim.size in (None, size)]
        stated = [claim for claim in claims if not claim.implied] or claims
        return [list(line) for _, line in groupby(stated, _position)]

    def _applicable_lines(self, span: int, lines: Sequence[Sequence[GoalClaim]], order: Counts) -> Counts:
        """For each of a file's boards, the index of the group of claims that applies to it, or -1."""
        places = np.array([_position(line[0]) for line in lines])
        above = np.searchsorted(places, order, side="right") - 1
        first = lines[0][0]
        if first.logged:
            return np.maximum(above, 0)
        # A goal of one size is about boards of that size. A name is about all the boards of its file.
        trials = np.intersect1d(order, self._trials_in[span]) if first.size else self._trials_in[span]
        between = np.bincount(np.searchsorted(places, trials, side="right"), minlength=len(lines) + 1)
        one_start_each = len(lines) > 1 and between.max() == 1
        if between[0] and (not between[-1] or one_start_each):  # each goal follows its boards
            return np.where(above + 1 < len(lines), above + 1, -1)
        return above

    def _row_goals(self, size: Size, order: Counts) -> Counts:
        """For each board, the index of its row's goals, or NO_GOAL. An empty cell repeats the one above."""
        readings = self._readings
        if not readings.row_goals:
            return np.full(len(order), NO_GOAL)
        of_row = readings.goal_of_row
        has_goal = [
            any(claim.size in (None, size) or goal_fault(claim) for claim in row)
            for row in readings.row_goals
        ]
        is_stated = np.array([*has_goal, False, True])[of_row]  # the last two are for GOAL_ABOVE and NO_GOAL
        last = np.maximum.accumulate(np.where(is_stated, np.arange(len(of_row)), 0))[order]
        return np.where(
            is_stated[last] & (readings.span_of(last) == readings.span_of(order)), of_row[last], NO_GOAL
        )


def sort_unread(readings: Readings, in_use: Sequence[Goals]) -> tuple[list[GoalClaim], list[Message]]:
    """The unreadable goals that stop the audit, and a notice for each one that another goal replaces."""
    claims = [*readings.goals, *(claim for row in readings.row_goals for claim in row)]
    sound = [claim for claim in readings.goals if not goal_fault(claim)]
    missed = {claim for goals in in_use for claim in goals.unread}
    needed, notices = [], []
    for claim in filter(goal_fault, claims):
        # Even if no trial needed this goal, some may be unreadable only because it is.
        is_replaced = claim not in missed and any(_can_replace(other, claim) for other in sound)
        if is_replaced and claim.authority >= Authority.PAGE:
            notices.append(clauses(why_unread(claim), Message("other-goal-used", "the other goal is used")))
        else:
            needed.append(claim)
    return needed[:_MOST_CLAIMS_KEPT], notices


def _can_replace(other: GoalClaim, unread: GoalClaim) -> bool:
    """Whether a goal can replace an unreadable one: it was given, or is in the same folder or below."""
    if other.authority is not Authority.INPUT:
        return True
    if not (other.scope and unread.scope):
        return False
    return unread.scope.folder in (other.scope.folder, *upward(other.scope.folder))


def _position(claim: GoalClaim) -> int:
    return claim.scope.after if claim.scope else 0


def _merged(settled: Sequence[Goals]) -> tuple[list[Goals], Counts]:
    """Merge the `Goals` that have the same patterns and grounds. Return them, and each input's index."""
    keys = [
        (goals.boards, goals.source, goals.confirmed, goals.guesses, goals.unread, goals.picture)
        for goals in settled
    ]
    index_of, merged = numbered_kinds(keys)[0], []
    for _, members in groups(index_of):
        alike = [settled[at] for at in members.tolist()]
        stated = dict.fromkeys(statement for goals in alike for statement in goals.stated)
        overruled = dict.fromkeys(statement for goals in alike for statement in goals.overruled)
        merged.append(
            replace(
                alike[0], stated=(*stated,)[:_MOST_CLAIMS_KEPT], overruled=(*overruled,)[:_MOST_CLAIMS_KEPT]
            )
        )
    return merged, index_of
