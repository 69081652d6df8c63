"""Remember what was read from files that have not changed, so that a folder is cheap to audit again."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")


class ReadCache:
    def __init__(self) -> None:
        self._earlier: dict[Hashable, Any] = {}
        self._used: dict[Hashable, Any] = {}

    def recall(self, key: Hashable, read: Callable[[], T]) -> T:
        """The cached result for a key. `read` is called only if the key is new."""
        if key not in self._used:
            self._used[key] = self._earlier.pop(key) if key in self._earlier else read()
        found: T = self._used[key]
        return found

    def forget_unused(self) -> None:
        """Drop whatever was not asked for since the last call."""
        self._earlier, self._used = self._used, {}
