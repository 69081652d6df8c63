"""Which goal rules which trial. The nearest decides: its row, its file, its folder, the folders above.

Goals from different places never add up, so that one game's goal cannot excuse another's boards.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby
from pathlib import Path

import numpy as np

from audit.analysis.goals import Goals, goal_fault, goals_for
from audit.puzzle.arrays import Counts
from audit.puzzle.board import Size
from audit.readings.collection import Readings
from audit.readings.values import Authority, StatedGoal, upward

Stated = tuple[StatedGoal, ...]
_MOST_PLACES_KEPT = 12  # of those that state one goal


def assign_goals(readings: Readings, size: Size, positions: Counts) -> tuple[list[Goals], Counts]:
    """The different goals of the trials at these rising positions, and the index of each one's."""
    scopes = _Scopes(readings, size)
    places: list[Stated] = []  # what was stated for a stretch of trials
    place_of = np.zeros(len(positions), dtype=np.int64)
    spans, firsts = np.unique(readings.span_of(positions), return_index=True)
    of_row = scopes.row_goals(positions)
    stops = [*firsts[1:].tolist(), len(positions)]
    of_images: dict[Path | None, int] = {}  # the place that a folder's screenshots share
    for index, start, stop in zip(spans.tolist(), firsts.tolist(), stops, strict=False):
        span = readings.spans[index]
        if span.is_image and not scopes.has_own(index):
            if span.folder not in of_images:
                of_images[span.folder] = len(places)
                places.append(scopes.everywhere + scopes.around(span.folder, True) + scopes.wins(span.folder))
            place_of[start:stop] = of_images[span.folder]
            continue
        in_file, of_trial = scopes.file_goals(index, positions[start:stop])
        local = [
            scopes.around(span.folder, span.is_image),
            *(scopes.within(span.folder, own) for own in in_file),
        ]
        if readings.row_goals:
            rows = of_row[start:stop]
            used = [row for row in np.unique(rows).tolist() if row >= 0 and readings.row_goals[row]]
            of_trial = np.where(np.isin(rows, used), len(local) + np.searchsorted(used, rows), of_trial)
            local += [readings.row_goals[row] for row in used]
        place_of[start:stop] = len(places) + of_trial
        places += [scopes.everywhere + goals + scopes.wins(span.folder) for goals in local]
    return _merged(size, places, place_of)


class _Scopes:
    """The sound goals that speak for one size, by where they were found."""

    def __init__(self, readings: Readings, size: Size) -> None:
        self._readings, self._size = readings, size
        self.around, self.wins = cache(self._around), cache(self._wins)
        self.everywhere: Stated = ()
        self._in_file: defaultdict[int, list[StatedGoal]] = defaultdict(list)
        self._in_folder: defaultdict[Path | None, list[StatedGoal]] = defaultdict(list)
        self._for_images: defaultdict[Path | None, list[StatedGoal]] = defaultdict(list)
        self._won: defaultdict[Path | None, list[StatedGoal]] = defaultdict(list)
        above_trials = {
            each for folder in {span.folder for span in readings.spans} for each in upward(folder)
        }
        self._loose: list[StatedGoal] = []  # in a file that the user named, with no trial beside it
        for goal in filter(self._speaks, readings.goals):
            if goal.scope is None:
                self.everywhere += (goal,)
            elif goal.won:
                self._won[goal.scope.folder].append(goal)
            elif goal.scope.span is not None:
                self._in_file[goal.scope.span].append(goal)
                self._for_images[goal.scope.folder].append(goal)
            elif goal.scope.named and goal.scope.folder not in above_trials:
                self._loose.append(goal)
            else:
                self._in_folder[goal.scope.folder].append(goal)

    def _speaks(self, goal: StatedGoal) -> bool:
        return goal.speaks_for(self._size) and not goal_fault(goal)

    def _around(self, folder: Path | None, is_image: bool) -> Stated:
        """The goals for a file that states none. An image cannot, so a log beside it speaks for it."""
        beside = self._for_images.get(folder, []) if is_image else []
        places = [self._in_folder.get(folder), _of_one_place(beside)]
        places += [*map(self._in_folder.get, upward(folder)), _of_one_place(self._loose)]
        found = [tuple(goals) for goals in places if goals]
        stated = (goals for goals in found if not all(goal.implied for goal in goals))
        return next(stated, found[0] if found else ())

    def within(self, folder: Path | None, own: Stated) -> Stated:
        """A file's own goals, and those that outrank them: a person's choice, or any over a mere hint."""
        if own[0].implied:
            return own + self.around(folder, False)
        return own + tuple(
            goal for goal in self._in_folder.get(folder, ()) if goal.authority is Authority.PAGE
        )

    def has_own(self, span: int) -> bool:
        return span in self._in_file

    def _wins(self, folder: Path | None) -> Stated:
        return tuple(self._won.get(folder, ()))

    def file_goals(self, span: int, positions: Counts) -> tuple[list[Stated], Counts]:
        """A file's goals, those side by side together, and for each trial 1 + the index of its own, or 0."""
        goals = self._in_file.get(span, [])
        if not all(goal.implied for goal in goals):
            goals = [goal for goal in goals if not goal.implied]
        groups = {at: tuple(group) for at, group in groupby(goals, _position)}
        if len({frozenset(goal.goal for goal in group) for group in groups.values()}) <= 1:
            return list(groups.values())[:1], np.full(len(positions), len(groups) > 0, dtype=np.int64)
        places = np.array(list(groups))
        above = np.searchsorted(places, positions, side="right")
        # A file that opens with a board and ends with a goal gives each start before its goal.
        goals_follow = places[0] > positions[0] and places[-1] > positions[-1]
        return list(groups.values()), above + goals_follow

    def row_goals(self, positions: Counts) -> Counts:
        """For each trial, the index of its row's goals, or -1 if the row says nothing for this size."""
        of_row = self._readings.goal_of_row
        speaks = [not goals or any(map(self._speaks, goals)) for goals in self._readings.row_goals]
        of_row = np.where(np.array([*speaks, False])[of_row], of_row, -1)
        if not any(speaks):
            return of_row[positions]
        # A name in a row of another size holds for the rows below too, as far as the file's end.
        last = np.maximum.accumulate(np.where(of_row >= 0, np.arange(len(of_row)), 0))[positions]
        same_file = self._readings.span_of(last) == self._readings.span_of(positions)
        return np.where(same_file, of_row[last], -1)


def _position(goal: StatedGoal) -> int:
    return goal.scope.position if goal.scope else 0


def _of_one_place(goals: Sequence[StatedGoal]) -> Stated:
    """These goals if they stand side by side. From several places, they are hints that must agree."""
    places = {
        (goal.scope.folder, goal.scope.span, goal.scope.span and _position(goal))
        for goal in goals
        if goal.scope
    }
    return tuple(goals if len(places) <= 1 else (replace(goal, implied=True) for goal in goals))


def _merged(size: Size, places: Sequence[Stated], place_of: Counts) -> tuple[list[Goals], Counts]:
    """One `Goals` for all the places that come to the same patterns on the same authority."""
    settled: dict[tuple[int, ...], int] = {}
    index_of: dict[object, int] = {}
    merged: list[Goals] = []
    goals_of_place = np.zeros(len(places), dtype=np.int64)
    for place in np.flatnonzero(np.bincount(place_of, minlength=len(places))).tolist():
        same_statements = tuple(map(id, places[place]))
        if same_statements not in settled:
            goals = goals_for(size, places[place])
            index = index_of.setdefault((goals.boards, goals.source, goals.confirmed), len(merged))
            if index == len(merged):
                merged.append(goals)
            else:
                earlier = merged[index]
                stated, overruled = earlier.stated + goals.stated, earlier.overruled + goals.overruled
                merged[index] = replace(
                    earlier,
                    stated=tuple(dict.fromkeys(stated))[:_MOST_PLACES_KEPT],
                    overruled=tuple(dict.fromkeys(overruled))[:_MOST_PLACES_KEPT],
                )
            settled[same_statements] = index
        goals_of_place[place] = settled[same_statements]
    return merged, goals_of_place[place_of]
