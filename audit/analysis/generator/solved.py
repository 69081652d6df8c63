"""Boards that start solved."""

from dataclasses import replace

import numpy as np

from audit.analysis.generator import chance
from audit.analysis.generator.deals import Deals, chunks
from audit.analysis.generator.finding import Finding, expected
from audit.puzzle.arrays import Mask, equal_mask
from audit.puzzle.board import Board
from audit.puzzle.parity import reaches

_MISSED = 2  # solved boards that chance would give; when none comes, the game may be dealing again


def starts_solved(deals: Deals) -> Finding | None:
    seen = sum(int(_equal(deals, goal).sum()) for goal in deals.goals)
    mean = sum(_by_chance(deals, goal) for goal in deals.goals)
    if chance.poisson_at_least(seen, mean) > chance.WORTH_A_NOTE:
        return None
    evidence = f"{seen:,} of {deals.tally} started solved, where chance gives {expected(mean)}."
    if chance.poisson_at_least(seen - chance.SLIPS, mean) <= chance.STARTS_SOLVED:
        fix = (
            "Check that each board was recorded after the shuffle. If it was, make the game shuffle "
            "thoroughly, and deal again whenever the result is the goal."
        )
        return Finding("starts-solved", "Some games start solved.", evidence, fix)
    message = (
        "A board is already solved, which fits a picture of the goal, or one taken before the shuffle. "
        "It is not held against the generator."
    )
    return Finding("solved-board", message, evidence, "Record each board after the shuffle has ended.")


def no_deal(boards: int, solved: int) -> Finding:
    if solved == boards:
        message = "The boards always start solved."
    else:
        message = "Most boards start solved, or a move or two from it."
    message += (
        " That fits boards recorded before the shuffle, a demo behind a menu, or a game that never shuffles."
    )
    fix = "Start a game, let its shuffle end, and record that board. If it is still solved, make the game shuffle."
    return Finding("starts-solved", message, f"{solved:,} of {boards:,} boards are the goal itself.", fix)


def without_stray_goals(deals: Deals) -> Deals:
    """The deals, less the solved boards if those are too many for chance: one would sway every test."""
    stray = np.zeros(len(deals), dtype=np.bool_)
    for goal in deals.goals:
        solved = _equal(deals, goal)
        if chance.poisson_at_least(int(solved.sum()), _by_chance(deals, goal)) <= chance.WORTH_A_NOTE:
            stray |= solved
    return deals.only(~stray)


def with_missing_goals(deals: Deals) -> Deals:
    """The deals, with solved boards put back at their fair rate if there is none.

    A sound game deals again when it draws the goal. On a tiny board that gap would pass for a bias.
    """
    for goal in deals.goals:
        goal_class = reaches(goal, deals.goals[0])
        blank_cells = deals.size.cells if deals.fixed_blank is None else 1
        missing = round((deals.classes == goal_class).sum() / (deals.arrangements * blank_cells - 1))
        if missing >= _MISSED and deals.fixed_blank in (None, goal.blank) and not _equal(deals, goal).any():
            deals = replace(
                deals,
                boards=np.vstack(
                    [deals.boards, np.tile(np.array(goal.tiles, dtype=np.uint16), (missing, 1))]
                ),
                classes=np.append(deals.classes, np.full(missing, goal_class)),
                put_back=deals.put_back + missing,
            )
    return deals


def _equal(deals: Deals, goal: Board) -> Mask:
    return np.concatenate([equal_mask(chunk, goal) for chunk in chunks(deals.boards)])


def _by_chance(deals: Deals, goal: Board) -> float:
    alike = (deals.blanks == goal.blank) & (deals.classes == reaches(goal, deals.goals[0]))
    return int(alike.sum()) / deals.arrangements
