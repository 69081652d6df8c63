"""How the tests share their false alarms, and the tail probabilities that they use."""

import math

from audit.analysis.tails import beta_below, gamma_tails
from audit.puzzle.board import Size

# Each test's share of false alarms. They add up to under 1%, so that holds however the tests are related.
ONE_COLOUR = 0.0032  # just enough for ten 3x3 deals to show a walk of fixed length
TILE_TABLE = 0.0015
NEAR_GOAL = 0.0012
BLANK_UNEVEN = 0.001
TILES_IN_PLACE = 0.0006
LIKE_THE_LAST = 0.0004
REPEATS = 0.0002
STARTS_SOLVED = 0.0002

WORTH_A_NOTE = 0.01  # for a remark that accuses the generator of nothing
USER_MISTAKES = 2  # boards that a person may have added by mistake, such as a copy or the goal
SLIPS = 0.05  # the share of boards that slips in copying might spoil
SEED = 15  # of every simulation, so that the same boards give the same report


def arrangements(size: Size) -> float:
    """The boards that share one blank cell and parity class. Past 30 tiles, it is as good as endless."""
    return math.factorial(min(size.cells - 1, 30)) / 2


def poisson_at_least(seen: int, mean: float) -> float:
    return gamma_tails(seen, mean)[0] if seen > 0 else 1.0


def poisson_at_most(seen: int, mean: float) -> float:
    return gamma_tails(seen + 1, mean)[1] if seen >= 0 else 0.0


def binomial_at_most(seen: int, trials: int, share: float) -> float:
    return beta_below(trials - seen, seen + 1, 1 - share) if 0 <= seen < trials else float(seen >= 0)


def normal_at_most(score: float) -> float:
    return math.erfc(-score / math.sqrt(2)) / 2


def skewed_at_least(excess: float, variance: float, third_moment: float) -> float:
    """The upper tail of a count that is `excess` above its mean, from the gamma curve with its moments."""
    scale = third_moment / (2 * variance)
    shape = variance / scale**2
    return gamma_tails(shape, shape + (excess - 0.5) / scale)[1]


def chi_square_at_least(misfit: float, freedom: int) -> float:
    return gamma_tails(freedom / 2, misfit / 2)[1]
