"""Tell whether a file has changed, and whether two files are the same."""

import hashlib
from functools import lru_cache
from pathlib import Path

Stamp = tuple[Path, int, int, int]  # a file, its inode, its time of change and its length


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
