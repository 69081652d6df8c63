"""What a game shows on the way to its deals, such as its goal."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from audit.deals.limits import LIMITS

T = TypeVar("T")


def before_each_deal(
    candidates: Iterable[T], lead_ins: Sequence[Sequence[T]], same: Callable[[T, T], bool]
) -> list[T]:
    """The candidates that show before nearly every deal. Each lead-in is what showed before one deal."""
    return [
        candidate
        for candidate in candidates
        if sum(any(same(candidate, shown) for shown in lead_in) for lead_in in lead_ins)
        >= LIMITS.before_most * len(lead_ins)
    ]
