"""Spread work over the cores. Threads do, as decoding, OpenCV and the readers all let go of the GIL."""

import contextlib
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import cv2
from threadpoolctl import threadpool_limits

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_WORKERS = 8  # beyond this they wait for the GIL, and each holds an image in memory


def worker_count() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MOST_WORKERS)


@contextlib.contextmanager
def libraries_on_one_thread() -> Iterator[None]:
    """With an image on every core, the threads of BLAS and OpenCV only spin in one another's way."""
    threads = cv2.getNumThreads()
    cv2.setNumThreads(1)
    try:
        with threadpool_limits(1, "blas"):
            yield
    finally:
        cv2.setNumThreads(threads)


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """The results in order. After an error or Ctrl-C, the items not yet begun are dropped."""
    if len(items := [*items]) == 1:  # as with a frame; each thread that works on one keeps its memory
        yield work(items[0])
        return
    pool = ThreadPoolExecutor(worker_count(), "slide-audit")
    try:
        yield from pool.map(work, items)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
