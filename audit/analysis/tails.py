"""The incomplete gamma and beta functions, from which every tail probability here follows.

SciPy has them, but takes longer to load than twenty boards take to audit. The tests hold these to its values.
"""

import math
from collections.abc import Iterator
from itertools import count

_PRECISION = 1e-14
_TINY = 1e-300  # stands in for a zero that would be divided by


def gamma_tails(shape: float, x: float) -> tuple[float, float]:
    """The shares of a gamma curve below and above x. The smaller is precise, however small it is."""
    if x <= 0:
        return 0.0, 1.0
    scale = math.exp(shape * math.log(x) - x - math.lgamma(shape))
    if x >= shape + 1:
        above = scale * _fraction(x + 1 - shape, ((n * (shape - n), x + 1 - shape + 2 * n) for n in count(1)))
        return 1 - above, above
    term = total = 1 / shape
    for n in count(1):
        term *= x / (shape + n)
        total += term
        if term < total * _PRECISION:
            break
    return scale * total, 1 - scale * total


def beta_below(a: float, b: float, x: float) -> float:
    """The share of a beta curve below x."""
    if not 0 < x < 1:
        return float(x >= 1)
    # The fraction settles quickly only on the near side of the peak.
    return _near_beta(a, b, x) if x <= (a + 1) / (a + b + 2) else 1 - _near_beta(b, a, 1 - x)


def _near_beta(a: float, b: float, x: float) -> float:
    def terms() -> Iterator[tuple[float, float]]:
        for m in count():
            yield -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1)), 1
            yield (m + 1) * (b - m - 1) * x / ((a + 2 * m + 1) * (a + 2 * m + 2)), 1

    return math.exp(a * math.log(x) + b * math.log1p(-x) - log_beta(a, b)) / a * _fraction(1, terms())


def log_beta(a: float, b: float) -> float:
    return math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)


def _fraction(first: float, terms: Iterator[tuple[float, float]]) -> float:
    """1 / (first + a1 / (b1 + a2 / (b2 + ...))) for terms (a, b), by Lentz's method."""
    value, upper, lower = first, first, 0.0
    for a, b in terms:
        upper, lower = (b + a / upper) or _TINY, 1 / ((b + a * lower) or _TINY)
        value *= upper * lower
        if not abs(upper * lower - 1) >= _PRECISION:
            break
    return 1 / value
