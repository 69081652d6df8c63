"""Lazy sequences, so that the names of a million boards are made only when they are shown."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TypeVar, overload

from audit.puzzle.arrays import Counts

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Places(Sequence[str]):
    """The sources of many trials, each made only when it is asked for."""

    prefix: str
    lines: Counts

    def __len__(self) -> int:
        return len(self.lines)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        if isinstance(index, slice):
            return [f"{self.prefix}{line}" for line in self.lines[index].tolist()]
        return f"{self.prefix}{self.lines[index]}"


class ChainedSequence(Sequence[T]):
    """A sequence that joins other sequences without copying them."""

    def __init__(self) -> None:
        self._last: list[T] = []
        self._parts: list[Sequence[T]] = [self._last]
        self._starts = [0]

    def append(self, item: T) -> None:
        if self._parts[-1] is not self._last:
            self._last = []
            self.attach(self._last)
        self._last.append(item)

    def attach(self, items: Sequence[T]) -> None:
        self._starts.append(len(self))
        self._parts.append(items)

    def __len__(self) -> int:
        return self._starts[-1] + len(self._parts[-1])

    def __iter__(self) -> Iterator[T]:
        return chain.from_iterable(self._parts)

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> list[T]: ...
    def __getitem__(self, index: int | slice) -> T | list[T]:
        if isinstance(index, slice):
            start, stop, _ = index.indices(len(self))
            parts = range(self._part(start), self._part(stop) + 1)
            slices = (
                self._parts[at][max(start - self._starts[at], 0) : stop - self._starts[at]] for at in parts
            )
            return [*chain.from_iterable(slices)]
        index = range(len(self))[index]
        return self._parts[self._part(index)][index - self._starts[self._part(index)]]

    def _part(self, index: int) -> int:
        return bisect_right(self._starts, index) - 1
