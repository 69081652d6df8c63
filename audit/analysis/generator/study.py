"""Run every check on one size's boards, and say whether the generator is fair."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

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
from audit.analysis.generator.repeats import sort_out_repeats
from audit.analysis.generator.sequence import like_the_last
from audit.analysis.generator.solved import starts_solved, with_missing_goals, without_stray_goals
from audit.analysis.generator.tiles import (
    MOST_CELLS_TABLED,
    HeatMap,
    heat_map,
    tile_table,
    tiles_in_place,
    uneven_table,
)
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

# Notes that put repeats and solved boards down to the user. A biased generator may well deal them itself.
_SLIPS = frozenset({"copies", "solved-board"})

_TILE_CAUSES = {
    Cause.COMPARATOR: "a sort with a random comparator, such as sort(() => Math.random() - 0.5)",
    Cause.SATTOLO: "Sattolo's shuffle: Fisher-Yates with an index that stops one short, so no tile stays put",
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
    boards: Boards, goals: Sequence[Board], solvable: Mask, first_seen: Counts, goal_known: bool
) -> GeneratorStudy:
    """Study the soundly read boards of one size, in input order.

    `first_seen[i]` is the index of the first board that equals board i.
    """
    one_class = all(reaches(goal, goals[0]) for goal in goals)
    everything = Deals(boards, solvable if one_class else reach_mask(boards, goals[0]), tuple(goals))
    if len(everything) < FEWEST_DEALS:
        return GeneratorStudy("too-few", _too_few(everything), ())
    repeats = sort_out_repeats(everything, first_seen)
    findings = [repeats.finding, starts_solved(everything.only(repeats.dealt))]
    deals = without_stray_goals(everything.only(repeats.independent))

    bars, heat, grid = None, None, None
    if len(deals) >= _FEWEST_TESTED:
        passes = deals.classes | (not one_class)
        failure = why_unsolvable(deals, passes, goal_known)
        grid = failure_grid(deals, passes, failure)
        tested = with_missing_goals(deals)
        distances = measure_distances(tested)
        table = tile_table(tested) if tested.size.cells <= MOST_CELLS_TABLED else None
        if repeats.order_kept and (dependence := like_the_last(deals)):
            biases = [dependence, one_colour(deals)]  # the other tests hold only for independent deals
        else:
            biases = _biases(tested, distances, table, varied=len(deals) >= _VARIED * repeats.dealt.sum())
        findings = [failure, *biases, *findings, fixed_blank(deals)]
        if len(deals) >= _FEWEST_DRAWN or is_near(distances):
            bars = distance_bars(tested, distances)
        heat = None if table is None else heat_map(tested, table)

    found = tuple(finding for finding in findings if finding)
    ids = {finding.id for finding in found}
    if ids & BIASES:
        summary = f"These {everything.tally} show a bias: they are not fair, independent draws."
        found = tuple(finding for finding in found if finding.id not in _SLIPS)
        return GeneratorStudy("biased", summary, found, bars, heat, grid)
    counted = deals if ids & _SLIPS else everything
    if len(counted) < FEWEST_DEALS:
        return GeneratorStudy("too-few", _too_few(counted), found)
    return GeneratorStudy("fair", _no_bias(counted), found, bars, heat, grid)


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
