"""How much a number of trials proves."""

import math

from audit.analysis.tails import beta_below

CONFIDENCE = 0.95


def upper_bound(failures: int, trials: int) -> float:
    """The highest failure rate that this result leaves open: exact (Clopper-Pearson) and one-sided."""
    if failures == trials:
        return 1.0
    if failures == 0:
        return float(1 - (1 - CONFIDENCE) ** (1 / trials))
    low, high = failures / trials, 1.0
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (
            (middle, high)
            if beta_below(failures + 1, trials - failures, middle) < CONFIDENCE
            else (low, middle)
        )
    return high


def trials_for(rate: float) -> int:
    """How many clean trials bring the bound under a rate."""
    return math.ceil(math.log(1 - CONFIDENCE) / math.log(1 - rate))
