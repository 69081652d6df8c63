"""Write users' files so that a crash or a full disk leaves the earlier version whole."""

import errno
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from audit.messages import AuditError, Message, verbatim

_LOCK_WAIT_SECONDS = 20
_REPLACE_PAUSES = (0.01, 0.03, 0.1, 0.3, 0.5, 1.0)  # seconds
_CAUSES = {
    errno.ENOENT: Message("os-no-such-file", "no such file or directory"),
    errno.EEXIST: Message("os-file-exists", "file exists"),
    errno.EISDIR: Message("os-is-a-folder", "is a directory"),
    errno.ENOTDIR: Message("os-not-a-folder", "not a directory"),
    errno.ENOSPC: Message("os-disk-full", "no space left on device"),
    errno.EROFS: Message("os-read-only", "read-only file system"),
    errno.ENAMETOOLONG: Message("os-name-too-long", "file name too long"),
    errno.EADDRINUSE: Message("os-address-in-use", "address already in use"),
}


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is complete and on disk."""
    path = path.resolve() if path.is_symlink() else path
    draft = path.with_name(f".{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            draft.chmod(path.stat().st_mode)
        _replace(draft, path)
    except OSError as error:
        raise AuditError(not_written(path, error)) from error
    finally:
        if draft.exists():
            draft.unlink()


def _replace(draft: Path, path: Path) -> None:
    """Rename, with retries: Windows refuses while another program, such as a scanner, has the file open."""
    for pause in _REPLACE_PAUSES:
        with suppress(PermissionError):
            draft.replace(path)
            return
        time.sleep(pause)
    draft.replace(path)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other terminals and tabs from changing a file between our reading and writing it."""
    from filelock import FileLock, Timeout

    lock = FileLock(path.with_name(f".{path.name}.lock"), timeout=_LOCK_WAIT_SECONDS)
    try:
        lock.acquire()
    except Timeout as error:
        raise AuditError(
            Message("file-locked", "{path}: another slide-audit is writing it; try again", path=path)
        ) from error
    except OSError as error:
        raise AuditError(not_written(path, error)) from error
    try:
        yield
    finally:
        lock.release()


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise AuditError(
            Message(
                "folder-not-made",
                "{path}: could not be used as a folder: {cause}",
                path=folder,
                cause=cause_of(error),
            )
        ) from error


def not_read(path: Path | str, error: OSError) -> Message:
    return Message("file-not-read", "{path}: could not be read: {cause}", path=path, cause=cause_of(error))


def not_written(path: Path | str, error: OSError) -> Message:
    return Message(
        "file-not-written", "{path}: could not be written: {cause}", path=path, cause=cause_of(error)
    )


def cause_of(error: OSError) -> Message:
    if isinstance(error, PermissionError):
        return Message(
            "os-permission",
            "permission was denied. If Excel or another program has it open, close it and try again",
        )
    return _CAUSES.get(error.errno or 0) or verbatim((error.strerror or str(error)).lower())
