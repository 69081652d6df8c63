"""How much a number of trials proves."""

import math

CONFIDENCE = 0.95


def upper_bound(failures: int, trials: int) -> float:
    """The highest failure rate that this result leaves open: exact (Clopper-Pearson) and one-sided."""
    if failures == trials:
        return 1.0
    if failures == 0:
        return float(1 - (1 - CONFIDENCE) ** (1 / trials))
    from scipy.special import betaincinv

    return float(betaincinv(failures + 1, trials - failures, CONFIDENCE))


def trials_for(rate: float) -> int:
    """How many clean trials bring the bound under a rate."""
    return math.ceil(math.log(1 - CONFIDENCE) / math.log(1 - rate))
