"""Let two steps of a long job run side by side."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from itertools import islice
from typing import TypeVar

T = TypeVar("T")


def prefetched(items: Iterator[T]) -> Iterator[T]:
    """The same items, each made on another thread while the caller uses the one before."""
    context = copy_context()  # it holds the user's language

    def make_next() -> list[T]:
        return context.run(list, islice(items, 1))

    with ThreadPoolExecutor(1) as worker:
        coming = worker.submit(make_next)
        while made := coming.result():
            coming = worker.submit(make_next)
            yield from made
