"""Run every check on one size's boards, and say whether the generator is fair."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from audit.analysis.copies import first_equal
from audit.analysis.generator.blank import fixed_blank, one_colour, uneven_blank
from audit.analysis.generator.causes import Cause, likely_cause
from audit.analysis.generator.deals import Deals
from audit.analysis.generator.distance import (
    DistanceBars,
    Distances,
    distance_bars,
    is_near,
    measure_distances,
    near_goal,
)
from audit.analysis.generator.failures import FailureGrid, failure_grid, why_unsolvable
from audit.analysis.generator.finding import USE_FISHER_YATES, Finding
from audit.analysis.generator.repeats import copies, played_positions, repeats
from audit.analysis.generator.sequence import like_the_last
from audit.analysis.generator.solved import no_deal, starts_solved, with_missing_goals, without_stray_goals
from audit.analysis.generator.tiles import (
    MOST_CELLS_TABLED,
    HeatMap,
    heat_map,
    tile_table,
    tiles_in_place,
    uneven_table,
)
from audit.analysis.sample import Sample, find_sample
from audit.puzzle.arrays import Boards, Counts, Mask, reach_mask
from audit.puzzle.board import Board
from audit.puzzle.parity import reaches

Fairness = Literal["biased", "fair", "too-few"]

FEWEST_DEALS = 10
_FEWEST_TESTED = 3  # different boards; ten deals of a very short walk may hold no more
_VARIED = 0.5  # the share of deals that differ; no shuffle of every tile gives fewer, whatever it resembles
_FEWEST_DRAWN = 30  # deals, before bars of distance have a shape
_COMPARATOR_SHOWS, _NAIVE_SWAP_SHOWS = 300, 1_000  # deals, as the fairness benchmark measures on 4x4

BIASES = frozenset(
    {
        "near-goal",
        "tile-bias",
        "blank-one-colour",
        "blank-uneven",
        "like-the-last",
        "repeats",
        "starts-solved",
    }
)

_TILE_CAUSES = {
    Cause.COMPARATOR: "a sort with a random comparator, such as sort(() => Math.random() - 0.5)",
    Cause.SATTOLO: "Sattolo's shuffle: Fisher-Yates with an index that stops one short, so no tile stays put",
    Cause.SATTOLO_THEN_CHECK: "Sattolo's shuffle, which is Fisher-Yates with an index that stops one short, followed by a parity check",
    Cause.NONE_STAYS: "a shuffle that keeps tiles from staying where they were",
    Cause.NAIVE_SWAP: "exchanging each cell with any cell, where Fisher-Yates picks only among those left",
    Cause.ROUNDED_INDEX: "an index made with Math.round, which picks each end half as often as Math.floor",
    Cause.FEW_SWAPS: "too few random exchanges, which leave some tiles untouched",
    Cause.TILES_LEFT_OUT: "a shuffle that leaves some cells out",
}


@dataclass(frozen=True, slots=True)
class GeneratorStudy:
    fairness: Fairness
    summary: str
    findings: tuple[Finding, ...]
    # What the pictures show. Each is None where there are too few deals for it to mean anything.
    distance_bars: DistanceBars | None = None
    heat_map: HeatMap | None = None
    failure_grid: FailureGrid | None = None


def study_generator(
    boards: Boards, goals: Sequence[Board], solvable: Mask, sample: Sample | Counts, goal_known: bool
) -> GeneratorStudy:
    """Study the soundly read boards of one size, in input order."""
    if not isinstance(sample, Sample):
        sample = find_sample(boards, goals, np.zeros_like(solvable), np.zeros(len(boards), dtype=np.int64))
    one_class = all(reaches(goal, goals[0]) for goal in goals)
    everything = Deals(boards, solvable if one_class else reach_mask(boards, goals[0]), tuple(goals))
    if len(everything) < FEWEST_DEALS and not sample.no_deal_seen:
        return GeneratorStudy("too-few", _too_few(everything), ())
    dealt = everything.only(~(sample.copy | sample.played))
    few_boards = repeats(everything, dealt, sample)

    counted, passes = everything.only(sample.counted), solvable[sample.counted]
    failure, grid = None, None
    if not passes.all():
        independent = _firsts(counted) if few_boards else np.ones_like(passes)
        failure = why_unsolvable(counted, passes, goal_known, independent)
        grid = failure_grid(counted, passes, failure)
    if sample.no_deal_seen:
        found = tuple(filter(None, [failure, no_deal(len(boards), int(sample.solved.sum()))]))
        return GeneratorStudy("too-few", "No deal was seen, so fairness cannot be judged.", found)

    solved = starts_solved(dealt)
    deals = without_stray_goals(dealt)
    bars, heat, biases, blank = None, None, [], None
    # A few boards that come again and again would trip every test, whatever shuffle made them.
    different = deals.only(_firsts(deals)) if few_boards and len(deals) else deals
    if len(different) >= _FEWEST_TESTED:
        varied = len(different) >= _VARIED * len(deals)
        biases, bars, heat = _tests(different, varied, not sample.copy.any())
        if few_boards and biases:
            own = dealt if {"near-goal"} & {finding.id for finding in biases} else deals
            biases, bars, heat = _tests(own, varied, not sample.copy.any())
        blank = fixed_blank(different)

    notes = [None if few_boards else copies(sample), played_positions(sample)]
    found = tuple(filter(None, [failure, *biases, few_boards, solved, *notes, blank]))
    if {finding.id for finding in found} & BIASES:
        summary = "These deals show a bias: they are not fair, independent draws."
        found = tuple(finding for finding in found if finding.id != "solved-board")
        return GeneratorStudy("biased", summary, found, bars, heat, grid)
    if len(deals) < FEWEST_DEALS:
        return GeneratorStudy("too-few", _too_few(deals), found)
    summary = _no_bias(deals)
    if not passes.all():
        summary = (
            f"Evenly shuffled is not the same as solvable: {int((~passes).sum()):,} of {counted.tally} "
            f"cannot be solved. {summary}"
        )
    return GeneratorStudy("fair", summary, found, bars, heat, grid)


def _firsts(deals: Deals) -> Mask:
    return np.asarray(first_equal(deals.boards) == np.arange(len(deals)))


def _tests(
    deals: Deals, varied: bool, whole: bool
) -> tuple[list[Finding], DistanceBars | None, HeatMap | None]:
    tested = with_missing_goals(deals)
    distances = measure_distances(tested)
    table = tile_table(tested) if tested.size.cells <= MOST_CELLS_TABLED else None
    # Leaving out retries also leaves out chance repeats, which on a tiny board makes neighbours unalike.
    if (whole or deals.size.cells > 6) and (dependence := like_the_last(deals)):
        biases = [dependence, one_colour(deals)]  # the other tests hold only for independent deals
    else:
        biases = _biases(tested, distances, table, varied)
    bars = distance_bars(tested, distances) if len(deals) >= _FEWEST_DRAWN or is_near(distances) else None
    return list(filter(None, biases)), bars, None if table is None else heat_map(tested, table)


def _biases(deals: Deals, distances: Distances, table: Counts | None, varied: bool) -> list[Finding | None]:
    """One fault trips several tests. Where it can be named, the findings that it explains are left out."""
    colour = one_colour(deals)
    evidence = (None if table is None else uneven_table(deals, table)) or tiles_in_place(deals)
    cause = None
    if table is not None and (evidence or is_near(distances)):
        cause = likely_cause(deals, table)
    if cause is Cause.WALK and is_near(distances):
        return [near_goal(deals, distances, fits_walk=True), colour]
    message = "Tiles favour some cells and avoid others."
    if evidence and varied and cause in _TILE_CAUSES:
        return [
            Finding("tile-bias", f"{message} That fits {_TILE_CAUSES[cause]}.", evidence, USE_FISHER_YATES)
        ]
    return [
        near_goal(deals, distances, fits_walk=False),
        Finding("tile-bias", message, evidence, USE_FISHER_YATES) if evidence else None,
        colour or uneven_blank(deals),
    ]


def _too_few(deals: Deals) -> str:
    return f"Too few deals to judge fairness: {deals.tally}, and it takes {FEWEST_DEALS}."


def _no_bias(deals: Deals) -> str:
    if len(deals) < _COMPARATOR_SHOWS:
        missed = "So few could miss a fairly long walk, a random comparator or a naive swap."
    elif len(deals) < _NAIVE_SWAP_SHOWS:
        missed = "So few could miss a slight bias, such as a naive swap's."
    else:
        missed = "A very slight bias, or one that no test here looks for, could still be missed."
    return f"No bias found in {deals.tally}. {missed}"
