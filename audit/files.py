"""Write users' files so that a crash or a full disk leaves the earlier version whole."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from audit.errors import AuditError

_LOCK_WAIT_SECONDS = 20


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is complete and on disk."""
    path = path.resolve() if path.is_symlink() else path
    draft = path.with_name(f".{secrets.token_hex(6)}.tmp")
    try:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
    except OSError as error:
        raise AuditError(f"{path}: could not be written: {cause_of(error)}") from error
    finally:
        if draft.exists():
            draft.unlink()


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other terminals and tabs from changing a file between our reading and writing it."""
    from filelock import FileLock, Timeout

    lock = FileLock(path.with_name(f".{path.name}.lock"), timeout=_LOCK_WAIT_SECONDS)
    try:
        lock.acquire()
    except Timeout as error:
        raise AuditError(f"{path}: another slide-audit is writing it; try again") from error
    except OSError as error:
        raise AuditError(f"{path}: could not be written: {cause_of(error)}") from error
    try:
        yield
    finally:
        lock.release()


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise AuditError(f"{folder}: could not be used as a folder: {cause_of(error)}") from error


def cause_of(error: OSError) -> str:
    if isinstance(error, PermissionError):
        return "permission was denied. If Excel or another program has it open, close it and try again"
    return (error.strerror or str(error)).lower()
