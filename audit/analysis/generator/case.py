"""One size's boards, as given to each check. Values that several checks need are computed once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from audit.analysis import chance
from audit.analysis.generator.causes import Cause, likely_cause
from audit.analysis.generator.deals import Deals
from audit.analysis.generator.distance import Distances, measure_distances
from audit.analysis.generator.tiles import MOST_CELLS_TABLED, tile_table, tiles_in_place, uneven_table
from audit.analysis.sample import Sample
from audit.analysis.sample.copies import RepeatCounts, excess_repeats
from audit.messages import Message
from audit.puzzle.arrays import Boards, Counts, Mask, equal_mask, reach_mask
from audit.puzzle.board import Board
from audit.puzzle.parity import reaches

FEWEST_DEALS = 10
_FEWEST_MEASURED = 3  # different boards; ten deals of a very short walk may hold no more
_MOST_COPIED = 0.75  # the share of boards that are copies when a whole file is pasted four times
_MISSED_GOALS = 2  # solved boards that chance would give; when none comes, the game may be dealing again


@dataclass(frozen=True, eq=False)
class Measurements:
    """Statistics of where the tiles lie in a set of deals."""

    deals: Deals

    @cached_property
    def completed(self) -> Deals:
        """The deals, with solved boards added at their fair rate if there is none.

        A sound game deals again when it draws the goal. On a tiny board that gap would pass for a bias.
        """
        deals = self.deals
        for goal in deals.goals:
            goal_class = reaches(goal, deals.goals[0])
            blank_cells = deals.size.cells if deals.fixed_blank is None else 1
            missing = round((deals.classes == goal_class).sum() / (deals.arrangements * blank_cells - 1))
            possible = deals.fixed_blank in (None, goal.blank)
            if missing >= _MISSED_GOALS and possible and not equal_mask(deals.boards, goal).any():
                deals = replace(
                    deals,
                    boards=np.vstack([deals.boards, np.tile(np.array(goal.tiles, np.uint16), (missing, 1))]),
                    classes=np.append(deals.classes, np.full(missing, goal_class)),
                    goals_added=deals.goals_added + missing,
                )
        return deals

    @cached_property
    def distances(self) -> Distances:
        return measure_distances(self.completed)

    @cached_property
    def table(self) -> Counts | None:
        return tile_table(self.completed) if self.deals.size.cells <= MOST_CELLS_TABLED else None

    @cached_property
    def tile_evidence(self) -> Message | None:
        """The evidence that tiles favour some cells, if there is any."""
        uneven = None if self.table is None else uneven_table(self.completed, self.table)
        return uneven or tiles_in_place(self.completed)

    @cached_property
    def cause(self) -> Cause | None:
        if self.table is None or not (self.tile_evidence or self.distances.too_near):
            return None
        return likely_cause(self.completed, self.table)


@dataclass(frozen=True, eq=False)
class Case:
    boards: Boards
    goals: Sequence[Board]
    solvable: Mask
    sample: Sample
    goal_known: bool

    @cached_property
    def everything(self) -> Deals:
        one_class = all(reaches(goal, self.goals[0]) for goal in self.goals)
        classes = self.solvable if one_class else reach_mask(self.boards, self.goals[0])
        return Deals(self.boards, classes, tuple(self.goals))

    @cached_property
    def dealt(self) -> Deals:
        """All that the generator made, including its own repeats and solved boards."""
        return self.everything.only(~(self.sample.copy | self.sample.played))

    @cached_property
    def counted(self) -> Deals:
        """The counted trials. Every failure rate is taken among these, so that a size has one rate."""
        return self.everything.only(self.sample.counted)

    @cached_property
    def failed(self) -> Mask:
        """Which of the counted trials are unsolvable."""
        return ~self.solvable[self.sample.counted]

    @cached_property
    def shuffled(self) -> Deals:
        """The deals, without the solved boards if those are too many for chance and would sway every test."""
        stray = np.zeros(len(self.dealt), dtype=np.bool_)
        for goal in self.goals:
            solved = equal_mask(self.dealt.boards, goal)
            if chance.poisson_at_least(int(solved.sum()), self.dealt.expected(goal)) <= chance.WORTH_A_NOTE:
                stray |= solved
        return self.dealt.only(~stray)

    @cached_property
    def excess_repeats(self) -> RepeatCounts | None:
        sample = self.sample
        chosen = sample.counted
        starts = ~(sample.same_file | sample.played | sample.solved)
        # A fixed seed deals the same stretch again and again, just as copying does.
        if chosen.sum() < (1 - _MOST_COPIED) * starts.sum():
            chosen = starts
        return excess_repeats(self.everything.only(chosen).boards, self.everything.size)

    @cached_property
    def measured(self) -> Measurements | None:
        """The deals that are tested for bias, if there are enough."""
        different = self.shuffled.different() if self.excess_repeats else self.shuffled
        if len(different) < _FEWEST_MEASURED or self.sample.no_deal_seen:
            return None
        measured = Measurements(different)
        # A few boards that come again and again would trip every test, whatever shuffle made them. So a bias
        # must first show in the different ones. Its figures then come from all, or a walk would seem longer.
        if self.excess_repeats and measured.distances.too_near:
            return Measurements(self.dealt)
        if self.excess_repeats and measured.tile_evidence:
            return Measurements(self.shuffled)
        return measured
