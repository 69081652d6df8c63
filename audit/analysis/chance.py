"""The false-alarm rate of each statistical test, and the tail probabilities that the tests use.

SciPy is slow to load, so each function imports it when it is called.
"""

import math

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
    """How many boards share one blank cell and parity class. Past 30 tiles, the count is capped."""
    return math.factorial(min(size.cells - 1, 30)) / 2


def poisson_at_least(seen: int, mean: float) -> float:
    from scipy import special

    return float(special.pdtrc(seen - 1, mean)) if seen > 0 else 1.0


def poisson_at_most(seen: int, mean: float) -> float:
    from scipy import special

    return float(special.pdtr(seen, mean)) if seen >= 0 else 0.0


def binomial_at_most(seen: int, trials: int, share: float) -> float:
    from scipy import special

    return float(special.betaincc(seen + 1, trials - seen, share) if 0 <= seen < trials else seen >= 0)


def normal_at_most(score: float) -> float:
    return math.erfc(-score / math.sqrt(2)) / 2


def skewed_at_least(excess: float, variance: float, third_moment: float) -> float:
    """The chance that a count is at least `excess` above its mean, by a gamma curve with the same moments."""
    from scipy import special

    scale = third_moment / (2 * variance)
    shape = variance / scale**2
    return float(special.gammaincc(shape, max(shape + (excess - 0.5) / scale, 0)))


def chi_square_at_least(misfit: float, freedom: int) -> float:
    from scipy import special

    return float(special.chdtrc(freedom, misfit))
