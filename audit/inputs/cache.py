"""Remember what was read from files that have not changed, so that a folder is cheap to audit again."""

import hashlib
from collections.abc import Callable, Hashable
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

Stamp = tuple[Path, int, int, int]  # a file, its inode, its time of change and its length

T = TypeVar("T")


def stamp(path: Path) -> Stamp:
    """A value that changes when the file does."""
    try:
        stat = path.stat()
    except OSError:
        return path, 0, 0, 0
    return path, stat.st_ino, max(stat.st_mtime_ns, stat.st_ctime_ns), stat.st_size


def content_key(path: Path) -> str:
    """The SHA-256 of a file, or nothing if it cannot be read."""
    return key_of(stamp(path))


def key_of(version: Stamp) -> str:
    try:
        return _digest(version)
    except OSError:
        return ""


@lru_cache(maxsize=2**16)
def _digest(version: Stamp) -> str:
    if not version[0].is_file():  # reading a pipe would use it up
        return ""
    with version[0].open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class ReadCache:
    def __init__(self) -> None:
        self._earlier: dict[Hashable, Any] = {}
        self._used: dict[Hashable, Any] = {}

    def recall(self, key: Hashable, read: Callable[[], T]) -> T:
        """What `read` gives, which is called only for a new key."""
        if key not in self._used:
            self._used[key] = self._earlier.pop(key) if key in self._earlier else read()
        found: T = self._used[key]
        return found

    def forget_unused(self) -> None:
        """Drop whatever was not asked for since the last call."""
        self._earlier, self._used = self._used, {}
