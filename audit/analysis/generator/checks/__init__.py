"""Every check on a generator: a function from a case to a finding, or to None. Reports keep this order."""

from collections.abc import Callable

from audit.analysis.generator.case import Case
from audit.analysis.generator.checks import (
    blank,
    failure_rate,
    follows_blank,
    near_goal,
    repeats,
    sequence,
    solved,
    tile_bias,
)
from audit.analysis.generator.finding import Finding

CHECKS: tuple[Callable[[Case], Finding | None], ...] = (
    follows_blank.follows_blank,
    failure_rate.failure_rate,
    sequence.like_the_last,
    near_goal.near_goal,
    tile_bias.tile_bias,
    blank.one_colour,
    blank.uneven_blank,
    repeats.repeats,
    solved.starts_solved,
    repeats.copies,
    sequence.played_positions,
    blank.fixed_blank,
)
