"""Confidence bounds on a game's failure rate."""

import math

CONFIDENCE = 0.95


def upper_bound(failures: int, trials: int) -> float:
    """The one-sided exact (Clopper-Pearson) upper bound on the failure rate."""
    from scipy import special

    return (
        float(special.betaincinv(failures + 1, trials - failures, CONFIDENCE)) if failures < trials else 1.0
    )


def trials_for(rate: float) -> int:
    """How many trials with no failure bring the upper bound under a rate."""
    return math.ceil(math.log(1 - CONFIDENCE) / math.log(1 - rate))
