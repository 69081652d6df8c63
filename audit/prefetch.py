"""Let two steps of a long job run side by side."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from itertools import islice
from typing import TypeVar

T = TypeVar("T")


def prefetched(items: Iterator[T], ahead: int = 1) -> Iterator[T]:
    """The same items. While the caller uses one, another thread makes up to `ahead` more."""
    context = copy_context()  # it holds the user's language

    def make_next() -> list[T]:
        return context.run(list, islice(items, 1))

    with ThreadPoolExecutor(1) as worker:
        coming = deque(worker.submit(make_next) for _ in range(ahead))
        while made := coming.popleft().result():
            coming.append(worker.submit(make_next))
            yield from made
